import itertools
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from startrack_core.analysis.measures import (
    Measures,
    calibration_error,
    confusion_rows,
    kendall_distance,
    macro_mae,
    measure,
    measure_table,
    ranking_errors,
)
from startrack_core.errors import StarTrackError
from startrack_core.reviews.scale import Scale

FIVE = Scale.between(1, 5)
# The StarTrack paper's Table 3 for TripAdvisor as printed: its columns are the true ratings.
TRIPADVISOR = np.array(
    [[75, 35, 8, 1, 0], [103, 150, 82, 24, 0], [46, 114, 147, 141, 21], [14, 76, 263, 1080, 600], [1, 3, 24, 585, 1662]]
)
# The pros-and-cons paper's Table 2, with the true ratings as rows.
NEWEGG = np.array(
    [[28, 7, 95, 62, 33], [21, 10, 86, 65, 28], [18, 11, 145, 140, 70], [12, 3, 79, 253, 120], [3, 0, 21, 117, 279]]
)
pairs = st.lists(st.tuples(st.integers(1, 5), st.integers(1, 5)), min_size=1, max_size=30).map(np.transpose)


def ratings_of(counts):
    true, predicted = np.indices(counts.shape) + 1
    return np.repeat(true, counts.ravel()), np.repeat(predicted, counts.ravel())


def test_the_startrack_papers_table_gives_its_macro_mae():
    true, predicted = ratings_of(TRIPADVISOR.T)
    assert macro_mae(true, predicted) == pytest.approx(0.663, abs=5e-4)
    assert measure(true, predicted, FIVE).macro_mae == pytest.approx(0.663, abs=5e-4)


def test_the_pros_and_cons_papers_table_gives_its_relaxed_precision():
    levels = measure(*ratings_of(NEWEGG), FIVE).by_level()
    assert levels["relaxed_precision"][3] == pytest.approx(0.8006, abs=5e-5)
    assert levels["relaxed_precision"].mean() == pytest.approx(0.7564, abs=5e-5)
    assert (levels["precision"][3], levels["recall"][3]) == pytest.approx((253 / 637, 253 / 467))


def test_a_level_that_never_occurs_is_left_out_of_macro_mae():
    measures = measure([1, 1, 5], [1, 2, 3], FIVE)
    assert measures.macro_mae == pytest.approx((0.5 + 2) / 2)
    assert measures.by_level()["recall"].isna().tolist() == [False, True, True, True, False]


@given(pairs)
def test_measures_match_their_definitions(ratings):
    true, predicted = ratings
    found, errors = measure(true, predicted, FIVE), predicted - true
    assert (found.mae, found.bias) == pytest.approx((abs(errors).mean(), errors.mean()))
    assert (found.exact, found.within_one) == pytest.approx(((errors == 0).mean(), (abs(errors) <= 1).mean()))
    assert found.macro_mae == pytest.approx(macro_mae(true, predicted))
    assert found.guessing("mae")[1] == pytest.approx(min(abs(true - level).mean() for level in range(1, 6)))
    assert found.confusion().loc["Total", "Total"] == len(true)


@given(pairs)
def test_kendall_distance_matches_counting_the_pairs(ratings):
    signs = [np.sign(first - second) for first, second in itertools.combinations(ratings.T, 2)]
    penalties = [0.5 if guess == 0 else float(guess != truth) for truth, guess in signs if truth]
    assert kendall_distance(*ratings) == pytest.approx(np.mean(penalties) if penalties else np.nan, nan_ok=True)


def test_ranking_errors_drop_products_with_too_few_reviews():
    errors = ranking_errors(list("aabbc"), [5, 5, 3, 3, 1], [4, 4, 3, 3, 5])
    assert errors["products"].tolist() == [3, 2, 0, 0, 0, 0]
    assert errors["kendall_distance"][:2].tolist() == pytest.approx([2 / 3, 0])


def test_calibration_error_weighs_each_bin_by_its_reviews():
    assert calibration_error([0.75] * 4, [1, 1, 1, 0]) == 0
    assert calibration_error([1.0, 0.95, 0.25, 0.25], [1, 0, 1, 1]) == pytest.approx((0.95 + 1.5) / 4)


def test_errors_are_in_stars_on_a_half_star_scale():
    measures = measure([1, 1, 1], [1.5, 2, 2.5], Scale.between(0.5, 5, 0.5))
    assert (measures.mae, measures.within_one) == pytest.approx((1, 2 / 3))


def test_the_verdict_admits_a_useless_model():
    assert "no better than always guessing 5" in measure([5] * 9 + [1], [5] * 10, FIVE).verdict()
    assert "far better" in measure(*ratings_of(np.eye(5, dtype=int)), FIVE).verdict()


def test_a_table_is_measured_where_it_has_both_stars_and_a_prediction():
    predicted = [5, 4, np.nan, 2, 4]
    table = pd.DataFrame({"rating": [5, np.nan, 3, 1, 5], "predicted_stars": predicted, "expected_stars": predicted})
    table = table.assign(confidence=0.5, product="a")
    assert measure_table(table, FIVE).reviews == 3
    assert confusion_rows(table, FIVE, (4, 3)).tolist() == [4]
    with pytest.raises(StarTrackError, match="no rated reviews"):
        measure_table(table, FIVE, [False] * 5)


def test_measures_survive_strict_json():
    measures = measure([1, 2, 2], [1, 2, 3], Scale.named(["bad", "fair", "good"]), products=list("aab"))
    again = Measures.from_json(json.loads(json.dumps(measures.to_json(), allow_nan=False)))
    pd.testing.assert_frame_equal(again.summary(), measures.summary())
    pd.testing.assert_frame_equal(again.ranking, measures.ranking)
