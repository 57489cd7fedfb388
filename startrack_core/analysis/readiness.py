"""Whether a project has enough ratings to train on."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from startrack_core.learning.lessons import MIN_RATED
from startrack_core.reviews.scale import Scale
from startrack_core.reviews.schema import TEXT_FIELDS

PLENTY_RATED = 300


@dataclass(frozen=True)
class Readiness:
    """Counts of the reviews that have text. `obstacle` says why training can't start, and what to do."""

    rated: int
    unrated: int
    obstacle: str | None = None
    warnings: tuple[str, ...] = ()


def has_text(table: pd.DataFrame) -> NDArray[np.bool_]:
    return np.logical_or.reduce([(table[field] != "").to_numpy() for field in TEXT_FIELDS])


def readiness(table: pd.DataFrame, scale: Scale) -> Readiness:
    """Judge a scored table, in which the analyst's own ratings count too."""
    stars = table["known_stars"][has_text(table)]
    rated, unrated, levels = int(stars.count()), int(stars.isna().sum()), np.unique(scale.nearest(stars.dropna()))
    if rated < MIN_RATED:
        obstacle = (
            f"Training needs at least {MIN_RATED} reviews with both text and stars, and this project has "
            f"{rated or 'none'}. A few hundred give a far better model. Until then, the rankings use "
            f"{'the stars that there are' if rated else 'the tone of the wording'}."
        )
        return Readiness(rated, unrated, obstacle)
    if len(levels) < 2:
        obstacle = (
            f"Every rated review has the same rating ({scale.names[levels[0]]}), so there is no difference to learn. "
            "Add reviews with other ratings."
        )
        return Readiness(rated, unrated, obstacle)
    few = f"With {rated} rated reviews the model will be rough. A few hundred more would help most."
    return Readiness(rated, unrated, warnings=(few,) if rated < PLENTY_RATED else ())
