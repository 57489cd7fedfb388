"""Which reviews to read, and in what order: by stars, by sorting, and the two queues."""

from collections.abc import Collection

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from startrack_core.analysis.filters import Rows, as_mask, is_blank
from startrack_core.analysis.stars import has_stars, known_stars, numbers, review_stars
from startrack_core.reviews.scale import Scale
from startrack_core.reviews.schema import probability_columns

ORDERS = ("Newest", "Oldest", "Most stars", "Fewest stars", "As in the file")
SOURCES = ("All reviews", "Rated by the customer", "Not rated by the customer", "Rated by you")
DOUBTFUL_MISS = 1 / 8
CONTRADICTING_GAP = 1 / 2
CLEAR_TONE = 0.4
_INTERNAL = ["review_id", "status", "status_reason", "familiarity", "trained_on", "known_stars"]


def narrow_reviews(
    table: pd.DataFrame, scale: Scale, rows: Rows = None, *, levels: Collection[int] = (), source: str = SOURCES[0]
) -> NDArray[np.bool_]:
    """Keep the rows from one of the `SOURCES` whose stars, given or else predicted, are at one of the levels."""
    mask = as_mask(rows, len(table))
    rated, corrected = (~np.isnan(numbers(table, column)) for column in ("rating", "correction"))
    mask &= dict(zip(SOURCES, (mask, rated, ~rated, corrected), strict=True))[source]
    if levels:
        known = known_stars(table)
        stars = np.where(np.isnan(known), numbers(table, "predicted_stars"), known)
        mask &= ~np.isnan(stars) & np.isin(scale.nearest(stars), list(levels))
    return mask


def orders_for(table: pd.DataFrame) -> list[str]:
    """The `ORDERS` that mean something for this table."""
    useless = ORDERS[:2] * bool(table["date"].isna().all()) + ORDERS[2:4] * (not has_stars(table))
    return [order for order in ORDERS if order not in useless]


def sort_reviews(table: pd.DataFrame, rows: Rows, order: str) -> NDArray[np.intp]:
    """Row positions in one of the `ORDERS`. Reviews without a date or stars go last."""
    positions = np.flatnonzero(as_mask(rows, len(table)))
    if order in ("Newest", "Oldest"):
        values = (table["date"] - table["date"].min()).dt.total_seconds().to_numpy()
    elif order in ("Most stars", "Fewest stars"):
        values = review_stars(table)
    else:
        return positions
    return _by_falling(positions, values if order in ("Newest", "Most stars") else -values)


def doubtful_predictions(table: pd.DataFrame, scale: Scale, rows: Rows = None) -> NDArray[np.intp]:
    """The fifth of the unrated reviews on which the model expects to miss by most, worst first.

    A miss of under an eighth of the scale is never doubtful.
    The expected miss puts a toss-up between one and five stars before one between four and five.
    """
    predicted = numbers(table, "predicted_stars")
    columns = probability_columns(len(scale.levels))
    miss = np.zeros(len(table))
    for level, column in zip(scale.levels, columns, strict=True):
        miss += numbers(table, column) * np.abs(level - predicted)
    unrated = np.isnan(numbers(table, "rating")) & ~np.isnan(miss)
    # The bar is set by all unrated reviews, checked or not, so that the queue empties as it is worked through.
    bar = max(DOUBTFUL_MISS * (scale.high - scale.low), np.quantile(miss[unrated], 0.8) if unrated.any() else 0)
    return _by_falling(np.flatnonzero(unrated & (miss >= bar) & _unchecked(table, rows)), miss)


def contradicting_reviews(table: pd.DataFrame, scale: Scale, rows: Rows = None) -> NDArray[np.intp]:
    """The reviews whose text reads half the scale or more away from the customer's stars, widest gap first.

    Without a model, these are the reviews near one end of the scale whose tone is clearly of the other.
    """
    given, expected = numbers(table, "rating"), numbers(table, "expected_stars")
    if np.isnan(expected).all():
        side = scale.convert(given, to=Scale((-1, 1)))
        gap = -np.sign(side) * numbers(table, "tone")
        apart = (np.abs(side) >= 0.5) & (gap >= CLEAR_TONE)
    else:
        gap = np.abs(given - expected)
        apart = np.abs(given - numbers(table, "predicted_stars")) >= CONTRADICTING_GAP * (scale.high - scale.low)
    return _by_falling(np.flatnonzero(apart & _unchecked(table, rows)), gap)


def count_corrections(table: pd.DataFrame) -> tuple[int, int]:
    """How many reviews the analyst has rated, and how many of those differently from the customer."""
    mine = numbers(table, "correction")
    return int(np.isfinite(mine).sum()), int((np.abs(mine - numbers(table, "rating")) > 0).sum())


def for_export(table: pd.DataFrame, rows: NDArray[np.intp]) -> pd.DataFrame:
    """Some reviews, without the empty columns and those that only StarTrack needs."""
    chosen = table.iloc[rows].drop(columns=_INTERNAL, errors="ignore").rename(columns={"correction": "your_stars"})
    return chosen.loc[:, [not is_blank(cells).all() for _, cells in chosen.items()]]


def _unchecked(table: pd.DataFrame, rows: Rows) -> NDArray[np.bool_]:
    return as_mask(rows, len(table)) & np.isnan(numbers(table, "correction"))


def _by_falling(positions: NDArray[np.intp], values: NDArray[np.float64]) -> NDArray[np.intp]:
    return positions[np.argsort(-values[positions], kind="stable")]
