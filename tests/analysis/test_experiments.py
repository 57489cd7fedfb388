import numpy as np
import pandas as pd
import pytest

from startrack_core import StarRater, read_reviews
from startrack_core.analysis import experiments
from startrack_core.analysis.experiments import REDUCTION_LEVELS, run_experiment
from startrack_core.analysis.measures import Measures
from startrack_core.errors import StarTrackError
from startrack_core.layout import SAMPLE_FOLDER
from startrack_core.reviews.scale import Scale

FIVE = Scale.between(1, 5)


@pytest.fixture(scope="module")
def sample():
    return read_reviews(SAMPLE_FOLDER / "hotels-rated.xlsx")


@pytest.fixture(scope="module")
def reviews(sample):
    table = sample.table
    return table[table["status"] == "rated"].sample(400, random_state=0).reset_index(drop=True)


@pytest.fixture
def fits(monkeypatch):
    """The reviews and the result of each training."""
    seen, fit = [], StarRater.fit

    def recorded(rater, reviews, *arguments):
        seen.append((reviews, fit(rater, reviews, *arguments)))
        return rater

    monkeypatch.setattr(StarRater, "fit", recorded)
    return seen


def test_methods_are_compared_on_the_same_folds(reviews, fits):
    shares = []
    table = run_experiment(
        "methods", reviews, None, FIVE, lambda _, done: shares.append(done), methods=["standard", "svr", "pros-cons"]
    )
    assert set(table["method"]) == {"standard", "svr"}
    assert table["macro_mae"].is_monotonic_increasing
    assert fits[0][1].held_out_["fold"].tolist() == fits[1][1].held_out_["fold"].tolist()
    assert "left out" in table.attrs["notes"][0]
    assert shares == sorted(shares) and 0 <= shares[0] < shares[-1] <= 1


def test_the_learning_curve_falls_and_every_point_is_tested_on_the_same_reviews(reviews):
    table = run_experiment("learning-curve", reviews.head(200), None, FIVE)
    assert table["training_reviews"].is_monotonic_increasing
    assert table["reviews"].nunique() == 1
    assert table["mae"].iloc[-1] < table["mae"].iloc[0]


def test_each_reduction_level_is_tried(reviews, fits):
    table = run_experiment("reduction", reviews, None, FIVE)
    assert [rater.reduction for _, rater in fits] == table["reduction"].tolist() == list(REDUCTION_LEVELS)
    assert table["macro_mae"].nunique() > 1


def test_every_product_is_left_out_of_exactly_one_training(reviews, fits):
    table = run_experiment("unseen-products", reviews, None, FIVE)
    left_out = [name for trained, _ in fits for name in set(reviews["product"]) - set(trained["product"])]
    assert sorted(left_out) == sorted(set(reviews["product"]))
    assert Measures.from_json(table.attrs["measures"]).reviews == table["reviews"][0]


def test_the_latest_period_is_rated_by_a_model_of_older_reviews(reviews, fits):
    table = run_experiment("latest-period", reviews, None, FIVE)
    ((trained, _),) = fits
    assert table["reviews"][0] == (reviews["date"] > trained["date"].max()).sum() == pytest.approx(80, abs=4)


def test_a_second_file_counts_only_what_the_model_never_saw(reviews, sample):
    rater = StarRater().fit(reviews, reviews["rating"])
    table = run_experiment("second-file", reviews, rater, FIVE, second=sample)
    assert table["reviews"][0] <= (sample.table["status"] == "rated").sum() - len(reviews)
    assert any("were trained on" in note for note in table.attrs["notes"])


def test_a_large_project_is_sampled_and_says_so(reviews, monkeypatch):
    monkeypatch.setattr(experiments, "MOST_REVIEWS", 100)
    table = run_experiment("methods", reviews, None, FIVE)
    assert table["reviews"][0] == 100
    assert "100 of the 400" in table.attrs["notes"][-1]


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("methods", {"rating": np.nan}, "rated reviews with text"),
        ("unseen-products", {"product": "One"}, "two products"),
        ("latest-period", {"date": pd.NaT}, "with dates"),
        ("second-file", {}, "no model"),
    ],
)
def test_a_check_that_cannot_run_says_why(reviews, name, change, cause):
    with pytest.raises(StarTrackError, match=cause):
        run_experiment(name, reviews.assign(**change), None, FIVE)
