"""The workbook's sheets of the analyst's own rows and columns, with the predictions beside them."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd

from startrack_core.analysis.filters import Mask
from startrack_core.progress import Progress, portion
from startrack_core.projects.contents import Upload
from startrack_core.projects.library import numbered
from startrack_core.projects.loading import read_frame
from startrack_core.projects.project import Project
from startrack_core.projects.sheets import Book
from startrack_core.projects.snapshot import Snapshot, prediction_columns
from startrack_core.reviews.schema import COUNTED, STATUSES

_PLACE = ["source_file", "source_row"]
_ROWS_AT_ONCE = 5_000
# Only what Excel shows again as it was typed: no leading zeros, no long ids, no "1.10" that may be a version.
_PLAIN_NUMBER = r"-?(0|[1-9][0-9]{0,10})(\.[0-9]{0,3}[1-9]|\.0)?"
_TWO_DECIMALS = r"-?(0|[1-9][0-9]{0,10})\.[0-9]{2}"
_ISO_DATE = r"(19|20)[0-9]{2}-[0-9]{2}-[0-9]{2}"


def write_rows(book: Book, project: Project, snapshot: Snapshot, kept: Mask, progress: Progress) -> None:
    """Files with the same columns share a sheet. With no filter, every row of every file is there."""
    layouts: dict[tuple[str, ...], list[Upload]] = defaultdict(list)
    for upload in snapshot.uploads:
        layouts[tuple(upload.columns)].append(upload)
    results, fates = _results(snapshot), _fates(snapshot)
    ends = np.cumsum([0, *(sum(upload.rows for upload in uploads) for uploads in layouts.values())])
    for number, uploads in enumerate(layouts.values(), start=1):
        parts = [_in_view(project, upload, results, fates, kept) for upload in uploads]
        own, formats = _typed(pd.concat([original for original, _ in parts], ignore_index=True))
        added = pd.concat([beside for _, beside in parts], ignore_index=True)
        headings = {name: numbered(name, set(own.columns)) for name in added}
        formats |= {headings[name]: "0%" for name in added if name.startswith(("confidence", "probability_"))}
        formats |= {headings[name]: "0.00" for name in added if name in ("expected_stars", "tone")}
        share = portion(progress, *ends[number - 1 : number + 1] / max(ends[-1], 1))
        sheet = book.sheet("Your rows" if number == 1 else f"Your rows {number}")
        sheet.table(_reported(pd.concat([own, added.rename(columns=headings)], axis=1), share), formats)


def _results(snapshot: Snapshot) -> pd.DataFrame:
    """The columns to add, for each counted review."""
    table = snapshot.table
    names = prediction_columns(snapshot.scale) if snapshot.model else ["tone"]
    results = table[names + ["correction"] * bool(table["correction"].notna().any())].astype(float).round(6)
    if snapshot.scale.labels and snapshot.model:
        labels = dict(zip(snapshot.scale.levels, snapshot.scale.labels, strict=True))
        results.insert(1, "predicted_label", table["predicted_stars"].map(labels).astype("str"))
    return results


def _fates(snapshot: Snapshot) -> pd.DataFrame:
    """What became of each row of each file, and its position among the counted reviews (-1 if it is not one)."""
    columns = [*_PLACE, "status"]
    left_out = [snapshot.report.rows(status)[columns] for status in STATUSES if status not in COUNTED]
    counted = snapshot.table[columns].assign(position=np.arange(len(snapshot.table)))
    return pd.concat([counted, *(rows.assign(position=-1) for rows in left_out)])


def _in_view(
    project: Project, upload: Upload, results: pd.DataFrame, fates: pd.DataFrame, kept: Mask
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One file's rows under the filters, and what goes beside them.

    A duplicate gets no prediction, so that an average taken in Excel counts each review once.
    """
    original = read_frame(project, upload.original_file, f"“{upload.name}”")
    found = read_frame(project, upload.rows_file, f"“{upload.name}”", _PLACE).merge(fates, how="left", on=_PLACE)
    position = found["position"].to_numpy()
    shown = kept.all() | (position >= 0) & kept[position]
    beside = results.reindex(position).set_axis(found.index)
    return original[shown], pd.concat([found[["status"]], beside, found[_PLACE]], axis=1)[shown]


def _typed(texts: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, str]]:
    """Turn columns of plain numbers or ISO dates from text into values that Excel can sort and add up."""
    typed, formats = {}, {}
    for name, cells in texts.items():
        filled = cells[cells.notna() & (cells != "")]
        if _all_match(filled, _PLAIN_NUMBER):
            typed[name] = pd.to_numeric(filled)
        elif _all_match(filled, _TWO_DECIMALS):
            typed[name], formats[str(name)] = pd.to_numeric(filled), "0.00"
        elif _all_match(filled, _ISO_DATE) and (days := pd.to_datetime(filled, errors="coerce")).notna().all():
            typed[name] = days
        else:
            typed[name] = cells
    return pd.DataFrame(typed, index=texts.index), formats


def _all_match(cells: pd.Series, pattern: str) -> bool:
    return bool(len(cells)) and all(part.str.fullmatch(pattern).all() for part in (cells[:20], cells))


def _reported(frame: pd.DataFrame, progress: Progress) -> Iterator[pd.DataFrame]:
    for start in range(0, max(len(frame), 1), _ROWS_AT_ONCE):
        progress("Writing your rows", start / max(len(frame), 1))
        yield frame.iloc[start : start + _ROWS_AT_ONCE]
