"""From what the user hands over to the reviews that a method learns from, or the reason why it can't."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from startrack_core.errors import StarTrackError
from startrack_core.language.compiled import Array
from startrack_core.language.texts import Texts
from startrack_core.learning.folds import assign_folds, fingerprints, originals
from startrack_core.learning.scorer import Lesson
from startrack_core.reviews.scale import Scale

MIN_RATED = 30
MOST_RATED = 200_000
_FEWEST_DISTINCT = 10
_FEW_EXAMPLES = 10


class Prepared(NamedTuple):
    lesson: Lesson
    rows: Array  # where the lesson's reviews stood
    prints: Array
    scale: Scale
    notes: list[str]


def as_ratings(stars: Any, n_reviews: int, scale: Scale | None) -> tuple[Array, Scale | None]:
    """Numbers, NaN for the unrated. Named levels take their order from the scale or from an ordered Categorical."""
    values = pd.Series(np.full(n_reviews, np.nan) if stars is None else stars)
    if len(values) != n_reviews:
        raise StarTrackError(f"There are {n_reviews:,} reviews but {len(values):,} ratings. Give one for each.")
    if not pd.api.types.is_numeric_dtype(values):
        categories = values.cat.categories if isinstance(values.dtype, pd.CategoricalDtype) else None
        if scale is None and categories is not None and categories.dtype == "str" and values.cat.ordered:
            scale = Scale.named(categories.tolist())
        named = dict(zip(scale.names, scale.levels, strict=True)) if scale else {}
        values = values.astype(object).map(lambda value: named.get(value, value)).replace("", None)
    numbers = pd.to_numeric(values, errors="coerce").to_numpy(float, na_value=np.nan)
    for value in values[values.notna().to_numpy() & ~np.isfinite(numbers)].head(1):
        raise StarTrackError(
            f"The rating “{value}” is not a number. For named levels, give their order: "
            'scale=Scale.named(["Poor", "Fair", "Good"]).'
        )
    return numbers, scale


def prepare(texts: Texts, ratings: Array, scale: Scale | None, seed: int) -> Prepared:
    has_text = texts.has_text()
    if not has_text.any():
        raise StarTrackError("None of the reviews has any text, so there is nothing to learn from. Check the columns.")
    rows = np.flatnonzero(has_text & ~np.isnan(ratings))
    if len(rows) < MIN_RATED:
        raise StarTrackError(
            f"Training needs at least {MIN_RATED} reviews with both text and a rating, and there are {len(rows)}. "
            "Add more rated reviews; a few hundred give a far better model."
        )
    given = ratings[rows]
    if scale is None and np.ptp(given):
        scale = Scale.spanning(given)
    if scale is None or not np.ptp(scale.nearest(given)):
        raise StarTrackError(
            f"Every rated review has the same rating ({given[0]:g}), so there is no difference to learn. "
            "Add reviews with other ratings."
        )
    for stray in given[(given < scale.low) | (given > scale.high)][:1]:
        raise StarTrackError(f"The rating {stray:g} lies outside the scale, {scale.low:g} to {scale.high:g}.")
    notes = []
    if len(rows) > MOST_RATED:
        notes.append(f"Trained on a sample of {MOST_RATED:,} of the {len(rows):,} rated reviews, in their proportions.")
        rows = np.sort(rows[proportional_order(scale.nearest(given), seed)[:MOST_RATED]])
    texts, levels = texts if len(rows) == len(texts) else texts.take(rows), scale.nearest(ratings[rows])
    prints = fingerprints(texts)
    original = originals(prints) == np.arange(len(rows))
    if original.sum() < _FEWEST_DISTINCT:
        raise StarTrackError(
            f"The {len(rows):,} rated reviews are copies of only {original.sum()} texts. Add different reviews."
        )
    counts = np.bincount(levels, minlength=len(scale.levels))
    few = [(name, count) for name, count in zip(scale.names, counts, strict=True) if count < _FEW_EXAMPLES]
    if rare := ", ".join(f"{count} rated {name}" for name, count in few):
        notes.append(f"Some levels had very few examples, so they will seldom be predicted well: {rare}.")
    return Prepared(Lesson(texts, levels, assign_folds(prints, levels, seed), original), rows, prints, scale, notes)


def proportional_order(levels: Array, seed: int) -> Array:
    """A random order in which every beginning holds the levels in their natural proportions."""
    shuffled = pd.Series(levels).sample(frac=1, random_state=seed)
    by_level = shuffled.groupby(shuffled)
    return np.asarray((by_level.cumcount() / by_level.transform("size")).sort_values(kind="stable").index)
