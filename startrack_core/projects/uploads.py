"""The analyst's files in a project: keeping each as it was read, and combining them into one table."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

import pandas as pd

from startrack_core.errors import StarTrackError
from startrack_core.language.index import index_reviews
from startrack_core.progress import Progress, portion
from startrack_core.projects.contents import Reviews, Upload, now
from startrack_core.projects.loading import add_frame, read_frame
from startrack_core.projects.project import Project
from startrack_core.reviews import limits
from startrack_core.reviews.choices import Question
from startrack_core.reviews.combining import ReviewSet, combine
from startrack_core.reviews.file_reading import FileReading
from startrack_core.reviews.schema import COUNTED, RATED


def upload_id(file: dict[str, Any]) -> str:
    """The same for the same file under the same name, so that adding it again replaces it."""
    return hashlib.sha256(ascii((file["name"], file["hash"])).encode()).hexdigest()[:16]


def counted_ids(rows: pd.DataFrame) -> pd.Series:
    return rows["review_id"][rows["status"].isin(COUNTED)]


def stored_ids(project: Project, upload: Upload) -> pd.Series:
    return counted_ids(read_frame(project, upload.rows_file, f"“{upload.name}”", columns=["review_id", "status"]))


def check_room(review_ids: Sequence[pd.Series]) -> None:
    """Refuse too many reviews from their ids alone, before the project's texts are loaded."""
    if sum(map(len, review_ids)) > limits.MOST_REVIEWS:
        limits.check_review_count(pd.concat(review_ids).nunique())


def keep(project: Project, reading: FileReading, identity: str, name: str) -> Upload:
    """Write a file's rows. `name` tells it from another upload that was called the same."""
    reading = replace(reading, name=name, rows=reading.rows.assign(source_file=name))
    rows_file, original_file = add_frame(project, reading.rows), add_frame(project, reading.original)
    return Upload(identity, name, len(reading.rows), now(), reading.about(), rows_file, original_file)


def restore(project: Project, upload: Upload) -> FileReading:
    """Without the file's own cells, which only the workbook needs."""
    rows = read_frame(project, upload.rows_file, f"“{upload.name}”")
    return FileReading.restore(upload.reading, rows, pd.DataFrame(index=rows.index))


def combined(project: Project, uploads: Sequence[Upload], *, settled: bool) -> ReviewSet:
    """With `settled`, every file keeps the scale that it has been counted on, and no question is asked."""
    readings = [restore(project, upload) for upload in uploads]
    try:
        return combine(readings)
    except Question as question:
        if not settled:
            raise StarTrackError(f"{question.prompt} Add that file again, and choose its scale.") from question
        return combine([replace(reading, scale_in_doubt=False) for reading in readings])


def derive_reviews(project: Project, reviews: ReviewSet, progress: Progress) -> Reviews:
    """Work out and write all that the pages need and that takes no model."""
    table = reviews.table
    index = index_reviews(table, progress=portion(progress, 0, 0.8))
    progress("Saving the reviews", 0.8)
    rated = table.loc[table["status"] == RATED, ["review_id", "rating"]]
    return Reviews(
        count=len(table),
        rated=len(rated),
        has_ratings=reviews.has_ratings,
        ratings_digest=f"{pd.util.hash_pandas_object(rated, index=False).to_numpy().sum():x}",
        scale=asdict(reviews.scale),
        warnings=list(reviews.warnings),
        notes=list(reviews.notes),
        table_file=add_frame(project, table.assign(tone=index.tone)),
        left_out_file=add_frame(project, reviews.rows[~reviews.rows["status"].isin(COUNTED)]),
        index_file=project.files.add(index.save, ".npz"),
    )
