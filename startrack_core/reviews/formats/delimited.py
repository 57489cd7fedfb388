"""CSV and its relatives."""

import csv
import io
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from startrack_core.errors import StarTrackError
from startrack_core.reviews.formats.grid import BATCH_ROWS, Grid, as_texts, batch_of, cells_holding
from startrack_core.reviews.limits import MOST_FILE_BYTES, check_column_count

MIXED_ENCODINGS = "The file mixes text encodings, or is damaged. Open it, and save it again as “CSV UTF-8”."

_BLOCK_BYTES = 2**23
_SAMPLE_CHARACTERS = 2**17
_NO_SEPARATOR = "\x1f"
_TOO_WIDE = "it has more cells than the header; a separator in its text may lack quotation marks"
_OPEN_QUOTE = "a quotation mark is left open, so the rows after it have run into this one"

csv.field_size_limit(MOST_FILE_BYTES)  # an overlong review is set aside later, with its row number


@dataclass(frozen=True)
class Dialect:
    separator: str
    width: int
    quoted: bool = True
    padded: bool = False  # a space follows each separator

    def rows(self, lines: Iterable[str]) -> Iterator[list[str]]:
        quoting: Any = csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE
        return csv.reader(lines, delimiter=self.separator, quoting=quoting, skipinitialspace=self.padded)


@contextmanager
def as_text(file: IO[bytes], encoding: str, newline: str | None = "") -> Iterator[IO[str]]:
    """Read the file as text from its start, and leave it open."""
    file.seek(0)
    text = io.TextIOWrapper(file, "utf_8_sig" if encoding == "utf_8" else encoding, newline=newline)
    try:
        yield text
    except UnicodeError as error:
        raise StarTrackError(MIXED_ENCODINGS) from error
    finally:
        if not file.closed:
            text.detach()


def delimited_grid(file: IO[bytes], encoding: str) -> Grid:
    size = file.seek(0, io.SEEK_END)
    with as_text(file, encoding) as text:
        dialect = _sniff(text.read(_SAMPLE_CHARACTERS))
    check_column_count(dialect.width)
    return Grid(
        lambda: _batches(file, encoding, dialect),
        decimal_comma=dialect.separator == ";",
        share_read=lambda: file.tell() / size,
    )


def _sniff(sample: str) -> Dialect:
    """The separator that gives the most rows of one width. csv.Sniffer is misled by prose and by title rows."""
    fits = [fit for separator in "\t;,|" if separator in sample and (fit := _fit(sample, separator))]
    return max(fits, key=lambda fit: (fit[0], fit[1].width))[1] if fits else Dialect(_NO_SEPARATOR, 1)


def _fit(sample: str, separator: str) -> tuple[int, Dialect] | None:
    def parse(**style: bool) -> list[list[str]]:
        rows = Dialect(separator, 0, **style).rows(io.StringIO(sample, newline=""))
        filled = [row for row in islice(rows, 2000) if "".join(row).strip()]
        return filled[:-1] if len(sample) == _SAMPLE_CHARACTERS and len(filled) > 2 else filled

    rows = parse()
    later_cells = [cell for row in rows for cell in row[1:] if cell]
    padded = sum(cell.startswith(" ") for cell in later_cells) > 0.7 * len(later_cells)
    padded = padded and not _is_typed_by_hand(rows, separator)
    widths = [len(row) for row in (parse(padded=True) if padded else rows)]
    split = Counter(width for width in widths if width > 1)
    if split.total() <= 0.3 * len(widths):
        return None
    usual, regular = max(split.items(), key=lambda item: (item[1], -item[0]))
    if padded and (widths[0] != usual or regular < 0.8 * len(widths)):
        return None  # these are the commas of sentences
    unquoted = [len(row) for row in parse(quoted=False)]
    if set(unquoted) == {unquoted[0]} and unquoted[0] > 1 and len(unquoted) > len(widths):
        return len(unquoted), Dialect(separator, unquoted[0], quoted=False)
    header = next(width for width in widths if width > 1)
    if not padded and (mended := sum(len(_rejoined(row, separator, header)) == header for row in rows)) > regular:
        return mended, Dialect(separator, header)
    # Rows may leave out their blank last cells, and then the header is the widest.
    return regular, Dialect(separator, max(usual, header), padded=padded)


def _is_typed_by_hand(rows: list[list[str]], separator: str) -> bool:
    """Whether the spaces after separators are those of sentences, under a header that has none."""
    width = len(rows[0])
    return (
        width > 1
        and all(len(_rejoined(row, separator, width)) == width for row in rows)
        and len(max(rows, key=len)) > width
    )


