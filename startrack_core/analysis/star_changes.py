"""How far each group's stars moved between two periods, and how easily chance could do that."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from startrack_core.analysis.model_error import ModelError
from startrack_core.analysis.scores import Z_95
from startrack_core.analysis.significance import p_values
from startrack_core.analysis.stars import Floats, known_stars, numbers
from startrack_core.analysis.sums import coded_sums
from startrack_core.reviews.scale import Scale

FEWEST_REVIEWS = 5
"""In each period, for a group to be compared at all."""
_AMPLE_REVIEWS = 60

Codes = NDArray[np.intp]


def comparable_stars(
    table: pd.DataFrame, scale: Scale, error: ModelError, products: Codes, rows: Codes
) -> tuple[Floats, Floats]:
    """Each review's stars, with predictions restored to the customers' range so that the two kinds can be mixed.

    Also gives the standard deviation of the error that a prediction shares with its product's other ones.
    """
    lean, variance, shared = error.leans(coded_sums(table, scale, products, products.max(initial=0) + 1, rows))
    known = known_stars(table, rows)
    predicted = np.isnan(known)
    restored = error.restore(numbers(table, "expected_stars", rows)) - lean[products]
    return np.where(predicted, restored, known), predicted * np.sqrt(variance + shared)[products]


def side_totals(codes: Codes, sides: Codes, groups: int, values: Floats | None = None) -> Floats:
    """Sums (or counts) with shape (2, groups): the earlier period, then the later."""
    return np.bincount(sides * groups + codes, values, minlength=2 * groups).reshape(2, groups).astype(float)


def star_changes(stars: Floats, doubt: Floats, codes: Codes, sides: Codes, scale: Scale) -> pd.DataFrame:
    """A row for each group with enough reviews in both periods, indexed by its code.

    The p-value is that of a permutation test, from the exact moments of dealing a group's reviews to the
    two periods at random.
    """
    groups = int(codes.max(initial=0)) + 1
    counts = side_totals(codes, sides, groups)
    centres = np.bincount(codes, stars, groups) / np.maximum(counts.sum(axis=0), 1)
    deviations = stars - centres[codes]
    tested = np.flatnonzero(counts.min(axis=0) >= FEWEST_REVIEWS)
    counts, centres = counts[:, tested], centres[tested]
    first, second, third, doubts = (
        side_totals(codes, sides, groups, values)[:, tested]
        for values in (deviations, deviations**2, deviations**2 * deviations, doubt)
    )
    (before, after), total = counts, counts.sum(axis=0)
    means = centres + first / counts
    change = means[1] - means[0]
    # The model's lean on a product cancels out, unless the share of predicted stars moved.
    model_variance = np.diff(doubts / counts, axis=0)[0] ** 2

    dealt = before * after / (total * (total - 1))
    variance = dealt * second.sum(axis=0) + model_variance * (before * after / total) ** 2
    third_moment = dealt * (before - after) / (total - 2) * third.sum(axis=0)
    margin = Z_95 * np.sqrt(variance) * total / (before * after)
    shown = np.clip(means, scale.low, scale.high)
    return pd.DataFrame(
        {
            "reviews_before": before.astype(int),
            "reviews_after": after.astype(int),
            "before": shown[0],
            "after": shown[1],
            "change": shown[1] - shown[0],
            "low": np.minimum(change - margin, shown[1] - shown[0]),
            "high": np.maximum(change + margin, shown[1] - shown[0]),
            "p_value": p_values(first[1], variance, third_moment, step=0),
        },
        index=tested,
    )


def budget_weights(changes: pd.DataFrame) -> Floats:
    """Each group's share of the false-discovery budget, averaging 1. On a handful of reviews it would be wasted."""
    before, after = numbers(changes, "reviews_before"), numbers(changes, "reviews_after")
    weights = np.minimum(2 * before * after / (before + after), _AMPLE_REVIEWS)
    return weights * len(weights) / max(weights.sum(), 1)


def like_for_like(stars: Floats, codes: Codes, products: Codes, sides: Codes) -> pd.Series:
    """Each group's change within the products that it had in both periods; NaN if it had none."""
    n_products = int(products.max(initial=0)) + 1
    cells, keys = pd.factorize(codes * n_products + products)
    counts = side_totals(cells, sides, len(keys))
    means = side_totals(cells, sides, len(keys), stars) / np.maximum(counts, 1)
    weights = counts.prod(axis=0) / counts.sum(axis=0)
    totals = (
        pd.DataFrame({"moved": weights * (means[1] - means[0]), "weight": weights}).groupby(keys // n_products).sum()
    )
    return totals["moved"] / totals["weight"]
