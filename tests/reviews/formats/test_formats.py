import gzip
import io
import json
import zipfile

import pandas as pd
import pytest
import xlsxwriter

from startrack_core.errors import StarTrackError
from startrack_core.reviews import limits
from startrack_core.reviews.formats import delimited
from startrack_core.reviews.schema import STANDARD_COLUMNS
from tests.reviews.exports import REVIEWS, as_csv

ROWS = [["Product", "Date", "Rating", "Review"], *([r.product, str(r.day), r.stars, r.text] for r in REVIEWS)]
FRAME = pd.DataFrame(ROWS[1:], columns=ROWS[0])
TEXT = as_csv(ROWS)


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def workbook(**sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return content.getvalue()


def open_document(rows):
    def cell(value):
        lines = "".join(f"<text:p>{line}</text:p>" for line in str(value).split("\n"))
        return f'<table:table-cell office:value-type="string">{lines}</table:table-cell>'

    table = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    body = f'<office:spreadsheet><table:table table:name="Reviews">{table}</table:table></office:spreadsheet>'
    body = f"<office:body>{body}</office:body>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {spaces}>{body}</office:document-content>",
        }
    )


SAVINGS = {
    **{f"separator {mark!r}": as_csv(ROWS, mark) for mark in ";\t|"},
    **{encoding: TEXT.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")},
    "unix line ends": TEXT.replace("\r\n", "\n"),
    "old Mac line ends": TEXT.replace("\r\n", "\r"),
    "blank rows": TEXT.replace("\r\n", "\r\n\r\n,,,\r\n"),
    "capitals": as_csv([[name.upper() for name in ROWS[0]], *ROWS[1:]]),
    "a title and a hint": "sep=;\r\nSpring reviews\r\n\r\n" + as_csv(ROWS, ";"),
    "no-break spaces": TEXT.replace(" ", "\xa0"),
    "gzip": gzip.compress(TEXT.encode()),
    "zip": zipped({"reviews.csv": TEXT}),
    "xlsx": workbook(About=[["Made for the spring meeting"]], Reviews=[["Spring"], [], *ROWS]),
    "ods": open_document(ROWS),
    "parquet": FRAME.assign(Date=pd.to_datetime(FRAME["Date"])).to_parquet(),
    "json lines": FRAME.to_json(orient="records", lines=True),
    **{f"json {shape}": FRAME.to_json(orient=shape) for shape in ("records", "split", "columns", "index", "table")},
    "json by product": json.dumps(
        [
            {"name": name, "reviews": rows.drop(columns="Product").to_dict("records")}
            for name, rows in FRAME.groupby("Product", sort=False)
        ]
    ),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_the_same_reviews_saved_another_way_read_the_same(saving, read):
    columns = [*STANDARD_COLUMNS, "review_id", "status"]
    pd.testing.assert_frame_equal(read(SAVINGS[saving]).rows[columns], read(TEXT).rows[columns])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b" \r\n\r\n", "empty"),
        (as_csv(ROWS[:1]), "no rows"),
        (workbook(About=[["Made for the spring meeting"]], Reviews=ROWS[:1]), "no rows"),
        ("sku,units\n1,20\n2,40\n", "No column holds review text"),
        ("rating,review\n5,\n4,\n", "No row has any text"),
        (b"%PDF-1.7", "PDF"),
        (b"\x89PNG\r\n", "image"),
        (b"<!DOCTYPE html><p>Sign in", "web page"),
        (zipped({"word/document.xml": ""}), "Word"),
        (zipped({"a.csv": TEXT, "b.csv": TEXT}), "2 files"),
        (SAVINGS["xlsx"][:-200], "damaged"),
        (SAVINGS["gzip"][:-20], "damaged"),
        (SAVINGS["parquet"][:-20], "damaged"),
        (SAVINGS["json records"][:-20], "not valid JSON"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
        (bytes(range(256)) * 20, "damaged"),
        (bytes(5000), "damaged|empty"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(content, cause, read):
    with pytest.raises(StarTrackError, match=rf"^1\.csv: .*({cause})"):
        read(content)


@pytest.mark.parametrize("text", ["Loud, and ugly", "Loud, ugly, slow, dear, dull, and small, too"])
def test_commas_in_a_typed_sentence_stay_in_it(text, read):
    table = read(f"rating,review\n2,{text}\n1,{text} too\n3,{text} again\n5,Fine\n").table
    assert table["text"].tolist() == [text, f"{text} too", f"{text} again", "Fine"]
    assert read(f"product,review,rating\nA,{text},2\nB,Fine,4\n").table["rating"].tolist() == [2, 4]


def test_a_password_is_named(read):
    with pytest.raises(StarTrackError, match="password"):
        read(b"\xd0\xcf\x11\xe0" + bytes(600) + "EncryptedPackage".encode("utf-16-le"))
    content = bytearray(SAVINGS["zip"])
    content[content.rindex(b"PK\x01\x02") + 8] |= 1
    with pytest.raises(StarTrackError, match="password"):
        read(bytes(content))


@pytest.mark.parametrize(
    ("limit", "saving", "named"),
    [
        ("MOST_FILE_BYTES", "cp1252", "500 MB"),
        ("MOST_UNPACKED_BYTES", "gzip", "2 GB"),
        ("MOST_UNPACKED_BYTES", "xlsx", "2 GB"),
        ("MOST_UNPACKED_BYTES", "parquet", "2 GB"),
        ("MOST_REVIEWS", "cp1252", "two million"),
        ("MOST_REVIEWS", "json lines", "two million"),
        ("MOST_COLUMNS", "cp1252", "columns"),
    ],
)
def test_a_file_past_a_limit_is_refused(limit, saving, named, read, monkeypatch):
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(StarTrackError, match=named):
        read(SAVINGS[saving])


def test_broken_rows_are_reported_by_their_number_whatever_the_block_size(read, monkeypatch):
    text = TEXT + "\r\nFan F2,2025-01-01,2,Loud,ugly\r\nFan F2,2025-01-02,3\r\n" + "Fan F2,2025-01-03,4,Fine\r\n" * 9
    for size in (2**20, 128, 16):
        monkeypatch.setattr(delimited, "_BLOCK_BYTES", size)
        rows = read(text).rows.set_index("source_row")
        assert rows.index.tolist() == [*range(2, 10), *range(11, 22)]
        assert rows["status"].loc[11:13].tolist() == ["unreadable", "stars without text", "rated"]


def test_an_open_quotation_mark_is_reported(read):
    text = 'product,review,rating\nA,"Fine, yes",4\nA,Good,5\nB,Poor,2\nA,"Loud,2\nB,Quiet,5\nB,Dull,3\n'
    assert "quotation mark" in read(text).report.rows("unreadable")["status_reason"].item()


def test_the_other_sheets_of_reviews_are_named_and_can_be_chosen(read):
    content = workbook(March=ROWS, April=ROWS[:6])
    assert "“April” may hold reviews too" in read(content).notes[0]
    assert len(read(content, sheet="april").table) == 5
    with pytest.raises(StarTrackError, match="The sheets are “March”, “April”"):
        read(content, sheet="May")
