"""From a project's files to a snapshot. Each file is read once a process, so a correction reloads nothing."""

import threading
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from startrack_core.projects import corrections
from startrack_core.projects.contents import Contents
from startrack_core.projects.database import transaction
from startrack_core.projects.faults import Damaged, Outdated
from startrack_core.projects.project import MERGES, OVERRIDE, Project, contents_in
from startrack_core.projects.snapshot import Snapshot, prediction_columns
from startrack_core.reviews.scale import Scale

if TYPE_CHECKING:
    from startrack_core.language.index import PhraseIndex
    from startrack_core.learning.rater import StarRater
    from startrack_core.reviews.report import Report

PROJECTS_IN_MEMORY = 4
_Arguments = ParamSpec("_Arguments")
_Loaded = TypeVar("_Loaded")
_shelves_lock = threading.Lock()


@dataclass
class _Slot:
    lock: threading.Lock = field(default_factory=threading.Lock)
    key: object = None
    value: Any = None


@lru_cache(PROJECTS_IN_MEMORY)
def _shelf(project: Project) -> defaultdict[object, _Slot]:
    return defaultdict(_Slot)


def _shared(
    load: Callable[Concatenate[Project, _Arguments], _Loaded],
) -> Callable[Concatenate[Project, _Arguments], _Loaded]:
    """Keep each project's latest result only. Ten browsers that ask at once wait for one load; other projects don't."""

    def cached(project: Project, /, *arguments: _Arguments.args, **options: _Arguments.kwargs) -> _Loaded:
        with _shelves_lock:
            slot = _shelf(project)[load]
        with slot.lock:
            if slot.key != (arguments, options):
                slot.key = slot.value = None  # let go of the old before loading the new
                slot.value, slot.key = load(project, *arguments, **options), (arguments, options)
            return slot.value

    return cached


def load_snapshot(project: Project) -> Snapshot | None:
    while True:
        try:
            return _snapshot(project, project.version())
        except Outdated:
            continue


def checked_file(project: Project, name: str, what: str) -> Path:
    """A data file's path. One that a job has just retired is not taken for damaged."""
    try:
        return project.files.checked(name, what)
    except Damaged:
        if name in project.contents().files():
            raise
        raise Outdated from None


def read_frame(project: Project, name: str, what: str, columns: list[str] | None = None) -> pd.DataFrame:
    try:
        # Python's own file object takes any path that the platform does.
        with checked_file(project, name, what).open("rb") as content:
            stored = pq.read_table(content, columns=columns)
    except FileNotFoundError:
        raise Outdated from None
    # Taking a few rows from a text column that is in several pieces copies the whole column each time.
    return stored.combine_chunks().to_pandas()


def add_frame(project: Project, frame: pd.DataFrame) -> str:
    return project.files.add(partial(frame.to_parquet, index=False, compression="zstd"), ".parquet")


@_shared
def load_rater(project: Project, name: str) -> "StarRater":
    from startrack_core.learning.rater import StarRater  # scikit-learn and Numba, which many pages can do without

    return StarRater.load(checked_file(project, name, "the model"))


@_shared
def _index(project: Project, name: str) -> "PhraseIndex":
    from startrack_core.language.index import PhraseIndex

    return PhraseIndex.load(checked_file(project, name, "the phrases"))


@_shared
def _table(project: Project, name: str) -> pd.DataFrame:
    return read_frame(project, name, "the reviews")


@_shared
def _report(project: Project, table_file: str, left_out_file: str) -> "Report":
    from startrack_core.reviews.report import Report

    return Report(pd.concat([_table(project, table_file), read_frame(project, left_out_file, "the rows left out")]))


@_shared
def _predictions(project: Project, name: str) -> pd.DataFrame:
    return read_frame(project, name, "the predictions").drop(columns="text_hash")


@_shared
def _merged_products(project: Project, table_file: str, merges: tuple[tuple[str, str], ...]) -> pd.Series:
    return renamed(_table(project, table_file)["product"], dict(merges))


def renamed(products: pd.Series, merges: dict[str, str]) -> pd.Series:
    if not merges:
        return products
    codes, names = products.factorize()
    return pd.Series(pd.array([merges.get(name, name) for name in names], dtype="str").take(codes), products.index)


@_shared
def _snapshot(project: Project, version: str) -> Snapshot | None:
    with transaction(project.folder) as records:
        if records.get("project", "revision") != version:
            raise Outdated
        contents = contents_in(records)
        if contents.reviews is None:
            return None
        scale = Scale(**contents.reviews.scale)
        merges = tuple(sorted(records.get("setting", MERGES, {}).items()))
        override = records.get("setting", OVERRIDE, False)
        standing = corrections.standing(records, scale)
    reviews, model = contents.reviews, contents.model
    table = _table(project, reviews.table_file)
    correction, from_queue = _by_row(standing, table["review_id"])
    rating = table["rating"].to_numpy()
    first, second = (correction, rating) if override else (rating, correction)
    scored = pd.concat([table, _predicted(project, contents, scale, len(table))], axis=1).assign(
        product=_merged_products(project, reviews.table_file, merges),
        correction=correction,
        known_stars=np.where(np.isnan(first), second, first),
    )
    return Snapshot(
        version=version,
        reviews_version=f"{reviews.table_file}-{hash(merges):x}",
        table=scored,
        scale=scale,
        model=model,
        reviews=reviews,
        uploads=contents.uploads,
        from_queue=from_queue,
        load_rater=lambda: load_rater(project, model.file) if model else None,
        load_index=partial(_index, project, reviews.index_file),
        load_report=partial(_report, project, reviews.table_file, reviews.left_out_file),
    )


def _predicted(project: Project, contents: Contents, scale: Scale, count: int) -> pd.DataFrame:
    if contents.model and contents.model.predictions_file:
        return _predictions(project, contents.model.predictions_file)
    return pd.DataFrame(np.nan, pd.RangeIndex(count), prediction_columns(scale))


def _by_row(standing: dict[str, corrections.Correction], review_ids: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    stars, from_queue = np.full(len(review_ids), np.nan), np.zeros(len(review_ids), dtype=bool)
    rows = np.flatnonzero(review_ids.isin(list(standing)))
    found = [standing[review_id] for review_id in review_ids.iloc[rows]]
    stars[rows] = [correction.stars for correction in found]
    from_queue[rows] = [correction.from_queue for correction in found]
    return stars, from_queue
