"""From a group's sums to its estimated stars, its score and its 95% interval."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from startrack_core.analysis.model_error import ModelError
from startrack_core.analysis.spread import true_variance
from startrack_core.analysis.stars import Floats, numbers
from startrack_core.reviews.scale import Scale

Z_95 = 1.96

_TYPICAL_SPREAD = 0.1
"""Between products, as a share of the scale's range."""
_TYPICAL_DISAGREEMENT = 0.35
"""The variance of one product's stars, as a share of the most that its mean allows."""
_BORROWED_REVIEWS = 20
"""A group's own variance is blended with this many reviews' worth of the variance of all groups."""
_LEAST_PULL = 4
"""A score always holds at least this many reviews' worth of the average product."""


@dataclass(frozen=True)
class Estimates:
    """For each group with stars: their mean with the model's biases undone, and what makes it uncertain."""

    scale: Scale
    count: Floats
    stars: Floats
    squares: Floats
    model_variance: Floats
    shared_variance: Floats

    def review_variance(self, around: Floats) -> Floats:
        """How much each group's reviewers disagree. Near the ends of the scale there is less room to."""
        room = _room(around, self.scale)
        borrowed = _BORROWED_REVIEWS * float(room.mean())
        usual = (self.squares.sum() + borrowed * _TYPICAL_DISAGREEMENT) / ((self.count - 1) @ room + borrowed)
        return (self.squares + _BORROWED_REVIEWS * usual * room) / (self.count - 1 + _BORROWED_REVIEWS)

    def steadied(self) -> Floats:
        """The stars, pulled in enough that two five-star reviews don't pass for unanimity."""
        average = np.average(self.stars, weights=self.count)
        return (self.count * self.stars + _LEAST_PULL * average) / (self.count + _LEAST_PULL)

    def variance(self) -> Floats:
        return self.review_variance(self.steadied()) / self.count + self.model_variance + self.shared_variance


def estimate(sums: pd.DataFrame, scale: Scale, error: ModelError) -> Estimates:
    """Every row of `sums` must have at least one rated or predicted review."""
    rated, predicted = numbers(sums, "rated"), numbers(sums, "predicted")
    count = rated + predicted
    lean, lean_variance, shared_variance = error.leans(sums)
    mean_expected = numbers(sums, "predicted_sum") / np.maximum(predicted, 1)
    restored = error.restore(mean_expected) - lean
    stars = (numbers(sums, "rated_sum") + predicted * restored) / count

    predicted_squares = (numbers(sums, "predicted_squares") - predicted * mean_expected**2) / error.slope**2
    squares = numbers(sums, "rated_squares") + predicted_squares + predicted * restored**2 - count * stars**2
    reliance = (predicted / count) ** 2
    stretch_variance = error.slope_doubt * (restored - error.mean_stars) ** 2 * lean_variance / error.lean
    return Estimates(
        scale,
        count,
        stars,
        np.maximum(squares, 0),
        reliance * (lean_variance + stretch_variance),
        reliance * shared_variance,
    )


def scores(estimates: Estimates) -> pd.DataFrame:
    """Shrink each group towards the average one (empirical Bayes): `score`, `low`, `high` and `standard_error`."""
    scale, count, stars = estimates.scale, estimates.count, estimates.stars
    width = scale.high - scale.low
    # One variance for all here: a product's own is lowest exactly when its mean is luckily high.
    review_variance = np.average(estimates.review_variance(estimates.steadied()), weights=count)
    noise = review_variance / count + estimates.model_variance
    spread = true_variance(stars, noise, _TYPICAL_SPREAD * width)
    weights = 1 / (spread + noise)
    average = np.average(stars, weights=weights)

    pull = np.maximum(noise * weights, _LEAST_PULL / (count + _LEAST_PULL))
    score = np.clip(stars + pull * (average - stars), scale.low, scale.high)
    own_noise = estimates.review_variance(score) / count + estimates.model_variance
    # The error of a weighted mean of the product and the average product, which is itself estimated.
    influence = weights / weights.sum()
    variance = (1 - pull) ** 2 * own_noise + pull**2 * spread * (1 - influence)
    variance += pull * (2 - pull) * influence * own_noise + estimates.shared_variance
    low, high = _interval(score, variance, scale)
    return pd.DataFrame({"score": score, "low": low, "high": high, "standard_error": np.sqrt(variance)})


def _room(mean: Floats, scale: Scale) -> Floats:
    """The greatest variance that ratings with this mean can have."""
    width = scale.high - scale.low
    return np.maximum((mean - scale.low) * (scale.high - mean), 0.04 * width**2)


def _interval(mean: Floats, variance: Floats, scale: Scale) -> tuple[Floats, Floats]:
    """From a beta distribution, so that it stays on the scale and reaches further on the side with more room."""
    width = scale.high - scale.low
    share = np.clip((mean - scale.low) / width, 1e-4, 1 - 1e-4)
    strength = np.maximum(share * (1 - share) * width**2 / variance - 1, 0)
    # Half a review at each end keeps a product at the very top from an interval of no width.
    shape = share * strength + 0.5, (1 - share) * strength + 0.5
    low, high = (scale.low + width * betaincinv(*shape, tail) for tail in (0.025, 0.975))
    return np.minimum(low, mean), np.maximum(high, mean)
