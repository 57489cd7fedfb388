import numpy as np
import pytest

from startrack_core.analysis.drivers import PRIOR_REVIEWS, driver_levels, driver_reviews, drivers_to_show, star_drivers
from startrack_core.analysis.feature_counts import rows_with
from startrack_core.reviews.scale import Scale
from tests.analysis.simulated import FIVE
from tests.analysis.written import indexed, planted

ALL_KINDS = ("lm", "phrase", "word group", "word")


def test_each_level_gets_its_own_phrase_once():
    drivers = star_drivers(*planted(), FIVE)
    assert drivers["stars"].tolist() == ["1", "2", "3", "4", "5"]
    assert drivers["feature"].str.split().str[-1].tolist() == ["staff", "breakfast", "pool", "location", "room"]
    assert drivers["wordings"].iloc[-1].startswith("very nice room")
    assert drivers["similar"].iloc[-1].count("room") > 1


def test_the_figures_are_those_of_the_customers_stars():
    table, index = planted()
    driver = star_drivers(table.assign(predicted_stars=6 - table["rating"]), index, FIVE).iloc[1]
    holds = table["text"].str.contains("breakfast was poor")
    inside, outside = table["rating"][holds], table["rating"][~holds]
    evidence = len(inside) * len(outside) / len(table)
    assert (driver["reviews"], driver["at_level"]) == (len(inside), (inside == 2).sum())
    assert driver["mean_stars"] == pytest.approx(inside.mean())
    assert driver["effect"] == pytest.approx((inside.mean() - outside.mean()) * evidence / (evidence + PRIOR_REVIEWS))
    assert driver["lift"] == pytest.approx(holds[table["rating"] == 2].mean() / holds[table["rating"] != 2].mean())


def test_predicted_stars_stand_in_without_any_effect():
    table, index = planted()
    unrated = table.assign(rating=np.nan, predicted_stars=table["rating"])
    drivers = star_drivers(unrated, index, FIVE)
    assert len(drivers) == 5 and drivers[["mean_stars", "effect"]].isna().all(axis=None)
    assert not driver_levels(unrated, index, FIVE).from_customers


def test_predicted_stars_stand_in_only_where_the_few_ratings_show_nothing():
    table, index = planted()
    table["predicted_stars"] = table["rating"]
    assert drivers_to_show(table, index, FIVE, None, "lm", None)[1].from_customers
    few = table.assign(rating=table["rating"].where(table.groupby("rating").cumcount() < 2))
    drivers, levels = drivers_to_show(few, index, FIVE, None, "lm", None)
    assert len(drivers) == 5 and drivers["effect"].isna().all() and not levels.from_customers


def test_shuffled_stars_give_next_to_no_drivers():
    table, index = planted()
    shuffles = (np.random.default_rng(seed).permutation(table["rating"]) for seed in range(10))
    assert sum(len(star_drivers(table.assign(rating=stars), index, FIVE)) for stars in shuffles) <= 5


def test_a_filter_and_a_lexicon_narrow_the_list():
    table, index = planted()
    assert set(star_drivers(table, index, FIVE, table["rating"].isin([1, 5]).to_numpy())["stars"]) == {"1", "5"}
    lexicons = star_drivers(table, index, FIVE, lexicon="inquirer")["lexicons"]
    assert len(lexicons) and lexicons.str.contains("General Inquirer").all()


@pytest.mark.parametrize("rows", [[], [0], [0, 5, 10]])
def test_too_few_reviews_give_an_empty_list(rows):
    assert star_drivers(*planted(), FIVE, np.array(rows, dtype=int), kinds=ALL_KINDS).empty


def test_a_scale_with_unused_levels_works():
    table, index = planted()
    drivers = star_drivers(table.assign(rating=table["rating"] * 2), index, Scale.between(1, 10))
    assert drivers["stars"].tolist() == ["2", "4", "6", "8", "10"]


def test_fragments_and_a_sites_link_text_are_never_listed():
    texts = ["Mould in one of the corners. Two stars. Show more"] * 40 + ["Lovely garden."] * 40
    drivers = star_drivers(*indexed(texts, rating=[1] * 40 + [5] * 40), FIVE, kinds=ALL_KINDS)
    listed = " ".join(drivers["feature"])
    assert "mould" in listed and "garden" in listed
    assert not any(word in listed for word in ("of the", "stars", "show"))


def test_a_drivers_reviews_start_with_its_own_level():
    table, index = planted()
    column = star_drivers(table, index, FIVE)["column"].iloc[2]
    rows = driver_reviews(index, driver_levels(table, index, FIVE), column, 2)
    assert sorted(rows) == rows_with(index.matrix, column).tolist()
    assert (table["rating"].iloc[rows] - 3).abs().is_monotonic_increasing
