import zipfile

import numpy as np
import pandas as pd
import pytest

from startrack_core.analysis.filters import Filters, OneOf
from startrack_core.analysis.rankings import rank_products


def sheets_of(job):
    return pd.read_excel(job.file, sheet_name=None, header=None, engine="calamine", dtype=object, na_filter=False)


def table_in(sheet, first_heading):
    top = sheet.index[sheet[0] == first_heading][0]
    return sheet[top + 1 :].set_axis(sheet.loc[top].tolist(), axis=1).reset_index(drop=True)


def test_the_workbook_holds_what_the_pages_show(trained, make, work):
    trained.set_setting("own", {"column": "Brand", "values": ["North"]})
    job = work.finish(trained, "workbook")
    snapshot, book = trained.snapshot(), sheets_of(job)
    expected = rank_products(snapshot.table, snapshot.rater, scale=snapshot.scale)
    ranking = table_in(book["Rankings"], "Rank")
    assert ranking["Product"].tolist() == expected["product"].tolist()
    np.testing.assert_allclose(ranking[["Score", "Low", "High"]].astype(float), expected[["score", "low", "high"]])
    assert table_in(book["Your brand"], "Rank")["Brand"].tolist() == ["South", "North"]
    assert "errBars" in zipfile.ZipFile(job.file).read("xl/charts/chart1.xml").decode()

    rated, unrated = table_in(book["Your rows"], "Review ID"), table_in(book["Your rows 2"], "Review ID")
    own = make.reviews(150, 1).astype({"Date": "datetime64[us]"})
    assert rated.iloc[:, :6].to_dict("list") == own.to_dict("list")
    np.testing.assert_allclose(
        unrated["expected_stars"].astype(float), snapshot.table["expected_stars"][150:], atol=1e-6
    )

    assert table_in(book["Star drivers"], "Stars")["Feature"].str.contains("room").any()
    assert "room" in set(table_in(book["Aspects"], "Product")["Aspect"])
    assert set(table_in(book["What changed"], "Product")["Product"]) == set(expected["product"])
    assert "On 150 reviews" in book["Accuracy"][0][1]
    assert "None: every review is included." in book["Method"][1].tolist()


def test_filters_apply_and_are_stated(trained, work):
    book = sheets_of(work.finish(trained, "workbook", filters=Filters((OneOf("Brand", ("North",)),)).to_json()))
    assert set(table_in(book["Rankings"], "Rank")["Product"]) == {"Alder", "Birch"}
    assert set(table_in(book["Your rows"], "Review ID")["Brand"]) == {"North"}
    assert book["Method"][1].str.startswith("Brand is North. Hides").any()


@pytest.mark.parametrize(("column", "cause"), [("Brand", "No review passes"), ("Gone", "no longer have a column")])
def test_filters_that_leave_nothing_are_refused(trained, work, column, cause):
    assert cause in work.attempt(trained, "workbook", filters=Filters((OneOf(column, ("?",)),)).to_json()).error


def test_every_row_is_there_as_typed_with_no_model_no_dates_and_one_product(empty, make, work):
    texts = ["=1+1 was a lovely room", "@home, a dirty room", "=1+1 was a lovely room", "-nice staff"]
    frame = pd.DataFrame({"id": [1, 2, 1, 4], "product": "=Inn", "text": texts, "tone": ["01", "1.10", "01", "3"]})
    work.finish(empty, "import", files=[make.file("inn.csv", frame)])
    job = work.finish(empty, "workbook")
    book = sheets_of(job)
    rows = table_in(book["Your rows"], "id")
    assert rows[list(frame)].to_dict("list") == frame.to_dict("list")
    assert rows["status"].tolist() == ["unrated", "unrated", "duplicate", "unrated"]
    assert rows["tone (2)"][0] > 0 > rows["tone (2)"][1]
    assert "Tone is not stars" in book["Rankings"][0][2]
    with zipfile.ZipFile(job.file) as parts:
        assert not any(b"<f>" in parts.read(name) for name in parts.namelist() if "worksheets/" in name)
