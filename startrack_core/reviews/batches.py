"""Reading more reviews than fit in memory. The rows are those that `read_reviews` gives, a batch at a time."""

import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from startrack_core.progress import Progress, portion, silent
from startrack_core.reviews import products
from startrack_core.reviews.choices import Choices
from startrack_core.reviews.columns import repeated
from startrack_core.reviews.combining import FIVE_STARS, all_notes, common_scale, marked, on_scale, spellings
from startrack_core.reviews.file_reading import FileReading
from startrack_core.reviews.formats.grid import BATCH_ROWS, FAULT
from startrack_core.reviews.formats.opening import open_grids
from startrack_core.reviews.identity import KEY_COLUMNS, MAY_REPEAT, settle
from startrack_core.reviews.interpreting import Interpreter
from startrack_core.reviews.layout.guessing import body, guess_layout
from startrack_core.reviews.reading import FileChoices, Files, each_file, naming
from startrack_core.reviews.report import status_counts
from startrack_core.reviews.scale import Scale
from startrack_core.reviews.schema import COUNTED, PRODUCT_ID, SOURCE_COLUMNS, STANDARD_COLUMNS
from startrack_core.threads import in_threads

_LEDGER = ["source_file", "source_row", "status", "status_reason"]
_MOST_BATCH_BYTES = 2**25


@dataclass(frozen=True, eq=False)
class Batch:
    """Rows of one file, indexed by their place among all the files' rows. The further columns stay text."""

    rows: pd.DataFrame
    original: pd.DataFrame

    @property
    def table(self) -> pd.DataFrame:
        counts = self.rows["status"].isin(COUNTED)
        return self.rows if counts.all() else self.rows[counts]


@dataclass(frozen=True, eq=False)
class _Spooled:
    """A file whose cells wait on disk. Its reading holds only each row's keys and status."""

    interpreter: Interpreter
    pieces: list[Path]
    reading: FileReading
    mentions: Counter[products.Mention]


class Stream:
    """Iterate over it for the batches, as often as needed."""

    def __init__(self, files: list[_Spooled], scale: Scale | None, default_scale: Scale | None, size: int) -> None:
        readings = [file.reading for file in files]
        self.scale = common_scale(readings, scale) or default_scale or FIVE_STARS
        self.has_ratings = any(reading.scale for reading in readings)
        self.notes = all_notes(readings, self.scale)
        self.columns = list(dict.fromkeys(name for file in files for name in file.interpreter.kept))
        ledger = pd.concat([reading.rows[_LEDGER] for reading in readings], ignore_index=True)
        self._marks = marked([reading.rows for reading in readings], ledger)
        self.total, self.counts = len(ledger), status_counts(self._marks["status"])
        self._names = products.shown_names(sum((file.mentions for file in files), Counter()))
        self._files, self._size = [(file.interpreter, file.pieces) for file in files], size
        self._spelling = spellings(name for file in files for name in file.interpreter.other_columns.values())
        with_ids = any({"product", PRODUCT_ID} <= set(reading.roles) for reading in readings)
        self._others = [PRODUCT_ID] * with_ids + list(dict.fromkeys(self._spelling.values()))

    def __iter__(self) -> Iterator[Batch]:
        done = 0
        for interpreter, pieces in self._files:
            for cells, rows in _interpreted(interpreter, pieces, self._size, threads=1):
                index = pd.RangeIndex(done, done := done + len(cells))
                rows = on_scale(rows, interpreter.ratings.scale, self.scale).set_axis(index)
                rows = rows.assign(product=products.named(rows, self._names), **self._marks.iloc[index.start : done])
                rows = rows.rename(columns=self._spelling)
                yield Batch(
                    _with_columns(
                        rows.loc[:, ~rows.columns.duplicated()], [*STANDARD_COLUMNS, *self._others, *SOURCE_COLUMNS]
                    ),
                    _with_columns(interpreter.original(cells).set_axis(index), self.columns),
                )


@contextmanager
def read_batches(
    files: Files,
    choices: FileChoices = None,
    *,
    scale: Scale | None = None,
    default_scale: Scale | None = None,
    size: int = BATCH_ROWS,
    progress: Progress = silent,
) -> Iterator[Stream]:
    """Check all the files, and then offer their rows in batches of at most `size`.

    Ratings are mapped onto `scale` if it is given; `default_scale` is for files that have no ratings.
    The cells wait in a temporary folder, so memory grows only by a few numbers a row.
    """
    listed = each_file(files, choices)
    with tempfile.TemporaryDirectory(prefix="startrack-") as folder:
        yield Stream(
            [
                _spooled(*file, Path(folder, str(at)), portion(progress, at / len(listed), (at + 1) / len(listed)))
                for at, file in enumerate(listed)
            ],
            scale,
            default_scale,
            size,
        )


def _spooled(path: Path, name: str, choices: Choices, stem: Path, progress: Progress) -> _Spooled:
    pieces: list[Path] = []
    progress(f"Reading {name}", 0)
    with naming(name), open_grids(path, name, choices.sheet, streaming=True) as grids:
        grid, layout = guess_layout(grids, choices)

        def saved() -> Iterator[pd.DataFrame]:
            for cells in body(grid, layout.header):
                pieces.append(stem.with_suffix(f".{len(pieces)}"))
                cells.set_axis(map(str, range(cells.shape[1])), axis=1).to_feather(
                    pieces[-1], compression="uncompressed"
                )
                progress(f"Reading {name}", 0.6 * min(grid.share_read(), 1))
                yield cells

        interpreter = Interpreter.surveying(saved(), name, layout, choices)
    ledgers, mentions = [], Counter[products.Mention]()
    for _, rows in _interpreted(interpreter, pieces, BATCH_ROWS, threads=2):
        ledgers.append(rows[[*_LEDGER, *KEY_COLUMNS, MAY_REPEAT]].copy())
        mentions += products.mentions(rows)
        progress(f"Checking the rows of {name}", 0.6 + 0.4 * sum(map(len, ledgers)) / interpreter.total)
    ledger, ratings = pd.concat(ledgers, ignore_index=True), interpreter.ratings
    ledger = ledger.assign(**settle(ledger))
    reading = FileReading(
        name, ledger, pd.DataFrame(), ratings.scale, ratings.in_doubt, layout.roles, interpreter.notes
    )
    return _Spooled(interpreter, pieces, reading, mentions)


def _interpreted(
    interpreter: Interpreter, pieces: list[Path], size: int, threads: int
) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
    """Each batch's cells and rows, worked out while the batch before is in use."""
    batches = _regrouped(pieces, size, interpreter.layout.names)
    return in_threads(lambda cells: (cells, interpreter.rows(cells)), batches, threads)


def _regrouped(pieces: list[Path], size: int, names: list[str]) -> Iterator[pd.DataFrame]:
    """The saved cells in batches of `size` rows, or fewer where the texts are long."""
    waiting: list[pd.DataFrame] = []
    for piece in pieces:
        waiting.append(pd.read_feather(piece).set_axis([*names, FAULT], axis=1))
        is_full = sum(part.memory_usage().sum() for part in waiting) >= _MOST_BATCH_BYTES or piece == pieces[-1]
        if is_full or sum(map(len, waiting)) >= size:
            cells = pd.concat(waiting)
            end = len(cells) if is_full else len(cells) - len(cells) % size
            yield from (cells.iloc[start : min(start + size, end)] for start in range(0, end, size))
            waiting = [cells.iloc[end:]] * (end < len(cells))


def _with_columns(frame: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    return frame.assign(**{name: repeated("", frame.index) for name in names if name not in frame})[names]
