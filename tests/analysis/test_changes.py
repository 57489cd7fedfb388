from datetime import date

import numpy as np
import pandas as pd
import pytest

from startrack_core.analysis.changes import Periods, later_reviews, what_changed
from startrack_core.analysis.phrase_changes import phrase_reviews
from startrack_core.language.index import index_reviews
from tests.analysis.simulated import FIVE, pretend_rater, rated, simulate

YEARS = Periods.around(date(2025, 1, 1), "year")


def both_years(before, after):
    frames = [before.assign(date=pd.Timestamp("2024-06-01")), after.assign(date=pd.Timestamp("2025-06-01"))]
    return pd.concat(frames, ignore_index=True)


def test_chance_alone_seldom_flags_anything():
    tables = (simulate(100, 30, hidden=0.5, seed=seed)[0] for seed in range(60))
    assert sum(len(what_changed(table, FIVE, YEARS).movers) > 0 for table in tables) <= 5


@pytest.mark.parametrize("hidden", [0, 0.7])
def test_a_drop_of_one_star_is_found_and_sized(hidden):
    table, _ = simulate(100, 400, hidden, shift=np.r_[-1, np.zeros(99)])
    changes = what_changed(table, FIVE, YEARS, rater=pretend_rater())
    assert changes.movers[["product", "verdict"]].to_numpy().tolist() == [["product 0000", "fell"]]
    assert changes.groups["change"].iloc[0] == pytest.approx(-1, abs=0.25)
    assert changes.describe().startswith("Of 100 products compared, none really rose and 1 really fell.")
    assert "product 0000 (-" in changes.describe()
    assert changes.notes == []


def test_a_fall_of_the_whole_market_is_named():
    table, _ = simulate(10, 400, shift=-0.8)
    assert "Most of those compared fell together" in what_changed(table, FIVE, YEARS).notes[0]


def test_a_switch_to_unrated_reviews_is_named_and_moves_no_product():
    table, _ = simulate(60, 1000)
    table["rating"] = table["rating"].mask(table["date"].dt.year == 2025)
    changes = what_changed(table, FIVE, YEARS, rater=pretend_rater())
    assert changes.movers.empty
    assert "from 100% to 0%" in changes.notes[0]


def test_a_brand_that_falls_only_by_its_mix_of_products():
    before, after = rated(good=[5, 4] * 90, poor=[2, 3] * 10), rated(good=[5, 4] * 10, poor=[2, 3] * 90)
    changes = what_changed(both_years(before, after).assign(brand="Acme"), FIVE, YEARS, by="brand")
    assert changes.groups.loc[0, ["verdict", "change", "like_for_like"]].tolist() == ["fell", pytest.approx(-1.6), 0]
    assert "mix of products" in changes.notes[0]
    assert changes.notes[1].startswith("“Acme” may have moved mainly because different products")


def test_a_brand_whose_products_fell_is_not_excused_by_its_mix():
    table = both_years(rated(a=[5, 4] * 50, b=[4, 3] * 50), rated(a=[4, 3] * 50, b=[3, 2] * 50)).assign(brand="Acme")
    changes = what_changed(table, FIVE, YEARS, by="brand")
    assert changes.groups.loc[0, ["verdict", "like_for_like"]].tolist() == ["fell", -1]
    assert changes.notes == []


def test_too_few_reviews_are_counted_and_not_tested():
    changes = what_changed(both_years(rated(a=[5] * 4, b=[4]), rated(a=[1] * 40)), FIVE, YEARS)
    assert (len(changes.groups), changes.untested) == (0, 2)
    nothing = what_changed(both_years(rated(a=[5]), rated(a=[1])), FIVE, Periods.around(date(1999, 1, 1), "week"))
    assert (nothing.overall, nothing.reviews) == (None, (0, 0))


def test_a_fall_opens_to_its_worst_later_reviews():
    table = both_years(rated(a=[5] * 5 + [1], b=[1] * 5), rated(a=[3, 1, 4, 2, 3], b=[1] * 5))
    fell = what_changed(table, FIVE, YEARS).groups.iloc[0]
    assert later_reviews(table, "product", fell, YEARS.sides(table)).tolist() == [12, 14, 11, 15, 13]


def test_one_empty_period_compares_nothing():
    table = rated(a=[5, 4] * 20).assign(date=pd.Timestamp("2025-06-01"), brand="Acme")
    changes = what_changed(table, FIVE, YEARS, by="brand")
    assert (changes.overall, len(changes.groups), changes.notes) == (None, 0, [])


def phrases_between(before, after):
    """Each side is a list of (product, text, copies)."""
    sides = [
        pd.DataFrame([row[:2] for row in side for _ in range(row[2])], columns=["product", "text"])
        for side in (before, after)
    ]
    table = both_years(*sides).assign(rating=4.0)
    index = index_reviews(table)
    return what_changed(table, FIVE, YEARS, index=index), table, index


def test_phrases_that_are_new_rose_or_fell():
    before = [("a", "Breakfast.", 100), ("a", "Parking.", 10), ("a", "Pool.", 90)]
    after = [("a", "Breakfast.", 10), ("a", "Parking.", 60), ("a", "Pool.", 90), ("a", "Drilling.", 40)]
    changes, table, index = phrases_between(before, after)
    phrases = changes.phrases.set_index("phrase")
    assert phrases["trend"].to_dict() == {"drilling": "new", "parking": "rose", "breakfast": "fell"}
    assert phrases.loc["parking", ["share_before", "share_after"]].tolist() == [0.05, 0.3]
    assert phrases["mean_stars"].tolist() == [4, 4, 4]
    assert len(phrase_reviews(index, phrases.loc["breakfast"], YEARS.sides(table))) == 100


def test_the_calendar_is_no_news():
    before, after = [("a", "July. Pool.", 100)], [("a", "Christmas. Pool.", 50), ("a", "Drilling. Pool.", 50)]
    assert phrases_between(before, after)[0].phrases["phrase"].tolist() == ["drilling"]


def test_a_product_that_gains_reviews_does_not_make_its_words_rise():
    before, after = [("a", "Beach.", 20), ("b", "Subway.", 180)], [("a", "Beach.", 180), ("b", "Subway.", 20)]
    assert phrases_between(before, after)[0].phrases_moved == 0


def test_shorter_reviews_do_not_make_every_word_fall():
    words = ["beach", "subway", "breakfast", "parking", "pool", "lobby", "garden", "balcony"]
    before = [("a", ". ".join(np.roll(words, shift)[:4]), 50) for shift in range(8)]
    assert phrases_between(before, [("a", word, 50) for word in words])[0].phrases_moved == 0
