import json

import pandas as pd
import pytest

from startrack_core.reviews.choices import Question
from startrack_core.reviews.combining import combine
from startrack_core.reviews.file_reading import FileReading
from startrack_core.reviews.reading import read_file

LONG = "This one has quite clearly more than ten words in it"
HEADER = ["product", "rating", "review"]


def statuses(reviews):
    return reviews.rows["status"].tolist()


def test_every_row_gets_a_status(read):
    rows = [
        ["product", "rating", "review", "status"],
        *(["A", stars, f"{LONG} {stars}", "published"] for stars in (1, 5)),
        ["A", "", "Fine", ""],
        ["A", 3, "", ""],
        ["A", 1, f"{LONG} 1", ""],
        ["A", 5, "Buy pills", "spam"],
        ["A", 44, "Typo", ""],
        ["A", "", "", ""],
        ["PRODUCT", "rating", "review", "status"],
        ["A", 2, "é" * 100_001, ""],
        ["A", 2, "é" * 100_000, ""],
    ]
    reviews = read(rows)
    assert statuses(reviews) == [
        *("rated", "rated", "unrated", "stars without text", "duplicate", "rejected or spam"),
        *("unreadable", "unreadable", "unreadable", "too long", "rated"),
    ]
    assert "               1.csv, row 6: it repeats row 2 of 1.csv" in reviews.report.lines()
    assert (len(reviews.table), len(reviews.original)) == (5, 11)


def test_a_rated_copy_wins_and_keeps_the_id(read):
    unrated, rated = [HEADER, ["A", "", LONG]], [HEADER, ["A", 4, LONG]]
    both = read(unrated, rated)
    assert statuses(both) == ["duplicate", "rated"]
    assert both.table["review_id"].tolist() == read(unrated).table["review_id"].tolist()


def test_saved_corrections_can_rely_on_the_ids(read):
    assert read([HEADER, ["A", 4, LONG]]).table["review_id"].tolist() == ["64ed3ae5b12409c9"]


def test_equal_short_texts_differ_in_one_file_but_not_in_a_second_upload(read):
    rows = [HEADER, ["A", 5, "Great"], ["A", 5, "Great"], ["A", 4, ""], ["A", 4, ""]]
    assert statuses(read(rows, rows)) == ["rated"] * 2 + ["stars without text"] * 2 + ["duplicate"] * 4
    by_author = [["author", *HEADER], *([name, "A", 5, "Great"] for name in ("x", "x", "Anonymous", "Anonymous"))]
    assert statuses(read(by_author)) == ["rated", "duplicate", "rated", "rated"]


def test_the_sources_id_decides(read):
    first = [["review id", *HEADER], [1, "A", 5, LONG], [2, "A", 5, LONG], [3, "A", 1, "Bad"]]
    edited = [*first[:3], [3, "A", 1, "Bad, and I stand by it"]]
    assert statuses(read(first, edited)) == ["rated"] * 3 + ["duplicate"] * 3
    assert statuses(read(first, [HEADER, ["A", 5, LONG]]))[-1] == "duplicate"


def test_files_that_each_count_from_one_lose_nothing(read):
    march, april = ([["id", *HEADER], *([n, "A", 4, f"{month} {n}"] for n in (1, 2, 3))] for month in ("Cold", "Wet"))
    assert statuses(read(march, april, april)) == ["rated"] * 6 + ["duplicate"] * 3


def test_a_long_id_is_believed_even_for_one_edited_review(read):
    first, second = ([["review id", *HEADER], ["R2XK81MZQ7PLAB", "A", 4, text]] for text in ("Fine", "Fine so far"))
    assert statuses(read(first, second)) == ["rated", "duplicate"]


def test_scales_are_mapped_end_to_end_onto_the_first(read):
    reviews = read(
        [["review"], ["Fine so far"]],
        [HEADER, ["A", 2, "a b"], ["A", 5, "c d"]],
        [HEADER, ["A", 10, "e f"], ["A", 1, "g h"]],
    )
    assert reviews.table["rating"].tolist()[1:] == [2, 5, 5, 1]
    assert "from 1 to 10, are mapped onto the scale of 1 to 5" in reviews.notes[0]


def test_a_doubtful_scale_is_never_stretched_unasked(read):
    low = [HEADER, *(["A", n % 3 + 1, f"Text {n}"] for n in range(60))]
    assert read(low).scale.high == 3
    with pytest.raises(Question, match=r"1\.csv=1-5"):
        read(low, [HEADER, ["A", 5, "Great"]])


def test_products_are_grouped_by_id_and_shown_by_name(read):
    named = [("007", "Lamp"), ("007", ""), ("007", "Lamp"), ("007", "Old lamp"), ("8", ""), ("1", "Fan"), ("2", "Fan")]
    first = [["sku", "product name", "review"], *([*pair, f"Text {n}"] for n, pair in enumerate(named))]
    second = [["product", "review"], ["007", "More text"], ["LAMP", "Yet more"], ["", "The last"]]
    assert read(first, second).table["product"].tolist() == [
        *["Lamp"] * 4, "8", "Fan (1)", "Fan (2)", "Lamp", "Lamp", "(no product)"
    ]  # fmt: skip


def test_a_second_download_of_a_file_is_the_same_product():
    readings = [read_file(f"review\n{LONG}".encode(), name=name) for name in ("Fan F2.csv", "Fan F2 (1).csv")]
    assert combine(readings).table["product"].tolist() == ["Fan F2"]


def test_further_columns_line_up(read):
    first = [["review", "Price", "Size"], ["Fine so far", "$5", 8]]
    table = read(first, [["review", "price", "size", "City"], ["Too loud", "7,50 €", "XL", "Leeds"]]).table
    assert table[["Price", "Size", "City"]].to_numpy().tolist() == [[5, "8", ""], [7.5, "XL", "Leeds"]]


def test_a_reading_survives_saving(read, tmp_path):
    reviews = read([HEADER, ["A", "Good", LONG], ["B", "Terrible", "No"]])
    reading = reviews.readings[0]
    reading.rows.to_parquet(tmp_path / "rows")
    saved = FileReading.restore(
        json.loads(json.dumps(reading.about())), pd.read_parquet(tmp_path / "rows"), pd.DataFrame()
    )
    pd.testing.assert_frame_equal(combine([saved]).table, reviews.table)
    assert saved.scale == reviews.scale


def test_warnings_before_training(read):
    english = [["A", n % 5 + 1, f"The room was clean and quiet {n}"] for n in range(60)]
    assert read([HEADER, *english]).warnings == []
    foreign = [
        ["A", 5, f"{text} {n}"] for n in range(10) for text in ("Das Zimmer war sehr sauber", "部屋はとても綺麗でした")
    ]
    language, levels = read([HEADER, *english[:30], *foreign]).warnings
    assert "40% of the reviews don't seem to be in English" in language
    assert "4 has 6" in levels
