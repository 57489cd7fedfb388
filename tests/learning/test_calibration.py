import numpy as np
from scipy.special import softmax

from startrack_core.learning.calibration import Calibrator
from startrack_core.learning.folds import FINAL, N_FOLDS


def drawn(count):
    random = np.random.default_rng(0)
    scores = random.normal(size=(count, 2))
    truth = softmax(np.outer(scores[:, 0], [-2, -1, 0, 1, 2]) + np.array([-1, 0, 0.5, 1, 1]), axis=1)
    return scores, (truth.cumsum(axis=1) < random.random((count, 1))).sum(axis=1), np.arange(count) % N_FOLDS, truth


def test_it_recovers_the_true_probabilities():
    scores, levels, fold, truth = drawn(5000)
    found = Calibrator.fit(scores, levels, fold, 5, np.ones(2)).probabilities(scores, np.full(len(fold), FINAL))
    assert np.abs(found - truth).mean() < 0.015


def test_a_folds_own_ratings_do_not_reach_its_probabilities():
    scores, levels, fold, _ = drawn(200)
    one, other = (
        Calibrator.fit(scores, ratings, fold, 5, np.ones(2)).probabilities(scores, fold)
        for ratings in (levels, np.where(fold == 0, 4 - levels, levels))
    )
    assert np.abs(one - other)[fold == 0].mean() < 0.002 < 0.01 < np.abs(one - other)[fold == 1].mean()
