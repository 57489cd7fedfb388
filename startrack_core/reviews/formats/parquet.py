"""Parquet files."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from startrack_core.errors import StarTrackError
from startrack_core.reviews.formats.grid import Grid, as_texts, batch_of
from startrack_core.reviews.limits import check_unpacked_size

_BATCH_ROWS = 8192


def parquet_grid(file: IO[bytes]) -> Grid:
    with _reporting_damage():
        plain = pq.ParquetFile(file)
        groups = map(plain.metadata.row_group, range(plain.num_row_groups))
        check_unpacked_size(sum(group.total_byte_size for group in groups))
        names = _flattened(plain.schema_arrow.empty_table()).column_names
    return Grid(lambda: _batches(file), names)


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise StarTrackError("The Parquet file is damaged or incomplete. Export it again.") from error


def _batches(file: IO[bytes]) -> Iterator[pd.DataFrame]:
    done = size = 0
    with _reporting_damage():
        for block in pq.ParquetFile(file, buffer_size=2**20, pre_buffer=False).iter_batches(_BATCH_ROWS):
            size += block.nbytes  # repeated values are stored once, so the file's own figure can be far too low
            check_unpacked_size(size)
            columns = [_texts(column.combine_chunks()) for column in _flattened(pa.table(block)).columns]
            yield batch_of(columns, np.arange(len(block)) + done + 1)
            done += len(block)


def _flattened(table: pa.Table) -> pa.Table:
    while any(pa.types.is_struct(kind) for kind in table.schema.types):
        table = table.flatten()
    return table


def _texts(column: pa.Array) -> pa.Array:
    if pa.types.is_nested(column.type) or "binary" in str(column.type):
        return as_texts(column.to_pylist())
    if pa.types.is_floating(column.type):
        return as_texts(column.cast(pa.large_string()).cast(pa.float64()).to_pylist())  # 4.2, not 4.19999981
    return column.cast(pa.large_string()).fill_null("")
