import pytest

from startrack_core.errors import StarTrackError
from startrack_core.reviews.layout import guessing

WORDS = ["It broke in the first week", "Does all that it should do", "A good deal for the money", "Far too loud for me"]


def columns(**cells):
    return [list(cells), *zip(*cells.values(), strict=True)]


def test_a_count_is_not_taken_for_a_rating(read):
    reviews = read(
        columns(
            comment=WORDS,
            hotel_stars=[1, 2, 5, 3],
            nights=[1, 2, 5, 3],
            note=["a b", "c", "c", "d"],
            helpful_votes=[1, 4, 2, 2],
            avg_rating=[4, 4, 3, 3],
        )
    )
    assert not reviews.has_ratings


def test_values_find_the_roles_under_unknown_names(read):
    table = read(columns(alpha=WORDS, beta=["1/5", "4/5", "5/5", "2/5"], gamma=["2025-01-02"] * 4)).table
    assert (table["text"].tolist(), table["rating"].tolist(), table["date"].count()) == (WORDS, [1, 4, 5, 2], 4)


def test_choices_win_over_guesses(read):
    rows = columns(review=WORDS, other=WORDS[::-1], rating=[1, 2, 3, 4])
    reviews = read(rows, roles={"text": "OTHER", "rating": None})
    assert (reviews.table["text"].tolist(), reviews.has_ratings) == (WORDS[::-1], False)
    assert reviews.table["own rating"].tolist() == [1, 2, 3, 4]
    assert len(read(rows, header_row=0).rows) == 5
    with pytest.raises(StarTrackError, match=r"no column “body”\. The columns are “review”"):
        read(rows, roles={"text": "body"})


def test_a_column_that_starts_blank_is_judged_by_its_later_cells(read, monkeypatch):
    monkeypatch.setattr(guessing, "_FIRST_ROWS", 2)
    reviews = read(columns(review=WORDS, Q2=["", "", "4/5", "2/5"], contact=["", "", "", "a@example.com"]))
    assert reviews.table["rating"].count() == 2
    assert "contact" not in reviews.original


def test_addresses_are_left_out_unless_kept(read):
    rows = columns(review=WORDS, who=["a@example.com"] * 4, origin=["2001:db8::1"] * 4, app_version=["1.2.3.4"] * 4)
    assert list(read(rows).original) == ["review", "app_version"]
    assert list(read(rows, keep_personal=True).original) == rows[0]


def test_an_id_that_different_reviews_share_is_not_their_identity(read):
    assert read(columns(id=[7, 7, 8, 8], review=WORDS)).report.counts["duplicate"] == 0


def test_an_orders_status_rejects_no_review(read):
    states = ["Rejected", "Approved", "Pending", "Spam"]
    assert len(read(columns(review=WORDS, claim_status=states)).table) == 4
    assert read(columns(review=WORDS, status=states)).table["text"].tolist() == WORDS[1:3]


def test_columns_of_the_same_name_are_all_kept(read):
    reviews = read([["review", "tag", "tag", ""], *([text, "a", "b", "c"] for text in WORDS)])
    assert list(reviews.original) == ["review", "tag", "tag (2)", "Column 4"]
