"""Reading files of reviews whole."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

import pandas as pd

from startrack_core.errors import StarTrackError
from startrack_core.progress import Progress, portion, silent
from startrack_core.reviews.choices import Choices
from startrack_core.reviews.combining import ReviewSet, combine
from startrack_core.reviews.file_reading import FileReading
from startrack_core.reviews.formats.grid import Grid
from startrack_core.reviews.formats.opening import Source, open_grids
from startrack_core.reviews.identity import KEY_COLUMNS, MAY_REPEAT, as_review_ids, identities, settle
from startrack_core.reviews.interpreting import Interpreter
from startrack_core.reviews.layout.guessing import body, guess_layout
from startrack_core.reviews.layout.names import plain_name
from startrack_core.reviews.limits import check_review_count
from startrack_core.reviews.scale import Scale
from startrack_core.reviews.values.numbers import as_numbers

Files = str | Path | Sequence[str | Path]
FileChoices = Choices | Sequence[Choices] | None
"""The same choices for all the files, or one for each."""


def read_reviews(
    files: Files, choices: FileChoices = None, *, scale: Scale | None = None, progress: Progress = silent
) -> ReviewSet:
    """Read one or more exports, of any format and layout, as one table of reviews.

    Whatever `choices` leaves open is guessed. Where a guess would be unsafe this raises a `Question`,
    and for a file that can't be used a `StarTrackError`; either says what to do.
    """
    listed = each_file(files, choices)
    readings = [
        read_file(path, chosen, name=name, progress=portion(progress, at / len(listed), (at + 1) / len(listed)))
        for at, (path, name, chosen) in enumerate(listed)
    ]
    return combine(readings, scale)


def read_file(
    source: Source, choices: Choices | None = None, *, name: str | None = None, progress: Progress = silent
) -> FileReading:
    """Read a file from its path or its content. `name` is what to call it, and its product if it names none."""
    name = name or ("reviews" if isinstance(source, bytes) else _as_text(Path(source).name))
    choices = choices or Choices()
    progress(f"Reading {name}", 0)
    with naming(name), open_grids(source, name, choices.sheet) as grids:
        grid, layout = guess_layout([_held(grid, name, progress) for grid in grids], choices)
        cells = pd.concat(body(grid, layout.header))
        interpreter = Interpreter.surveying([cells], name, layout, choices)
    progress(f"Checking the rows of {name}", 0.7)
    return reading_of(interpreter, cells, grid)


def reading_of(interpreter: Interpreter, cells: pd.DataFrame, grid: Grid) -> FileReading:
    rows = interpreter.rows(cells).reset_index(drop=True)
    keys = settle(rows[[*KEY_COLUMNS, MAY_REPEAT]])
    rows = rows.drop(columns=MAY_REPEAT).assign(**keys, review_id=as_review_ids(identities([keys]), rows.index))
    with_a_role = interpreter.layout.roles.values()
    for name, shown in interpreter.other_columns.items():
        if name not in with_a_role:
            numbers = as_numbers(rows[shown].mask(rows[shown] == name, ""), plain_name(name), grid.decimal_comma)
            rows[shown] = rows[shown] if numbers is None else numbers
    original, ratings = interpreter.original(cells).reset_index(drop=True), interpreter.ratings
    return FileReading(
        interpreter.name, rows, original, ratings.scale, ratings.in_doubt, interpreter.layout.roles, interpreter.notes
    )


def each_file(files: Files, choices: FileChoices) -> list[tuple[Path, str, Choices]]:
    """Each file's path, name and choices. Files of the same name in different folders go by their paths."""
    paths = [Path(files)] if isinstance(files, str | Path) else [Path(file) for file in files]
    chosen = [choices or Choices()] * len(paths) if choices is None or isinstance(choices, Choices) else choices
    names = [path.name for path in paths]
    return [
        (path, _as_text(path.name if names.count(path.name) == 1 and path.name else str(path)), each)
        for path, each in zip(paths, chosen, strict=True)
    ]


def _as_text(path: str) -> str:
    """A path may hold bytes that the system's encoding can't spell, which no table can store."""
    return path.encode(errors="surrogateescape").decode(errors="backslashreplace")


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Start any refusal with the file's name."""
    try:
        yield
    except StarTrackError as error:
        error.args = (f"{name}: {error}",)
        raise


def _held(grid: Grid, name: str, progress: Progress) -> Grid:
    """The same grid, parsed only once however often it is gone through."""

    @cache
    def batches() -> list[pd.DataFrame]:
        found, count = [], 0
        for batch in grid.batches():
            check_review_count((count := count + len(batch)) - 1)  # less the header
            progress(f"Reading {name}", 0.7 * min(grid.share_read(), 1))
            found.append(batch)
        return found

    return replace(grid, batches=lambda: iter(batches()))
