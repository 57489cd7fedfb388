"""All that a ranking needs to know of each product, as sums that add up across batches and machines."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from startrack_core.analysis.filters import Rows
from startrack_core.analysis.stars import group_codes, known_stars, numbers
from startrack_core.reviews.scale import Scale
from startrack_core.reviews.schema import probability_columns


def product_sums(table: pd.DataFrame, scale: Scale, *, by: str = "product", rows: Rows = None) -> pd.DataFrame:
    """One row of sums for each product of a scored table, indexed by name."""
    codes, names = group_codes(table, by, rows)
    sums = coded_sums(table, scale, codes, len(names), rows).set_axis(names)
    return sums[sums["reviews"] > 0]


def add_sums(batches: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """The sums of several batches as one."""
    return pd.concat(batches).groupby(level=0).sum()


def coded_sums(table: pd.DataFrame, scale: Scale, codes: NDArray[np.intp], groups: int, rows: Rows) -> pd.DataFrame:
    """Sums for the groups 0 to `groups` - 1; `codes` has one entry for each of the `rows`.

    `rated`, `predicted` and `toned` count reviews; each has a `_sum` and a `_squares` of stars or tone.
    `paired` reviews have both a customer's stars and a prediction, and so show the model's error.
    """
    known, given = known_stars(table, rows), numbers(table, "rating", rows)
    expected, tone = numbers(table, "expected_stars", rows), numbers(table, "tone", rows)
    rated = np.flatnonzero(~np.isnan(known))
    predicted = np.flatnonzero(np.isnan(known) & ~np.isnan(expected))
    paired = np.flatnonzero((known == given) & ~np.isnan(expected))

    def total(members: NDArray[np.intp], values: NDArray[np.float64] | None = None) -> NDArray[np.float64]:
        return np.bincount(codes[members], values, minlength=groups).astype(float)

    sums = {"reviews": np.bincount(codes, minlength=groups).astype(float)}
    for name, members, values in (
        ("rated", rated, known),
        ("predicted", predicted, expected),
        ("toned", np.flatnonzero(~np.isnan(tone)), tone),
        ("paired", paired, given),
        ("paired_expected", paired, expected),
    ):
        own = values[members]
        sums |= {name: total(members), f"{name}_sum": total(members, own), f"{name}_squares": total(members, own**2)}
    sums["paired_products"] = total(paired, given[paired] * expected[paired])
    sums["corrected"] = sums["rated"] - total(np.flatnonzero(known == given))

    levels = scale.nearest(known[rated])
    for level, column in enumerate(probability_columns(len(scale.levels))):
        probabilities = np.nan_to_num(numbers(table, column, rows)[predicted])
        sums[f"level_{level + 1}"] = total(rated[levels == level]) + total(predicted, probabilities)
    return pd.DataFrame(sums)


def tone_as_stars(sums: pd.DataFrame) -> pd.DataFrame:
    """Put tone in the place of the customers' stars, so that the same statistics serve both."""
    swapped = sums * 0
    swapped[["reviews", "rated", "rated_sum", "rated_squares"]] = sums[
        ["reviews", "toned", "toned_sum", "toned_squares"]
    ].to_numpy()
    return swapped
