import csv
import os
import sys
from pathlib import Path

import pytest

AMBIGUOUS = (
    "Item,When,Score,Words,Email\nLamp,01/02/2025,4,=So bright and so cool,a@example.com\n"
    "Fan,03/02/2025,44,A slip of the finger,\n"
)


def rows(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.fixture(autouse=True)
def files(startrack):
    Path("a.csv").write_text(AMBIGUOUS, encoding="utf-8")
    Path("b.csv").write_text("product,rating,review,city\nFan,4,Loud,Leeds\n", encoding="utf-8")


def test_the_clean_table_the_rows_left_out_and_the_report(startrack):
    options = ["--date-order", "day-first", "--text-column", "a.csv=words", "--scale", "1-5", "--scale", "b.csv=1-7"]
    outcome = startrack("read", "a.csv", "b.csv", "--out", "clean.csv", "--left-out", "left.csv", *options)
    assert rows("clean.csv") == [
        ["product", "rating", "title", "text", "pros", "cons", "date", "city"],
        ["Lamp", "4", "", "'=So bright and so cool", "", "", "2025-02-01", ""],
        ["Fan", "3", "", "Loud", "", "", "", "Leeds"],
    ]
    assert rows("left.csv")[1][:3] == ["a.csv", "3", "unreadable"]
    assert "a.csv, row 3: “44” is not a rating from 1 to 5" in outcome.out
    assert "“Email”" in outcome.err


def test_a_column_can_be_turned_off_and_addresses_kept(startrack):
    startrack("read", "a.csv", "--out", "clean.csv", "--date-column", "none", "--scale", "1-5", "--keep-personal")
    assert rows("clean.csv")[1][-3:] == ["", "01/02/2025", "a@example.com"]


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["a.csv", "--scale", "1-5"], "--date-order"),
        (["missing.csv"], "no such file"),
        (["b.csv", "--scale", "five"], "such as 1-5"),
        (["b.csv", "--header-row", "x"], "--header-row"),
        (["b.csv", "--labels", "Good,good"], "only once"),
        (["b.csv", "--left-out", "b.csv"], "also an input"),
    ],
)
def test_bad_input_writes_nothing(startrack, arguments, named):
    assert named in startrack.refusal("read", *arguments, "--out", "clean.csv")
    assert not Path("clean.csv").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_files_named_in_another_encoding_are_read_and_stay_apart(startrack):
    names = [os.fsdecode(name.encode("cp1252")) for name in ("Café.csv", "Cafè.csv")]
    for name in names:
        Path(name).write_text("rating,review\n4,Loud but quick\n", encoding="utf-8")
    startrack("read", *names, "--out", "clean.csv", "--scale", "1-5")
    assert len({row[0] for row in rows("clean.csv")[1:]}) == 2
