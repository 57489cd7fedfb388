import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

from benchmarks.common import load_split
from startrack_core.analysis.measures import macro_mae
from startrack_core.errors import StarTrackError
from startrack_core.learning.pros_cons import FEWEST_PHRASES, best_by_f_score
from startrack_core.learning.rater import StarRater

PRAISE = ["The picture is great.", "The colours are beautiful.", "The price is excellent.", "The sound is perfect."]
BLAME = ["The stand is flimsy.", "The support is terrible.", "The menu is awful.", "The cable is useless."]


def made_up_reviews(count):
    """Each star above the first turns one complaint into praise."""
    random = np.random.default_rng(0)
    stars = 1 + np.arange(count) % 5
    return pd.DataFrame(
        {
            "title": [f"Order {number}" for number in range(count)],
            "pros": [" ".join(random.permutation(PRAISE)[: star - 1]) for star in stars],
            "cons": [" ".join(random.permutation(BLAME)[: 5 - star]) for star in stars],
            "rating": stars,
        }
    )


@pytest.fixture(scope="module")
def rater():
    reviews = made_up_reviews(150)
    return StarRater("pros-cons").fit(reviews, reviews["rating"])


def test_it_learns_from_the_balance_of_pros_and_cons(rater):
    unseen = made_up_reviews(200).tail(50)
    assert macro_mae(unseen["rating"], rater.predict(unseen)) < 0.2


def test_a_file_without_pros_and_cons_is_refused_with_the_reason():
    reviews = made_up_reviews(50).drop(columns="cons")
    with pytest.raises(StarTrackError, match="these have no cons"):
        StarRater("pros-cons").fit(reviews, reviews["rating"])


def test_a_review_with_neither_field_is_not_taken_for_one_without_complaints(rater):
    assert rater.expected_stars(["Bought in May."])[0] == pytest.approx(3, abs=0.5)


@pytest.mark.parametrize("title", ["Order 2", "Never seen"])
def test_contributions_add_up_and_point_at_their_words(rater, title):
    review = made_up_reviews(150).iloc[[2]].assign(title=title)
    explanation = rater.explain(review)
    rows = explanation.contributions
    assert explanation.rating["trained_on"] == (title == "Order 2")
    assert rows["contribution"].sum() + explanation.intercept == pytest.approx(explanation.margin, abs=1e-4)
    placed = rows[rows["start"] >= 0]
    assert set(placed["field"]) == {"pros", "cons"}
    assert all(review[row.field].item()[row.start : row.end] == row.name for row in placed.itertuples())


def test_a_saved_model_rates_the_same(rater, tmp_path):
    rater.save(tmp_path / "model")
    reviews = made_up_reviews(160)
    pd.testing.assert_frame_equal(StarRater.load(tmp_path / "model").rate(reviews), rater.rate(reviews))


def test_reviews_without_any_opinion_phrase_are_rated_by_their_word_counts():
    stars = 1 + np.arange(60) % 2
    reviews = pd.DataFrame({"pros": [f"{n} " * 4 * star for n, star in enumerate(stars)], "cons": "0"})
    rater = StarRater("pros-cons").fit(reviews, stars)
    assert rater.predict(reviews).tolist() == stars.tolist()
    assert rater.rate(reviews.head(0)).empty
    assert rater.explain(reviews.head(1)).contributions["name"].str.startswith("words in").all()
    assert not rater.penetration()["features"].any()


def test_the_f_score_keeps_the_columns_that_tell_the_levels_apart():
    levels = np.arange(200) % 2
    values = np.random.default_rng(0).random((200, 4 * FEWEST_PHRASES))
    values[:, -FEWEST_PHRASES:] += levels[:, None]
    values[:, 0] = 1
    assert best_by_f_score(csr_array(values), levels, 0.1).tolist() == [*range(3 * FEWEST_PHRASES, 4 * FEWEST_PHRASES)]


def test_on_real_reviews_it_is_far_better_than_guessing(data_folder):
    train, test = load_split(data_folder, "employers")
    predicted = StarRater("pros-cons").fit(train, train["rating"]).predict(test)
    assert macro_mae(test["rating"], predicted) < 0.75 * macro_mae(test["rating"], np.full(len(test), 3))
