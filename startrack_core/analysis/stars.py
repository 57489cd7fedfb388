"""The stars of each review: the customer's where there are any, and the model's expected stars elsewhere."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from startrack_core.analysis.filters import BLANK, Rows
from startrack_core.reviews.scale import Scale

Floats = NDArray[np.float64]

TONE_SCALE = Scale((-1, 1))


def numbers(table: pd.DataFrame, column: str, rows: Rows = None) -> Floats:
    """A numeric column as an array; all NaN if the table lacks it."""
    values = table[column].to_numpy(dtype=float, na_value=np.nan) if column in table else np.full(len(table), np.nan)
    return values if rows is None else values[rows]


def known_stars(table: pd.DataFrame, rows: Rows = None) -> Floats:
    """Stars that a person gave: the customer or, by a correction, the analyst."""
    return numbers(table, "known_stars" if "known_stars" in table else "rating", rows)


def review_stars(table: pd.DataFrame, rows: Rows = None) -> Floats:
    """Known stars, else expected stars, else NaN."""
    known = known_stars(table, rows)
    return np.where(np.isnan(known), numbers(table, "expected_stars", rows), known)


def has_stars(table: pd.DataFrame) -> bool:
    """Without any, reviews can only be compared by their tone."""
    return not np.isnan(review_stars(table)).all()


def group_codes(table: pd.DataFrame, by: str, rows: Rows = None) -> tuple[NDArray[np.intp], pd.Index]:
    """Each review's group as a position in the list of the groups' names. Empty cells form the group `BLANK`."""
    codes, values = pd.factorize(table[by], use_na_sentinel=False)
    merged, names = pd.factorize(pd.Index(values).astype("str").fillna("").map(lambda name: name or BLANK))
    return merged[codes if rows is None else codes[rows]], names.rename(by)


def group_heading(by: str, taken: Iterable[str]) -> str:
    """What to call the column of the groups' names: a user's column may be called "score" or "change" too."""
    return f"{by} (group)" if by in taken else by
