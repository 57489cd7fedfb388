"""What every format is turned into: batches of tidy text cells, indexed by their row number in the file."""

import datetime
import json
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from startrack_core.reviews.columns import amended, repeated, series
from startrack_core.reviews.limits import check_column_count
from startrack_core.reviews.writing import FORMULA_START

BATCH_ROWS = 20_000
FAULT = -1  # the column of a batch that says why a row is broken; the file's own columns count from 0

_BYTES_IN_CACHE = 2**18
_BLANKS = " \t\n\r\x0b\x0c\xa0\u2002\u2003\u2009\u200b\u202f\u3000\ufeff"
_SUSPECT_FIRST = np.isin(np.arange(256), [blank.encode()[0] for blank in _BLANKS + "'"])
_SUSPECT_LAST = np.isin(np.arange(256), [blank.encode()[-1] for blank in _BLANKS])
_LOOSE_ACCENT = b"\xcc"  # starts the combining accents that macOS leaves apart from their letters


@dataclass(frozen=True)
class Grid:
    """One sheet or file. Each call of `batches` starts again from the top; blank rows are left out."""

    batches: Callable[[], Iterator[pd.DataFrame]]
    names: Sequence[str] | None = None  # where the format names its columns itself
    sheet: str | None = None
    decimal_comma: bool = False  # what "1,234" means where nothing else tells
    share_read: Callable[[], float] = lambda: 1.0


def batch_of(
    columns: Sequence[pa.Array], numbers: NDArray[np.int64], faults: dict[int, str] | None = None
) -> pd.DataFrame:
    """Tidy the cells and drop the blank rows. `faults` are by row number."""
    check_column_count(len(columns))
    index = pd.Index(numbers, dtype="int64")
    cells = [_tidy(column) for column in columns]
    batch = {position: series(column, index) for position, column in enumerate(cells)}
    batch[FAULT] = pd.Series(faults, dtype="str").reindex(index, fill_value="") if faults else repeated("", index)
    filled = np.zeros(len(index), dtype=bool)
    for column in cells:
        filled |= np.diff(offsets_of(column)) > 0
    frame = pd.DataFrame(batch, copy=False)
    return frame if filled.all() else frame[filled]


def as_texts(values: Sequence[Any]) -> pa.Array:
    """Python values of any types as the text that a spreadsheet would show."""
    kinds = set(map(type, values))
    if kinds != {str} and kinds <= {str, float, datetime.date, datetime.datetime}:  # a sheet's few distinct values
        values = list(map(cache(_as_text), values))
    elif kinds != {str}:
        values = list(map(_as_text, values))
    try:
        return pa.array(values, pa.large_string())
    except UnicodeEncodeError:  # JSON can hold half of an emoji
        return pa.array([value.encode(errors="replace").decode() for value in values], pa.large_string())


def cells_holding(column: pa.Array, *marks: bytes) -> NDArray[np.bool_]:
    """Which cells hold any of these single bytes."""
    offsets, content = offsets_of(column), content_of(column)
    found = np.zeros(len(column), dtype=bool)
    for start in range(0, len(content), _BYTES_IN_CACHE):
        piece = content[start : start + _BYTES_IN_CACHE]
        for mark in marks:
            if (places := piece == mark[0]).any():
                found[offsets.searchsorted(places.nonzero()[0] + (offsets[0] + start), side="right") - 1] = True
    return found


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime.date):
        return str(value)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "; ".join(value)
    return json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, list | dict) else str(value)


def offsets_of(column: pa.Array) -> NDArray[np.int64]:
    return np.frombuffer(column.buffers()[1], np.int64)[column.offset : column.offset + len(column) + 1]


def content_of(column: pa.Array) -> NDArray[np.uint8]:
    offsets = offsets_of(column)
    return np.frombuffer(column.buffers()[2] or b"", np.uint8)[offsets[0] : offsets[-1]]


def _tidy(column: pa.Array) -> pa.Array:
    """Even out what differs between two savings of the same cells. A look at the bytes finds the few that need it."""
    content, offsets = content_of(column), offsets_of(column)
    if not len(content):
        return column
    starts, ends = offsets[:-1] - offsets[0], offsets[1:] - offsets[0]
    edges = _SUSPECT_FIRST[content.take(starts, mode="clip")] | _SUSPECT_LAST[content[ends - 1]]
    return amended(
        column, (edges & (ends > starts)) | cells_holding(column, b"\r", b"\0", b"\xa0", _LOOSE_ACCENT), _tidy_all
    )


def _tidy_all(cells: pa.Array) -> pa.Array:
    cells = amended(cells, cells_holding(cells, b"\r"), lambda some: pc.replace_substring_regex(some, r"\r+\n?", "\n"))
    cells = amended(cells, cells_holding(cells, b"\0"), lambda some: pc.replace_substring(some, "\0", ""))
    cells = amended(cells, cells_holding(cells, b"\xa0"), lambda some: pc.replace_substring(some, "\xa0", " "))
    cells = amended(cells, cells_holding(cells, _LOOSE_ACCENT), _composed)
    return pc.replace_substring_regex(pc.utf8_trim(cells, _BLANKS), f"^'({FORMULA_START})", r"\1")


def _composed(cells: pa.Array) -> pa.Array:
    return as_texts([unicodedata.normalize("NFC", cell) for cell in cells.to_pylist()])
