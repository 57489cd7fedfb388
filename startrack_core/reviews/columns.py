"""Working on a long column of text without touching each cell from Python."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import DTypeLike, NDArray

from startrack_core.reviews.schema import TEXT_FIELDS

_TEXT = pd.StringDtype("pyarrow", na_value=np.nan)


def arrow(column: pd.Series) -> pa.ChunkedArray:
    cells = pa.array(column, pa.large_string())
    return cells if isinstance(cells, pa.ChunkedArray) else pa.chunked_array([cells])


def series(cells: pa.Array | pa.ChunkedArray, index: pd.Index) -> pd.Series:
    return pd.Series(pd.arrays.ArrowStringArray(cells, dtype=_TEXT), index=index, copy=False)


def repeated(text: str, index: pd.Index) -> pd.Series:
    return series(pa.repeat(pa.scalar(text, pa.large_string()), len(index)), index)


def lengths(column: pd.Series) -> NDArray[np.int64]:
    """Each cell's size in bytes, which Arrow knows without reading it."""
    return pc.binary_length(arrow(column)).to_numpy()


def text_sizes(rows: pd.DataFrame) -> NDArray[np.int64]:
    """The bytes in all of each review's text fields."""
    return np.sum([lengths(rows[field]) for field in TEXT_FIELDS], axis=0)


def matches(column: pd.Series, pattern: str) -> NDArray[np.bool_]:
    return pc.match_substring_regex(arrow(column), pattern).to_numpy()


def per_value(column: pd.Series, convert: Callable[[str], Any], dtype: DTypeLike) -> NDArray[Any]:
    """Convert each distinct cell once."""
    codes, values = column.factorize()
    return np.array([convert(value) for value in values.tolist()], dtype=dtype)[codes]


def renamed(column: pd.Series, convert: Callable[[str], str]) -> pd.Series:
    """Like `per_value`, from text to text."""
    codes, values = column.factorize()
    return series(pa.array([convert(value) for value in values.tolist()], pa.large_string()).take(codes), column.index)


def amended(cells: pa.Array, chosen: NDArray[np.bool_], change: Callable[[pa.Array], pa.Array]) -> pa.Array:
    """Change the chosen cells only. Nothing is copied if none of them comes out differently."""
    if not chosen.any():
        return cells
    before = cells.filter(chosen)
    after = change(before)
    return cells if after.equals(before) else pc.replace_with_mask(cells, chosen, after)


def spread(column: pd.Series, most: int) -> pd.Series:
    """Up to `most` of the filled cells, from all over the column."""
    filled = np.flatnonzero(lengths(column))
    cells = arrow(column)
    picked = filled[:: max(1, -(-len(filled) // most))]
    return pd.Series([cells[position].as_py() for position in picked.tolist()], column.index[picked], dtype="str")
