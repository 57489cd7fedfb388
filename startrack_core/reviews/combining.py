"""Several files as one table: on one scale, with one name for each product and each review counted once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from startrack_core.errors import StarTrackError
from startrack_core.reviews import products
from startrack_core.reviews.cautions import cautions
from startrack_core.reviews.choices import Question
from startrack_core.reviews.columns import repeated
from startrack_core.reviews.file_reading import FileReading
from startrack_core.reviews.identity import KEY_COLUMNS, as_review_ids, counted_copies, identities
from startrack_core.reviews.limits import check_review_count
from startrack_core.reviews.report import Report
from startrack_core.reviews.scale import Scale
from startrack_core.reviews.schema import COUNTED, DUPLICATE, SOURCE_COLUMNS, STANDARD_COLUMNS, other_columns
from startrack_core.reviews.wording import quoted

FIVE_STARS = Scale.between(1, 5)


@dataclass(frozen=True, eq=False)
class ReviewSet:
    """`rows` has every row of the files, in order, and `table` only the reviews that count."""

    rows: pd.DataFrame
    scale: Scale
    has_ratings: bool
    notes: list[str]
    readings: Sequence[FileReading]

    def __repr__(self) -> str:
        counts = ", ".join(f"{count:,} {status}" for status, count in self.report.counts.items() if count)
        return f"<ReviewSet: {counts}>"

    @cached_property
    def table(self) -> pd.DataFrame:
        counts = self.rows["status"].isin(COUNTED)
        return self.rows if counts.all() else self.rows[counts].reset_index(drop=True)

    @cached_property
    def original(self) -> pd.DataFrame:
        """The files' own cells, as text, row for row with `rows`."""
        return _stacked([reading.original for reading in self.readings])

    @cached_property
    def report(self) -> Report:
        return Report(self.rows)

    @cached_property
    def warnings(self) -> list[str]:
        """What to know before training."""
        return cautions(self.table, self.scale)


def combine(readings: Sequence[FileReading], scale: Scale | None = None) -> ReviewSet:
    """Ratings are mapped onto `scale`, or else onto that of the first file with ratings."""
    scale = common_scale(readings, scale) or FIVE_STARS
    spelling = spellings(name for reading in readings for name in other_columns(reading.rows.columns))
    rows = _stacked([_respelled(on_scale(reading.rows, reading.scale, scale), spelling) for reading in readings])
    marks = marked([reading.rows for reading in readings], rows)
    check_review_count(int(marks["status"].isin(COUNTED).sum()))
    rows = rows.assign(product=products.named(rows, products.shown_names(products.mentions(rows))), **marks)
    others = [name for name in other_columns(rows.columns) if name not in KEY_COLUMNS]
    has_ratings = any(reading.scale for reading in readings)
    return ReviewSet(
        rows[[*STANDARD_COLUMNS, *others, *SOURCE_COLUMNS]], scale, has_ratings, all_notes(readings, scale), readings
    )


def common_scale(readings: Sequence[FileReading], scale: Scale | None) -> Scale | None:
    """`scale` if there is one. A file whose own scale is in doubt is never stretched on a guess."""
    if not readings:
        raise StarTrackError("Give at least one file of reviews.")
    scales = [reading.scale for reading in sorted(readings, key=lambda each: each.scale_in_doubt) if reading.scale]
    if scale is None and scales:
        alike = [each for each in scales if (each.low, each.high) == (scales[0].low, scales[0].high)]
        scale = max(alike, key=lambda each: len(each.levels))
    for reading in readings:
        if reading.scale_in_doubt and reading.scale and scale and reading.scale.high != scale.high:
            raise scale_question(reading.name, reading.scale)
    return scale


def scale_question(name: str, seen: Scale) -> Question:
    tops = (seen.high, 5 if seen.high < 5 else 10)
    flags = " or ".join(f'--scale "{name}={seen.low:g}-{top:g}"' for top in tops)
    return Question(
        f"No rating in {quoted(name)} is above {seen.high:g}. Is that the top of its scale?",
        f"Give {flags}.",
        "scale",
        {f"The scale is {seen.low:g} to {top:g}": (seen.low, top) for top in tops},
    )


def on_scale(rows: pd.DataFrame, own: Scale | None, scale: Scale) -> pd.DataFrame:
    return rows.assign(rating=own.convert(rows["rating"], scale)) if own else rows


def marked(keys: Sequence[pd.DataFrame], rows: pd.DataFrame) -> pd.DataFrame:
    """The id, and the status once duplicates are known, of each of `rows`. `keys` are each file's."""
    identity = identities([each[list(KEY_COLUMNS)] for each in keys])
    copies = counted_copies(identity, rows["status"])
    status, reason = rows["status"], rows["status_reason"]
    if (repeats := copies != np.arange(len(rows))).any():
        first = rows[["source_file", "source_row"]].iloc[copies[repeats]].set_axis(rows.index[repeats])
        where = "it repeats row " + first["source_row"].astype("str") + " of " + first["source_file"]
        status, reason = status.mask(repeats, DUPLICATE), reason.mask(repeats, where)
    return pd.DataFrame({"review_id": as_review_ids(identity, rows.index), "status": status, "status_reason": reason})


def all_notes(readings: Sequence[FileReading], scale: Scale) -> list[str]:
    notes = []
    for reading in readings:
        notes += [f"{reading.name}: {note}" for note in reading.notes]
        if (own := reading.scale) and (own.low, own.high) != (scale.low, scale.high):
            notes.append(
                f"{reading.name}: Its ratings, from {own.low:g} to {own.high:g}, "
                f"are mapped onto the scale of {scale.low:g} to {scale.high:g}."
            )
    return notes


def spellings(names: Iterable[str]) -> dict[str, str]:
    """For each column's name, the first spelling of it: "Brand" in one file is "brand" in the next."""
    first: dict[str, str] = {}
    return {name: first.setdefault(name.casefold(), name) for name in names}


def _respelled(rows: pd.DataFrame, spelling: dict[str, str]) -> pd.DataFrame:
    renames: dict[str, str] = {}
    for name in rows.columns:
        if (usual := spelling.get(name, name)) not in rows and usual not in renames.values():
            renames[name] = usual
    return rows.rename(columns=renames)


def _stacked(frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """A column that is text in any file is text in all, and blank where a file lacks it."""
    texts = {
        name for frame in frames for name, column in frame.items() if column.dtype == "str" and (column != "").any()
    }
    numbers = {name for frame in frames for name, column in frame.items() if column.dtype != "str"} - texts
    names = list(dict.fromkeys(name for frame in frames for name in frame.columns))

    def conformed(frame: pd.DataFrame, name: str) -> pd.Series:
        column = frame[name] if name in frame else repeated("", frame.index)
        if name in numbers:
            return pd.Series(np.nan, frame.index) if column.dtype == "str" else column
        return column if column.dtype == "str" else column.astype("str").str.removesuffix(".0").fillna("")

    if len(frames) == 1:
        return frames[0].reset_index(drop=True)
    parts = [pd.DataFrame({name: conformed(frame, name) for name in names}, frame.index) for frame in frames]
    return pd.concat(parts, ignore_index=True)