def _rejoined(row: list[str], separator: str, width: int) -> list[str]:
    """Mend a typed row whose sentences have unquoted commas, if the space after each accounts for the extra cells."""
    if len(row) <= width or sum(cell.startswith(" ") for cell in row[1:]) != len(row) - width:
        return row
    cells = row[:1]
    for cell in row[1:]:
        cells.append(cells.pop() + separator + cell if cell.startswith(" ") else cell)
    return cells


def _batches(file: IO[bytes], encoding: str, dialect: Dialect) -> Iterator[pd.DataFrame]:
    done = 0
    if not dialect.padded:
        try:
            for batch, done in _arrow_batches(file, encoding, dialect):  # noqa: B007
                yield batch
            return
        except (pa.ArrowInvalid, UnicodeError):
            pass  # Arrow takes neither a row longer than its block nor spaces before a quotation mark
    with as_text(file, encoding) as text:
        rows = islice(enumerate(dialect.rows(text), start=1), done, None)
        while some := dict(islice(rows, BATCH_ROWS)):
            yield _batch_of_rows(some, dialect)


def _arrow_batches(file: IO[bytes], encoding: str, dialect: Dialect) -> Iterator[tuple[pd.DataFrame, int]]:
    """Each batch, with the number of the last row that is dealt with."""
    ragged: dict[int, list[str]] = {}

    def set_aside(row: Any) -> str:
        ragged[row.number] = next(dialect.rows(io.StringIO(row.text, newline="")), [])
        return "skip"

    names = [str(position) for position in range(dialect.width)]
    # Arrow reads ahead on a thread, even once it is abandoned, so it must not share the file's position.
    reader = pyarrow.csv.open_csv(
        pa.BufferReader(file.getvalue()) if isinstance(file, io.BytesIO) else pa.OSFile(os.fsencode(file.name)),
        pyarrow.csv.ReadOptions(column_names=names, encoding=encoding, block_size=_BLOCK_BYTES, use_threads=False),
        pyarrow.csv.ParseOptions(
            delimiter=dialect.separator,
            quote_char='"' if dialect.quoted else False,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
    )
    done = 0
    for count, block in enumerate(reader, start=1):
        file.seek(count * _BLOCK_BYTES)  # for `share_read`
        if not len(block):
            continue
        skipped = list(ragged)
        numbers = np.arange(done + 1, done + 1 + len(block) + len(skipped))
        numbers = numbers[~np.isin(numbers, skipped)][: len(block)]
        done = int(numbers[-1])
        batch = batch_of(block.columns, numbers, _open_quotes(block.columns, numbers, dialect))
        if among := {number: ragged.pop(number) for number in skipped if number < done}:
            batch = pd.concat([batch, _batch_of_rows(among, dialect)]).sort_index()
        yield batch, done
    if ragged:
        yield _batch_of_rows(ragged, dialect), max(ragged)


def _batch_of_rows(rows: dict[int, list[str]], dialect: Dialect) -> pd.DataFrame:
    width, numbers = dialect.width, np.array(list(rows))
    rows = {number: _rejoined(row, dialect.separator, width) for number, row in rows.items()}
    cells = [row[:width] + [""] * (width - len(row)) for row in rows.values()]
    columns = [as_texts(column) for column in zip(*cells, strict=True)]
    faults = {number: _TOO_WIDE for number, row in rows.items() if "".join(row[width:]).strip()}
    return batch_of(columns, numbers, faults | _open_quotes(columns, numbers, dialect))


def _open_quotes(columns: list[pa.Array], numbers: np.ndarray, dialect: Dialect) -> dict[int, str]:
    """Find cells that hold whole rows: several lines, a row's worth of tight separators, and a bare number."""
    mark, faults = re.escape(dialect.separator), {}
    bare_number = rf"[^\d\s]{mark}\d[\d./:-]*({mark}\D|\r|\n)|\n\d[\d./:-]*{mark}[^\d\s]"
    for column in columns:
        if (several_lines := cells_holding(column, b"\n")).any():
            cells = column.filter(several_lines)
            for place in np.flatnonzero(pc.match_substring_regex(cells, bare_number)).tolist():
                if len(re.findall(f"{mark}(?! )", cells[place].as_py())) >= max(dialect.width - 1, 2):
                    faults[int(numbers[several_lines][place])] = _OPEN_QUOTE
    return faults
