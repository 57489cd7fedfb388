"""From a method's scores to the probabilities of the levels."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import block_diag, cho_factor, cho_solve
from threadpoolctl import threadpool_limits

from startrack_core.language.compiled import Array
from startrack_core.learning.folds import FINAL, N_FOLDS

_MOST_REVIEWS = 20_000  # a few hundred coefficients learn nothing from more
_CURVATURE_REVIEWS = 2_500
_BEND = 0.5  # how far a score's effect may stray from a straight line over the levels
_BEND_REACH = 0.5
_INTERCEPT_SPREAD = 4.0


@dataclass(frozen=True)
class Calibrator:
    """Multinomial logistic regression whose prior expects each score to act evenly along the scale.

    With few reviews it is therefore an ordinal model, and with many it is free to treat each level apart.
    """

    coefficients: Array  # fold x level x (scores, then 1); each fold's were fitted without its reviews

    @classmethod
    def fit(cls, scores: Array, levels: Array, fold: Array, n_levels: int, spreads: Array) -> "Calibrator":
        """`scores` are out of fold. `spreads` says how much one standard deviation of each is expected to matter."""
        rows = np.random.default_rng(0).permutation(len(levels))[:_MOST_REVIEWS]
        scores, levels, fold = scores[rows].astype(float), levels[rows], fold[rows]
        centre, unit = scores.mean(axis=0), scores.std(axis=0)
        used = np.flatnonzero(unit > 1e-6)
        inputs = np.column_stack([(scores - centre)[:, used] / unit[used], np.ones(len(rows))])
        truth, precision = np.eye(n_levels)[levels], _prior_precision(n_levels, spreads[used])
        with threadpool_limits(1, "blas"):  # its rounding would vary with the number of cores
            whole = _newton(inputs, truth, precision, np.zeros((inputs.shape[1], n_levels)))
            parts = [_newton(inputs[fold != out], truth[fold != out], precision, whole) for out in range(N_FOLDS)]
        standard = np.stack([*parts, whole]).swapaxes(1, 2)
        coefficients = np.zeros((N_FOLDS + 1, n_levels, scores.shape[1] + 1))
        coefficients[:, :, used] = standard[:, :, :-1] / unit[used]
        coefficients[:, :, -1] = standard[:, :, -1] - coefficients[:, :, :-1] @ centre
        return cls(coefficients)

    @classmethod
    def passing_on(cls, n_levels: int) -> "Calibrator":
        """For scores that are the levels' logits already."""
        return cls(np.tile(np.eye(n_levels, n_levels + 1), (N_FOLDS + 1, 1, 1)))

    def probabilities(self, scores: Array, fold: Array) -> Array:
        return _softmax(self.logits(scores, fold))

    def logits(self, scores: Array, fold: Array) -> Array:
        logits = np.empty((len(scores), self.coefficients.shape[1]))
        for model in np.unique(fold):
            rows, coefficients = fold == model, self.coefficients[model]
            # Not BLAS, whose rounding depends on how many rows come together.
            logits[rows] = (
                np.einsum("rs,ls->rl", scores[rows].astype(float), coefficients[:, :-1]) + coefficients[:, -1]
            )
        return logits

    def mean_margin(self, fold: int = FINAL) -> tuple[Array, float]:
        """The weights of the scores, and the intercept, in the mean log-odds of each level over the one below."""
        mean = np.diff(self.coefficients[fold], axis=0).mean(axis=0)
        return mean[:-1], float(mean[-1])


def _softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True, initial=-np.inf))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def _prior_precision(n_levels: int, spreads: Array) -> Array:
    place = np.linspace(-1, 1, n_levels)
    smooth = np.exp(-0.5 * (np.subtract.outer(place, place) / _BEND_REACH) ** 2) + 0.05 * np.eye(n_levels)
    shape = np.linalg.inv(np.outer(place, place) + _BEND**2 * smooth)
    return np.asarray(block_diag(*(shape / spread**2 for spread in spreads), np.eye(n_levels) / _INTERCEPT_SPREAD**2))


def _newton(inputs: Array, truth: Array, precision: Array, weights: Array) -> Array:
    """The most probable weights (inputs x levels). The curvature is estimated afresh only while steps are large."""

    def loss(weights: Array) -> tuple[float, Array]:
        probabilities = _softmax(inputs @ weights)
        fit = -np.log((probabilities * truth).sum(axis=1) + 1e-300).sum()
        return fit + weights.ravel() @ precision @ weights.ravel() / 2, probabilities

    (current, probabilities), gain = loss(weights), np.inf
    for _ in range(50):
        if gain > 20:
            curvature = cho_factor(_curvature(inputs, probabilities) + precision)
        gradient = (inputs.T @ (probabilities - truth)).ravel() + precision @ weights.ravel()
        step = cho_solve(curvature, gradient).reshape(weights.shape)
        while (tried := loss(weights - step))[0] > current + 1e-9:
            step /= 2
        weights, gain, (current, probabilities) = weights - step, current - tried[0], tried
        if gain < 0.02:
            break
    return weights


def _curvature(inputs: Array, probabilities: Array) -> Array:
    some, their = inputs[:_CURVATURE_REVIEWS], probabilities[:_CURVATURE_REVIEWS]
    n_levels = their.shape[1]
    crossed = (some[:, :, None] * their[:, None, :]).reshape(len(some), inputs.shape[1] * n_levels)
    curvature = -(crossed.T @ crossed)
    for level in range(n_levels):
        curvature[level::n_levels, level::n_levels] += some.T @ crossed[:, level::n_levels]
    return np.asarray(curvature * len(inputs) / max(len(some), 1))
