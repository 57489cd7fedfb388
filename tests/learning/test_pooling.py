import numpy as np
from scipy.special import softmax

from startrack_core.learning.folds import FINAL, N_FOLDS
from startrack_core.learning.pooling import fit_pools, pooled

TRUE_POOL = np.array([0.9, 0.2, 0.5, 0, -0.5])
USUAL = np.array([0.5, 0.5])


def simulated(count):
    random = np.random.default_rng(0)
    evidence = random.normal(0, 2, (count, 3, 2))
    levels = random.multinomial(1, softmax(pooled(evidence, TRUE_POOL), axis=1)).argmax(axis=1)
    return evidence, levels, np.arange(count) % N_FOLDS


def test_many_reviews_reveal_the_true_weights():
    np.testing.assert_allclose(fit_pools(*simulated(8000), np.zeros(3), USUAL)[FINAL], TRUE_POOL, atol=0.06)


def test_a_few_reviews_leave_the_usual_weights_nearly_as_they_are():
    np.testing.assert_allclose(fit_pools(*simulated(3), np.zeros(3), USUAL)[FINAL, :2], USUAL, atol=0.15)


def test_a_fold_s_pool_never_sees_that_fold_s_ratings():
    evidence, levels, fold = simulated(200)
    altered = np.where(fold == 2, 0, levels)
    before, after = (fit_pools(evidence, each, fold, np.zeros(3), USUAL) for each in (levels, altered))
    assert np.flatnonzero((before == after).all(axis=1)).tolist() == [2]
