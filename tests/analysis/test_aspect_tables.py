import numpy as np
import pytest

from startrack_core.analysis.aspect_tables import (
    aspect_profile,
    aspect_quotes,
    aspect_table,
    common_complaints,
    profile_verdict,
)
from startrack_core.analysis.aspects import find_aspects
from tests.analysis.written import indexed

TEXTS = ["The staff were rude."] * 30 + ["A nice pool."] * 10 + ["Friendly staff."] * 30 + ["A nice pool."] * 10


@pytest.fixture(scope="module")
def rivals():
    """Alder loses on its staff, and the pools are alike."""
    stars = [1] * 30 + [3] * 10 + [5] * 30 + [3] * 10
    table, index = indexed(TEXTS, rating=stars, product=["Alder"] * 40 + ["Birch"] * 40)
    return table, find_aspects(table, index)


def test_an_aspect_gains_stars_only_where_products_differ(rivals):
    table, aspects = rivals
    found = aspect_table(aspects, table).set_index(["product", "aspect"])
    assert found.loc[("Alder", "staff"), ["mentions", "complaints", "tone", "others_tone"]].tolist() == [30, 30, -1, 1]
    gained = found["stars_gained"]
    assert gained["Alder", "pool"] == 0
    assert gained["Birch", "staff"] == pytest.approx(-gained["Alder", "staff"])
    assert 1 < gained["Birch", "staff"] < 3  # the whole gap between the means, pulled towards 0


def test_named_groups_get_a_full_grid_and_no_rivals_no_comparison(rivals):
    table, aspects = rivals
    found = aspect_table(aspects, table, np.arange(40), groups=["Birch", "Alder"])
    assert found["mentions"].tolist() == [0, 0, 30, 10]
    assert found["stars_gained"].isna().all()


def test_a_users_column_may_share_a_name_with_ours(rivals):
    table, aspects = rivals
    found = aspect_table(aspects, table.assign(mentions=table["product"]), by="mentions")
    assert set(found.iloc[:, 0]) == {"Alder", "Birch"} and found["mentions"].sum() == 80


def test_a_profile_is_put_in_words(rivals):
    table, aspects = rivals
    profile = aspect_profile(aspects, (table["product"] == "Alder").to_numpy())
    assert profile[["faulted_as", "praised_as"]].to_numpy().tolist() == [["rude", ""], ["", "nice"]]
    assert profile_verdict(profile).startswith(
        "Most praised: pool (10). Most complained of: staff (30). Against the others, it loses most on staff (-"
    )


def test_complaints_and_quotes_follow_the_filter(rivals):
    table, aspects = rivals
    rows = np.arange(20, 80)
    assert common_complaints(aspects, rows)[["aspect", "complaints", "share"]].to_numpy().tolist() == [
        ["staff", 10, 10 / 60]
    ]
    quotes = aspect_quotes(aspects, "staff", rows, -1)
    assert sorted(quotes["review"]) == list(range(20, 30))
    assert {table["text"][row][start:end] for row, _, start, end in quotes.to_numpy()} == {"staff were rude"}
    assert common_complaints(aspects, np.zeros(80, dtype=bool)).empty
