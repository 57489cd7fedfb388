"""Joining several raters' opinions of the same review, with so few parameters that a small sample can set them."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from startrack_core.language.compiled import Array
from startrack_core.learning.folds import N_FOLDS

_WEIGHT_SPREAD = 0.2
_SHIFT_SPREAD = 0.5


def fit_pools(evidence: Array, levels: Array, fold: Array, log_shares: Array, usual: Array) -> Array:
    """A log-linear pool without each fold, and last with all: a weight for each rater, then each level's intercept.

    `evidence` is review x level x rater, in log-likelihoods. The weights stray from the `usual` ones,
    and the intercepts from the levels' `log_shares`, only as far as the reviews demand.
    """
    expected = np.r_[usual, log_shares]
    spreads = np.r_[np.full(len(usual), _WEIGHT_SPREAD), np.full(len(log_shares), _SHIFT_SPREAD)]

    def loss(pool: Array, own: Array, truth: Array) -> tuple[float, Array]:
        log_probabilities = log_softmax(pooled(own, pool), axis=1)
        misses, strayed = np.exp(log_probabilities) - truth, (pool - expected) / spreads
        gradient = np.r_[np.einsum("rl,rlw->w", misses, own), misses.sum(axis=0)] + strayed / spreads
        return strayed @ strayed / 2 - (log_probabilities * truth).sum(), gradient

    truth = np.eye(len(log_shares))[levels]
    parts = [(evidence[fold != out], truth[fold != out]) for out in range(N_FOLDS + 1)]
    return np.array([minimize(loss, expected, part, "L-BFGS-B", jac=True).x for part in parts])


def pooled(evidence: Array, pools: Array) -> Array:
    """The levels' logits, by one pool or by one for each review."""
    n_raters = evidence.shape[2]
    return np.asarray((evidence * pools[..., None, :n_raters]).sum(axis=2) + pools[..., n_raters:])
