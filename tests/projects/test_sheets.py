import datetime

import openpyxl
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from startrack_core.projects import sheets


def written(path, frames):
    with sheets.open_book(path) as book:
        book.sheet("Rows").table(frames)
    with CalamineWorkbook.from_path(path) as saved:
        found = {name: saved.get_sheet_by_name(name, load_merged_cells=False) for name in saved.sheet_names}
        return {name: sheet.to_python() for name, sheet in found.items()}, book.notes


def test_what_looks_like_a_formula_or_a_link_stays_text(tmp_path):
    texts = ["=1+1", "+1", "-1", "@SUM(A1)", "{=A1}", "https://example.com", "<r><t>x</t></r>", "007"]
    written(tmp_path / "out.xlsx", pd.DataFrame({"=name": texts}))
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx")["Rows"]["A"]
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in cells] == [
        (t, "s", None) for t in ["=name", *texts]
    ]


@settings(max_examples=15)
@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\ufffe\uffff"), min_size=1), min_size=1))
@example(["  a\r\nb\x00 ", "_x0041_", "שלום 🙂"])
def test_any_text_reads_back_as_typed(tmp_path, texts):
    assert written(tmp_path / "out.xlsx", pd.DataFrame({"text": texts}))[0]["Rows"][1:] == [[text] for text in texts]


def test_numbers_dates_and_blanks(tmp_path):
    frame = pd.DataFrame(
        {
            "number": [1.5, float("inf"), None],
            "whole": pd.array([1, None, 3], "Int64"),
            "date": pd.to_datetime(["2025-03-04", "1850-01-02", None]),
            "flag": [True, False, True],
        }
    )
    rows = written(tmp_path / "out.xlsx", frame)[0]["Rows"]
    assert rows[1:] == [[1.5, 1, datetime.date(2025, 3, 4), "yes"], ["", "", "1850-01-02", "no"], ["", 3, "", "yes"]]


def test_rows_past_excels_limit_go_on_in_further_sheets(tmp_path, monkeypatch):
    monkeypatch.setattr(sheets, "EXCEL_ROWS", 4)
    book, notes = written(tmp_path / "out.xlsx", (pd.DataFrame({"n": range(start, start + 2)}) for start in (0, 2, 4)))
    assert book == {"Rows": [["n"], [0], [1], [2]], "Rows (part 2)": [["n"], [3], [4], [5]]}
    assert "Rows (part 2)" in notes[0]


@pytest.mark.parametrize("text", ["word " * 19_999 + "end", "🙂" * 16_384])
def test_a_text_too_long_for_a_cell_is_kept_whole_elsewhere(tmp_path, text):
    fits = "x" * 32_767
    book, notes = written(tmp_path / "out.xlsx", pd.DataFrame({"text": [fits, text]}))
    assert book["Rows"][1] == [fits]
    assert "“Long texts”, row 3]" in book["Rows"][2][0]
    assert "".join(book["Long texts"][2]) == text
    assert "1 text too long" in notes[0]


def test_a_failure_keeps_the_earlier_file_and_leaves_no_scraps(tmp_path):
    path = tmp_path / "out.xlsx"
    path.write_text("earlier")
    with pytest.raises(KeyboardInterrupt), sheets.open_book(path) as book:
        book.sheet("Rows").table(pd.DataFrame({"n": [1, 2]}))
        raise KeyboardInterrupt
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "earlier")
