import io
import json
import zipfile

import pandas as pd
import pytest

from startrack_core.errors import StarTrackError
from startrack_core.projects import archive, library


@pytest.fixture
def exported(trained):
    trained.correct(trained.snapshot().table["review_id"][150], 2, from_queue=True)
    trained.merge_products(["Alder"], "Birch")
    content = io.BytesIO()
    archive.export_project(trained, content)
    return content.getvalue()


@pytest.fixture
def entries(exported):
    with zipfile.ZipFile(io.BytesIO(exported)) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


@pytest.fixture
def refused(tmp_path):
    def check(content, cause):
        before = set(tmp_path.rglob("*"))
        with pytest.raises(StarTrackError, match=cause):
            archive.import_project(io.BytesIO(content))
        assert set(tmp_path.rglob("*")) == before

    return check


def zipped(entries):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as opened:
        for name, data in entries.items():
            opened.writestr(name, data)
    return content.getvalue()


def edited(entries, edit):
    listing = json.loads(entries["project.json"])
    edit(listing)
    return zipped(entries | {"project.json": json.dumps(listing)})


def test_an_imported_project_is_a_whole_and_separate_copy(trained, exported, work):
    table, corrections = trained.snapshot().table, trained.corrections()
    copy = archive.import_project(io.BytesIO(exported))
    assert (copy.name, copy.corrections()) == ("Hotels (2)", corrections)
    assert copy.version() != trained.version()
    library.delete_project(trained.id)
    pd.testing.assert_frame_equal(copy.snapshot().table, table)
    work.finish(copy, "train")


def test_an_export_is_whole_although_a_job_saves_meanwhile(trained, make, work, monkeypatch, tmp_path):
    def overtaken(*arguments):
        monkeypatch.setattr(archive, "checked_file", checked_file)
        work.finish(trained, "import", files=[make.csv("more.csv", 20, 3)])
        return checked_file(*arguments)

    checked_file = archive.checked_file
    monkeypatch.setattr(archive, "checked_file", overtaken)
    archive.export_project(trained, tmp_path / "copy.zip")
    assert len(archive.import_project(tmp_path / "copy.zip").snapshot().table) == 220


def test_an_archive_that_was_packed_again_opens(entries):
    assert archive.import_project(io.BytesIO(zipped(entries | {"files/": b""}))).contents().count == 200


@pytest.mark.parametrize("name", ["../outside.txt", "files/../../outside.txt", "..\\outside.txt", "{tmp}/outside.txt"])
def test_an_entry_that_points_outside_is_refused(entries, refused, tmp_path, name):
    refused(zipped(entries | {name.format(tmp=tmp_path): b"x"}), "doesn't belong")


def test_a_record_that_points_outside_is_refused(entries, refused):
    def point_outside(listing):
        listing["records"]["project"]["contents"]["reviews"]["index_file"] = "../../outside.npz"

    refused(edited(entries, point_outside), "damaged")


def test_a_bomb_is_refused_unread(entries, refused):
    refused(zipped(entries | {f"files/{'0' * 32}.npz": bytes(30 * 10**6)}), "unpacks to far more")


def test_a_newer_archive_asks_for_an_update(entries, refused):
    refused(edited(entries, lambda listing: listing.update(format=2)), "newer version")


def test_every_altered_or_missing_entry_is_noticed(entries, refused):
    for name, data in entries.items():
        refused(zipped(entries | {name: data[:-1]}), "damaged")
        refused(zipped({other: entries[other] for other in entries if other != name}), "damaged|not an exported")


def test_other_files_are_refused(exported, refused):
    for content in (b"", b"product,text\n", exported[: len(exported) // 2], zipped({"xl/workbook.xml": b"<x/>"})):
        refused(content, "not an exported StarTrack project")
