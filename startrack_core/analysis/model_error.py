"""How the model's expected stars go wrong when they are averaged over a product.

They are too timid (good products come out too low and bad ones too high), and the errors within one
product lean the same way, so that more reviews don't average them out. Both are measured on the
model's out-of-fold predictions for its training reviews.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from startrack_core.analysis.spread import true_variance
from startrack_core.analysis.stars import Floats, numbers
from startrack_core.analysis.sums import coded_sums
from startrack_core.reviews.scale import Scale

if TYPE_CHECKING:
    from startrack_core.learning.rater import StarRater

_FEWEST_PAIRS = 10
_LEAST_SLOPE = 0.2
# What is assumed where training says little. The first two are shares of the scale's range.
_TYPICAL_LEAN = 0.02
_TYPICAL_PRODUCT_SPREAD = 0.1
_TYPICAL_RECOVERY = 0.4
_SLOPE_DOUBT = 0.1


@dataclass(frozen=True)
class ModelError:
    """A product's mean expected stars = `mean_expected` + `slope` x (its true mean - `mean_stars`) + its lean.

    The variances are of restored stars: `lean` between products, `noise` between one product's reviews,
    and `bias` of an error that all products share. `slope_doubt` is the relative variance of the slope.
    """

    mean_stars: float
    mean_expected: float
    slope: float
    slope_doubt: float
    lean: float
    noise: float
    bias: float

    def restore(self, expected: Floats) -> Floats:
        """Stretch expected stars back to the customers' range. Only means of the result make sense."""
        return self.mean_stars + (expected - self.mean_expected) / self.slope

    def restored_sum(self, total: Floats, count: Floats) -> Floats:
        return count * self.restore(total / np.maximum(count, 1))

    def leans(self, sums: pd.DataFrame) -> tuple[Floats, Floats, float]:
        """How far each group's restored stars run high, going by its rated reviews.

        Also gives the variance left in each lean, and in the part that all groups share.
        """
        pairs = numbers(sums, "paired")
        excess = self.restored_sum(numbers(sums, "paired_expected_sum"), pairs) - numbers(sums, "paired_sum")
        # However many reviews a group has, it says only so much about the others.
        weights = 1 / (self.noise + pairs * self.lean)
        shared_variance = 1 / (1 / self.bias + weights @ pairs)
        shared = shared_variance * (weights @ excess)
        own = self.lean * weights * (excess - pairs * shared)
        return shared + own, self.lean * self.noise * weights, float(shared_variance)


def model_error(rater: "StarRater | None", scale: Scale, sums: pd.DataFrame) -> ModelError:
    """Measure the error on the rater's training reviews or, given no rater, on the rated reviews behind `sums`."""
    if rater is not None and len(held_out := rater.held_out_) >= _FEWEST_PAIRS:
        pairs = pd.DataFrame(
            {name: rater.scale_.convert(held_out[name], to=scale) for name in ("rating", "expected_stars")}
        )
        codes, groups = pd.factorize(held_out["group"], use_na_sentinel=False)
        sums = coded_sums(pairs, scale, codes, len(groups), None)
    return _measure(sums[sums["paired"] > 0], scale.high - scale.low)


def _measure(sums: pd.DataFrame, width: float) -> ModelError:
    count = numbers(sums, "paired")
    total = count.sum()
    unknown_lean = (2 * _TYPICAL_LEAN * width) ** 2
    unmeasured = ModelError(0, 0, slope=1, slope_doubt=0, lean=unknown_lean, noise=(width / 5) ** 2, bias=unknown_lean)
    if total < _FEWEST_PAIRS:
        return unmeasured
    means = sums[["paired_sum", "paired_expected_sum"]].to_numpy() / count[:, None]
    centre = count @ means / total
    cross = sums["paired_products"].sum()
    raw = np.array([[sums["paired_squares"].sum(), cross], [cross, sums["paired_expected_squares"].sum()]])
    overall = raw / total - np.outer(centre, centre)
    if overall[0, 0] < 1e-6 * width**2:
        return unmeasured
    # The overall covariance stands in for the one within products when each has a single review.
    within = (raw - (means.T * count) @ means + overall) / (total - len(count) + 1)
    review_slope = within[0, 1] / within[0, 0]
    scatter = max(within[1, 1] - review_slope * within[0, 1], 1e-6 * width**2)

    stars, expected = (means - centre).T
    spread = true_variance(stars, within[0, 0] / count, _TYPICAL_PRODUCT_SPREAD * width)
    quality = stars * spread / (spread + within[0, 0] / count)
    unexplained = expected - review_slope * stars

    # Texts say more about a product than about one reviewer's stars, so a product's slope is the steeper one.
    usual_gain = _TYPICAL_RECOVERY * review_slope * (1 - review_slope)
    lean = true_variance(unexplained - usual_gain * quality, scatter / count, _TYPICAL_LEAN * width)
    weights = 1 / (scatter / count + lean)
    precision = weights @ quality**2 + _SLOPE_DOUBT**-2
    gain = (weights @ (quality * unexplained) + usual_gain * _SLOPE_DOUBT**-2) / precision
    lean = true_variance(unexplained - gain * quality, scatter / count, _TYPICAL_LEAN * width)

    slope = float(np.clip(review_slope + gain, _LEAST_SLOPE, 1))
    noise = max(within[1, 1] / slope**2 - 2 * within[0, 1] / slope + within[0, 0], 1e-6 * width**2)
    lean /= slope**2
    slope_doubt = (1 / precision + scatter / (total * within[0, 0])) / slope**2
    return ModelError(centre[0], centre[1], slope, slope_doubt, lean, noise, noise / total + lean / 4)
