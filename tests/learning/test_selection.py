import numpy as np

from startrack_core.learning.selection import best_share, penetration, ranked_features

# Reviews of three levels that hold each feature; the last row counts all reviews.
HOLDERS = np.array([[40, 0, 0], [20, 9, 0], [0, 30, 0], [0, 0, 30], [0, 0, 3], [0, 1, 0], [100, 100, 100]])


def test_levels_take_turns_and_a_feature_of_one_review_is_no_candidate():
    assert ranked_features(HOLDERS).tolist() == [0, 2, 3, 1, 4]


def test_at_least_500_features_are_kept():
    assert [len(best_share(np.arange(size), 0.02)) for size in (100, 10_000, 100_000)] == [100, 500, 2000]


def test_a_feature_counts_for_each_lexicon_that_produces_it():
    table = penetration(HOLDERS, np.array([1, 3, 0, 0, 0, 4]), np.array([-4.0, 1, 1, 2, 2, 9]), [])
    assert table[table["reduction"] == 0.02][["share", "weight_share"]].to_numpy().tolist() == [
        [0.4, 0.5],
        [0.2, 0.1],
        [0, 0],
    ]
