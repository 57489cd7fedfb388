import io
import zipfile
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from startrack_core.analysis.filters import Filters, OneOf
from startrack_core.analysis.rankings import rank_products
from startrack_core.projects import archive
from startrack_core.projects.workbook import answers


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


def test_hostile_names_come_through_an_export_and_the_workbook_as_typed(empty, make, work):
    products = ['=HYPERLINK("http://example.com")', "<img src=x> & **$a$**", "מלון 🙂", "<r><t>@x</t></r>"]
    column, file, name = "+[brand](x) <b>", "=$a$ <i>שלום 🙂.csv", "-*=1+1* 🙂"
    frame = make.reviews(80, 1).rename(columns={"Brand": column})
    frame["Hotel"] = frame["Hotel"].map(dict(zip(sorted(set(frame["Hotel"])), products, strict=True)))
    work.finish(empty, "import", files=[make.file(file, frame)], train=True)
    empty.set_setting("own", {"column": column, "values": ["North"]})
    archive.export_project(empty, exported := io.BytesIO())
    copy = archive.import_project(exported)
    copy.rename(name)
    job = work.finish(copy, "workbook")
    book = sheets_of(job)
    assert set(table_in(book["Rankings"], "Rank")["Product"]) == set(products)
    assert set(table_in(book["Your brand"], "Rank")[column]) == {"North", "South"}
    assert set(table_in(book["Your rows"], "Review ID")["source_file"]) == {file}
    assert name in book["Method"][1].tolist()
    with zipfile.ZipFile(job.file) as parts:
        for part in parts.namelist():
            tags = {element.tag.rpartition("}")[2] for element in ElementTree.fromstring(parts.read(part)).iter()}
            assert not tags & {"img", "hyperlink", *["f"] * ("worksheets/" in part)}


def test_a_workbook_that_an_import_overtakes_starts_over(trained, make, work, monkeypatch):
    def overtaken(*arguments):
        monkeypatch.setattr(answers, "write_rows", write_rows)
        work.finish(trained, "import", files=[make.csv("more.csv", 20, 3)])
        write_rows(*arguments)

    write_rows = answers.write_rows
    monkeypatch.setattr(answers, "write_rows", overtaken)
    assert len(table_in(sheets_of(work.finish(trained, "workbook"))["Your rows"], "Review ID")) == 170
