"""What the shape of a product's star distribution says about its true mean.

Of two products with the same mean from a few reviews, the one with many fives and one disaster is likelier to
be good than the one with only fours. An ordered probit model, in which quality shifts every review, weighs that.
"""

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from startrack_core.analysis.stars import Floats, numbers
from startrack_core.reviews.scale import Scale

_QUALITIES = np.linspace(-6, 6, 121)
_FEW_REVIEWS = 40
"""With more than this, a product's own mean is the better guide, and the correction fades."""


def shape_correction(sums: pd.DataFrame, scale: Scale) -> Floats:
    """Stars to add to each group's mean. Customers' stars alone get none, so such a score can be checked by hand."""
    predicted = numbers(sums, "predicted")
    count = numbers(sums, "rated") + predicted
    shares = sums.filter(regex=r"^level_").to_numpy() / count[:, None]
    whole = np.isclose(shares.sum(axis=1), 1, atol=1e-3)  # a table may have expected stars but no probabilities
    if not predicted[whole].any():
        return np.zeros(len(sums))
    usual = np.average(shares, axis=0, weights=count * whole) + 1e-4
    usual /= usual.sum()
    cuts = np.r_[-np.inf, ndtri(usual.cumsum()[:-1]), np.inf]
    normal_scores = -np.diff(np.exp(-(cuts**2) / 2)) / usual
    fitted = np.diff(ndtr(cuts - _QUALITIES[:, None]), axis=1)
    gap = np.interp(shares @ normal_scores, fitted @ normal_scores, fitted @ scale.levels) - shares @ scale.levels
    gap -= np.average(gap, weights=count * whole)
    return whole * gap * np.minimum(2 * predicted / count, 1) * np.minimum(_FEW_REVIEWS / count, 1)
