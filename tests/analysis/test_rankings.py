import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from startrack_core.analysis.rankings import rank_products, rank_sums
from startrack_core.analysis.sums import add_sums, product_sums
from startrack_core.errors import StarTrackError
from tests.analysis.simulated import FIVE, pretend_rater, rated, simulate

NAN = np.nan


def test_columns_and_the_plain_mean_of_known_else_expected_stars():
    table = rated(a=[5, NAN, NAN, 1]).assign(expected_stars=[1, 4.5, NAN, 3], known_stars=[5, NAN, 2, 1])
    ranking = rank_products(table)
    assert list(ranking)[:8] == ["rank", "product", "reviews", "rated", "mean_stars", "score", "low", "high"]
    assert ranking.loc[0, ["reviews", "rated", "predicted", "corrected"]].tolist() == [4, 3, 1, 1]
    assert ranking.loc[0, "mean_stars"] == (5 + 4.5 + 2 + 1) / 4


def test_one_five_star_review_does_not_top_the_list():
    ranking = rank_products(rated(good=[5, 4] * 30, fair=[3] * 60, bad=[1] * 60, lucky=[5])).set_index("product")
    assert ranking.index[0] == "good"
    assert ranking["mean_stars"].idxmax() == "lucky"
    assert (ranking["high"] - ranking["low"]).idxmax() == "lucky"


def test_the_distribution_sums_probabilities():
    probabilities = {f"probability_{level}": [share] * 2 for level, share in enumerate([0, 0, 0.2, 0.2, 0.6], 1)}
    ranking = rank_products(rated(a=[1, NAN]).assign(expected_stars=4.4, **probabilities))
    assert ranking.filter(like="share_").iloc[0].tolist() == pytest.approx([0.5, 0, 0.1, 0.1, 0.3])


@pytest.mark.parametrize(("reviews", "hidden"), [(3, 0), (20, 0), (20, 0.7), (20, 1), (200, 1)])
def test_intervals_hold_the_truth_95_times_in_100(reviews, hidden):
    table, truth = simulate(1000, reviews, hidden)
    ranking = rank_products(table, pretend_rater(), period=None).set_index("product")
    assert 0.92 <= truth[ranking.index].between(ranking["low"], ranking["high"]).mean() <= 0.98


def test_the_score_undoes_the_compression_that_the_plain_mean_keeps():
    table, truth = simulate(300, 300, hidden=1, lean=0.02)
    ranking = rank_products(table, pretend_rater(lean=0.02)).set_index("product").loc[truth.index]
    assert np.polyfit(truth, ranking["mean_stars"], 1)[0] == pytest.approx(0.7, abs=0.03)
    assert np.polyfit(truth, ranking["score"], 1)[0] == pytest.approx(0.97, abs=0.05)  # a little shrinkage


def test_rated_reviews_reveal_a_bias_that_training_did_not_have():
    table, truth = simulate(200, 60, hidden=0.7)
    table["expected_stars"] -= 0.3
    assert rank_products(table, pretend_rater())["score"].mean() == pytest.approx(truth.mean(), abs=0.04)


def test_too_close_to_call():
    ranking = rank_products(rated(a=[5, 4] * 50 + [5], b=[5, 4] * 50, c=[3, 2] * 50))
    assert ranking["too_close_to_call"].tolist() == [True, False, False]
    assert ranking["could_be_first"].tolist() == [True, True, False]


def test_rank_change_is_since_one_period_before_the_latest_review():
    old = rated(a=[4] * 20, b=[3] * 20).assign(date=pd.Timestamp("2025-01-15"))
    new = rated(b=[5] * 80, c=[1] * 20).assign(date=pd.Timestamp("2025-06-30"))
    table = pd.concat([old, new])
    ranking = rank_products(table)
    assert ranking["product"].tolist() == ["b", "a", "c"]
    assert ranking["rank_change"].tolist() == [1, -1, pd.NA]
    assert rank_products(table, period="year")["rank_change"].isna().all()
    assert "rank_change" not in rank_products(table.assign(date=pd.NaT))


def test_roll_up_keeps_blanks_and_survives_a_clashing_name():
    table = rated(a=[5, 5], b=[4], c=[1]).assign(score=["Acme", "Acme", "Acme", ""])
    ranking = rank_products(table, by="score")
    assert ranking[["score (group)", "reviews"]].to_numpy().tolist() == [["Acme", 3], ["(blank)", 1]]
    with pytest.raises(StarTrackError, match="no column 'brand'"):
        rank_products(table, by="brand")


def test_without_a_model_products_with_no_stars_come_last_unranked():
    ranking = rank_products(rated(a=[NAN, NAN], b=[2, NAN]))
    assert ranking["product"].tolist() == ["b", "a"]
    assert ranking["rank"].tolist() == [1, pd.NA]


def test_without_any_stars_the_ranking_is_by_tone_and_says_so():
    texts = ["A dirty room and rude staff."] * 3 + ["A beautiful room and friendly staff."] * 3
    ranking = rank_products(pd.DataFrame({"product": list("aaabbb"), "text": texts}))
    assert ranking["product"].tolist() == ["b", "a"]
    assert "mean_stars" not in ranking
    assert ranking["mean_tone"].iloc[0] > 0 > ranking["mean_tone"].iloc[1]


def test_filters_and_the_least_number_of_reviews():
    table = rated(a=[5, 1, 1], b=[4])
    assert rank_products(table, rows=np.array([0, 3]))["mean_stars"].tolist() == [5, 4]
    assert rank_products(table, min_reviews=2)[["rank", "product"]].to_numpy().tolist() == [[1, "a"]]
    assert rank_products(table, rows=np.zeros(4, dtype=bool)).empty


STARS = st.sampled_from([NAN, 1.0, 2.0, 3.0, 4.0, 5.0])
REVIEWS = st.lists(st.tuples(st.sampled_from("abcd"), STARS, st.floats(1, 5) | st.just(NAN)), min_size=1, max_size=60)


@given(REVIEWS, st.integers(1, 20))
def test_any_table_ranks_sanely_and_the_same_in_batches(reviews, size):
    table = pd.DataFrame(reviews, columns=["product", "rating", "expected_stars"])
    whole = rank_products(table, scale=FIVE)
    batches = [product_sums(table[start : start + size], FIVE) for start in range(0, len(table), size)]
    pd.testing.assert_frame_equal(rank_sums(add_sums(batches), FIVE), whole, atol=1e-6)
    assert whole["reviews"].sum() == len(table)
    scored = whole[whole["rated"] + whole["predicted"] > 0]
    assert scored.eval("1 <= low <= score <= high <= 5 and low < high").all()
    assert scored["score"].is_monotonic_decreasing
