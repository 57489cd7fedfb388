import streamlit as st

from pages.widgets.downloads import download_file


def offered_names(monkeypatch, contents, name):
    names = []
    monkeypatch.setattr(st, "download_button", lambda label, content, name, **options: names.append(name))
    for content in contents:
        download_file(content, name)
    return names


def test_large_files_that_differ_anywhere_get_different_names(monkeypatch):
    before, after = bytes(2**21), bytes(2**19) + b"\1" + bytes(2**21 - 2**19 - 1)
    names = offered_names(monkeypatch, [before, after, lambda: before, lambda: after, before], "rankings.csv")
    assert len(set(names)) == 4
    assert names[0] == names[-1]


def test_a_name_is_valid_on_every_system(monkeypatch):
    (name,) = offered_names(monkeypatch, [b""], 'A/B: "best"?.xlsx')
    assert name.startswith("A_B_ _best__-")
    assert name.endswith(".xlsx")
