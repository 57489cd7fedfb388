"""Any file gives a result or a clear refusal, and the rows that go in are the rows accounted for."""

import json
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from startrack_core.errors import StarTrackError
from startrack_core.reviews.schema import COUNTED
from startrack_core.reviews.writing import csv_bytes
from tests.reviews.exports import as_csv
from tests.reviews.formats.test_formats import SAVINGS

NAMES = st.sampled_from(["review", "rating", "date", "product", "sku", "id", "title", "status", "price", "author", ""])
AWKWARD = ["", "0", "5", "44", "-1", "4,5", "1/2", "★★", "Good", "spam", "01/13/2025", "9" * 13, "=1+1", '"', "a,b\nc"]
CELLS = st.sampled_from(AWKWARD) | st.text(max_size=20)
VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | CELLS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=4),
    max_leaves=12,
)
PROSE = st.text(st.characters(categories=("L", "N", "P", "S", "Zs"), exclude_characters="\xa0"), max_size=30)


def check(reviews):
    assert sum(reviews.report.counts.values()) == len(reviews.rows) == len(reviews.original)
    assert reviews.rows["source_row"].is_monotonic_increasing
    assert reviews.table["review_id"].is_unique
    assert reviews.table["rating"].dropna().between(reviews.scale.low, reviews.scale.high).all()
    assert ((reviews.rows["status_reason"] == "") == reviews.rows["status"].isin(COUNTED)).all()
    assert all(isinstance(warning, str) for warning in reviews.warnings)


@given(st.lists(NAMES | CELLS, min_size=1, max_size=5), st.lists(st.lists(CELLS, max_size=6), max_size=8))
def test_any_table(read, header, rows):
    with suppress(StarTrackError):
        check(read([header, *rows]))


@given(st.lists(st.tuples(CELLS, CELLS, CELLS, CELLS), min_size=1, max_size=8), st.sampled_from(",;\t"))
def test_every_row_of_a_sound_file_is_accounted_for(read, rows, separator):
    numbered = [
        ["n", "product", "rating", "date", "review"],
        *([n, *row] for n, row in enumerate(rows)),
        ["x", "A", 3, "", "Fine"],
    ]
    roles = {"text": "review", "rating": "rating", "date": "date"}
    content = as_csv(numbered, separator)
    reviews = read(content, content, roles=roles, scale=(1, 5), date_order="day-first")
    assert reviews.original["n"].tolist() == [*map(str, range(len(rows))), "x"] * 2
    assert set(reviews.table["source_file"]) == {"1.csv"}
    assert reviews.table["rating"].dropna().between(1, 5).all()


@given(VALUES)
def test_any_json(read, document):
    with suppress(StarTrackError):
        check(read(json.dumps(document)))


@settings(max_examples=100)
@given(st.sampled_from(sorted(SAVINGS)), st.floats(0, 1), st.binary(max_size=8), st.integers(0, 8))
def test_any_damage(read, saving, place, put_in, taken_out):
    content = SAVINGS[saving] if isinstance(SAVINGS[saving], bytes) else SAVINGS[saving].encode()
    at = int(place * len(content))
    with suppress(StarTrackError):
        check(read(content[:at] + put_in + content[at + taken_out :]))


@given(st.lists(st.tuples(st.sampled_from(["=", "@", "-", "'", "So"]), PROSE), min_size=1, max_size=5))
def test_what_is_written_reads_back_the_same(read, parts):
    first = read([["product", "rating", "text"], *(["A", 4, f"{start}{text} it is"] for start, text in parts)]).table
    again = read(csv_bytes(first[["product", "rating", "text"]])).table
    assert again["text"].tolist() == first["text"].tolist()
    assert all(text.startswith(start) or start == "'" for text, (start, _) in zip(first["text"], parts, strict=False))
