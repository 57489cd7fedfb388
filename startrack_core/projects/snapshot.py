"""A project at one moment: what every page and export reads."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from startrack_core.errors import StarTrackError
from startrack_core.projects import corrections
from startrack_core.projects.contents import Lessons, Model, Reviews, Upload
from startrack_core.reviews.scale import Scale
from startrack_core.reviews.schema import probability_columns

if TYPE_CHECKING:
    from startrack_core.language.index import PhraseIndex
    from startrack_core.learning.rater import StarRater
    from startrack_core.reviews.report import Report


def prediction_columns(scale: Scale) -> list[str]:
    return ["predicted_stars", "expected_stars", "confidence", *probability_columns(len(scale.levels))]


@dataclass(frozen=True, eq=False)
class Snapshot:
    """All visitors share it, so treat it as read-only.

    `table` is the scored table, and `from_queue` marks its rows whose correction was picked from a queue.
    `version` changes with anything shown; `reviews_version` only with the rows or the products' names.
    """

    version: str
    reviews_version: str
    table: pd.DataFrame
    scale: Scale
    model: Model | None
    reviews: Reviews
    uploads: tuple[Upload, ...]
    from_queue: NDArray[np.bool_]
    load_rater: Callable[[], "StarRater | None"]
    load_index: Callable[[], "PhraseIndex"]
    load_report: Callable[[], "Report"]

    @property
    def rater(self) -> "StarRater | None":
        return self.load_rater()

    @property
    def index(self) -> "PhraseIndex":
        return self.load_index()

    @property
    def report(self) -> "Report":
        return self.load_report()

    def load_ahead(self) -> threading.Thread:
        """Read the model and the phrases in the background, for the pages that the analyst opens next."""

        def load() -> None:
            with suppress(StarTrackError):  # the page that needs them will say what is wrong
                self.load_rater()
                self.load_index()

        thread = threading.Thread(target=load, daemon=True)
        thread.start()
        return thread

    @property
    def warnings(self) -> list[str]:
        return self.reviews.warnings

    @property
    def notes(self) -> list[str]:
        return self.reviews.notes

    @cached_property
    def truth(self) -> NDArray[np.float64]:
        """For each review, the stars that accuracy may be measured against: never a correction from a queue."""
        return np.where(self.from_queue, self.table["rating"], self.table["known_stars"])

    @cached_property
    def held_out(self) -> pd.DataFrame | None:
        """Predictions that may be judged, with the binned truth as `rating` and the place in `table` as `row`.

        None of them was made by a model that had seen the review. Where no review here has stars, they are the
        model's own held-out predictions, with `row` -1. None without a model.
        """
        if self.model is None:
            return None
        rows = np.flatnonzero(~np.isnan(self.truth) & self.table["predicted_stars"].notna().to_numpy())
        if not len(rows) and not self.model.learned_from_queue:
            rater = self.rater
            if rater is not None and rater.scale_.levels == self.scale.levels:
                return rater.held_out_.assign(row=-1)
        judged = self.table[prediction_columns(self.scale)].iloc[rows].reset_index(drop=True)
        return judged.assign(
            rating=np.asarray(self.scale.levels)[self.scale.nearest(self.truth[rows])],
            row=rows,
            group=self.table["product"].iloc[rows].factorize()[0],
        )

    @cached_property
    def lessons(self) -> Lessons:
        counted = self.table["known_stars"].notna() & self.table["known_stars"].ne(self.table["rating"])
        corrected = self.table[["review_id", "known_stars"]][counted]
        stars = dict(zip(corrected["review_id"], corrected["known_stars"].tolist(), strict=True))
        return Lessons(self.reviews.ratings_digest, self.reviews.rated, corrections.digest(stars))

    @property
    def stale(self) -> str | None:
        """Why the model is not the one that training on today's reviews would give, if it is not."""
        if self.model is None:
            return None
        learned, current = self.model.lessons, self.lessons
        if self.model.origin is not None or learned is None:
            return (
                f"The predictions come from the model of “{self.model.origin}”, which was not trained in this project."
            )
        if learned.ratings != current.ratings:
            return (
                f"The rated reviews have changed since the model was trained ({learned.rated:,} then, "
                f"{current.rated:,} now). Every review is rated with that model; train again to bring it up to date."
            )
        if learned.corrections != current.corrections:
            return (
                "Your corrections have changed since the model was trained. The rankings count them already; "
                "train again for the model to learn from them."
            )
        return None
