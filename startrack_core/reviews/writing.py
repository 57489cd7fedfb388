"""CSV that Excel opens correctly, and in which text stays text."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from startrack_core.files import replacing
from startrack_core.reviews.columns import amended, arrow, lengths
from startrack_core.reviews.wording import counted
from startrack_core.threads import in_threads

EXCEL_ROWS = 1_048_576
EXCEL_CELL_CHARACTERS = 32_767
# Apostrophes count too, so that the reader can take off exactly the one that was added.
FORMULA_START = r"'*\s*[=+\-@]"

_BYTE_ORDER_MARK = "\ufeff".encode()  # without it Excel misreads every accent
_ROWS_AT_ONCE = 20_000


def csv_bytes(frame: pd.DataFrame) -> bytes:
    return b"".join(_pieces([frame]))


def write_csv(frames: pd.DataFrame | Iterable[pd.DataFrame], path: str | Path) -> None:
    """Write one table, whole or in batches with the same columns. The file is replaced only once it is complete."""
    with replacing(Path(path)) as draft, draft.open("wb") as file:
        file.writelines(_pieces([frames] if isinstance(frames, pd.DataFrame) else frames))


def excel_warnings(frame: pd.DataFrame) -> list[str]:
    """What Excel would cut off on opening this table. The CSV itself always holds everything."""
    warnings = []
    if len(frame) >= EXCEL_ROWS:
        warnings.append(f"The file has all {len(frame):,} rows, but Excel shows only the first {EXCEL_ROWS - 1:,}.")
    texts = [column for _, column in frame.items() if isinstance(column.dtype, pd.StringDtype)]
    suspects = [column[lengths(column) > EXCEL_CELL_CHARACTERS] for column in texts]
    if overlong := sum(int((column.str.len() > EXCEL_CELL_CHARACTERS).sum()) for column in suspects):
        warnings.append(
            f"The file has {counted(overlong, 'cell')} of over {EXCEL_CELL_CHARACTERS:,} characters, "
            "which Excel can't show whole."
        )
    return warnings


def _pieces(frames: Iterable[pd.DataFrame]) -> Iterator[bytes]:
    """Each is put into words on another thread, while the next frame is being made."""
    yield _BYTE_ORDER_MARK
    yield from in_threads(lambda part: _lines([_cells(column) for _, column in part.items()]), _parts(frames), most=1)


def _parts(frames: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    """The header, and then the rows a few at a time."""
    names = None
    for frame in frames:
        if names is None:
            names = list(frame.columns)
            yield pd.DataFrame([list(map(str, names))])
        ordered = frame if list(frame.columns) == names else frame[names]
        for start in range(0, len(ordered), _ROWS_AT_ONCE):
            yield ordered.iloc[start : start + _ROWS_AT_ONCE]


def _lines(columns: list[pa.Array]) -> bytes:
    if not columns:
        return b""
    rows = pc.binary_join_element_wise(*columns, pa.scalar(",", pa.large_string()))
    return b"\r\n".join([*rows.cast(pa.large_binary()).to_pylist(), b""])


def _cells(column: pd.Series) -> pa.Array:
    if pd.api.types.is_datetime64_any_dtype(column):
        whole_days = column.dropna().eq(column.dropna().dt.normalize()).all()
        column = column.dt.date if whole_days else column.dt.strftime("%Y-%m-%d %H:%M:%S")
        return pa.array(column, from_pandas=True).cast(pa.large_string()).fill_null("")
    if pd.api.types.is_numeric_dtype(column):
        return (
            pa.chunked_array([pa.array(column, from_pandas=True)])
            .combine_chunks()
            .cast(pa.large_string())
            .fill_null("")
        )
    cells = arrow(column.astype("str")).combine_chunks().fill_null("")
    formulas = _matching(cells, f"^{FORMULA_START}") & ~_matching(cells, r"^-\d+(\.\d+)?$")
    cells = amended(cells, formulas, lambda some: _wrapped(some, "'", ""))
    # Semicolons and tabs are quoted too: where Excel splits at them, what follows could start a formula.
    special = _matching(cells, '[",;\t\r\n]')
    return amended(cells, special, lambda some: _wrapped(pc.replace_substring(some, '"', '""'), '"', '"'))


def _matching(cells: pa.Array, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(cells, pattern).to_numpy(zero_copy_only=False)


def _wrapped(cells: pa.Array, before: str, after: str) -> pa.Array:
    start, end, nothing = (pa.scalar(text, pa.large_string()) for text in (before, after, ""))
    return pc.binary_join_element_wise(start, cells, end, nothing)
