"""Whether the unrated reviews look like those that the model learned from."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from startrack_core.analysis.filters import Rows, as_mask, is_blank
from startrack_core.analysis.stars import known_stars, numbers
from startrack_core.reviews.schema import TEXT_FIELDS

if TYPE_CHECKING:
    from startrack_core.learning.rater import StarRater

_FEWEST_REVIEWS = 20
_SAMPLE = 2_000
_UNUSUAL = 0.05
"""A review is unfamiliar if the model knows less of it than of all but this share of its training reviews."""
_TOO_MANY = 0.25
_LENGTH_RATIO = 2.5


def unfamiliar_warning(table: pd.DataFrame, rater: "StarRater | None", rows: Rows = None) -> str | None:
    """Plain words on how the reviews with predicted stars differ from the training reviews, if they do."""
    starred, scored = ~np.isnan(known_stars(table)), ~np.isnan(numbers(table, "expected_stars"))
    unrated = np.flatnonzero(as_mask(rows, len(table)) & scored & ~starred)
    if rater is None or len(unrated) < _FEWEST_REVIEWS:
        return None
    trained = np.flatnonzero(numbers(table, "trained_on") == 1 if "trained_on" in table else scored & starred)
    texts = _sample(table, unrated)
    signs = [
        _strange_words(numbers(table, "familiarity", unrated), numbers(rater.held_out_, "familiarity")),
        _other_length(texts, _sample(table, trained)),
        _other_fields(texts, rater.fields_),
    ]
    if not any(signs):
        return None
    return (
        f"The unrated reviews look unlike those that the model learned from: {'; '.join(filter(None, signs))}. "
        "Their predicted stars may be further off than the intervals say. Rate some of them and train again."
    )


def _sample(table: pd.DataFrame, positions: np.ndarray) -> pd.DataFrame:
    fields = [field for field in TEXT_FIELDS if field in table]
    return table[fields].iloc[positions[:: len(positions) // _SAMPLE + 1]].fillna("")


def _strange_words(familiarity: np.ndarray, in_training: np.ndarray) -> str | None:
    if np.isnan(in_training).all():
        return None
    share = np.mean(familiarity < np.nanquantile(in_training, _UNUSUAL))
    return f"{share:.0%} of them use unusually many words that it doesn't know" if share > _TOO_MANY else None


def _other_length(unrated: pd.DataFrame, trained: pd.DataFrame) -> str | None:
    if len(trained) < _FEWEST_REVIEWS or unrated.empty:
        return None
    theirs, ours = (np.median(sum(texts[field].str.len() for field in texts)) for texts in (unrated, trained))
    if max(theirs, ours) <= _LENGTH_RATIO * min(theirs, ours):
        return None
    return f"they are much {'shorter' if theirs < ours else 'longer'} ({theirs:,.0f} characters against {ours:,.0f})"


def _other_fields(unrated: pd.DataFrame, known: tuple[str, ...]) -> str | None:
    new = [field for field in unrated if field not in known and is_blank(unrated[field]).mean() < 0.5]
    return f"they have {' and '.join(new)} columns, which its training reviews lacked" if set(new) - {"title"} else None
