"""Which words of one review pushed its prediction up or down."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from startrack_core.analysis.plain_words import FUNCTION_WORDS, LOOSE_ENDS, NEGATIONS

_WORD_OR_MARK = re.compile(r"\w+(?:['’-]\w+)*|\S")
_JOINING_SHARE = 0.35
_MOST_WORDS = 4
_FAINTEST, _FAINTEST_SHARE = 0.005, 0.08
WHOLE_TEXT = "(the text as a whole)"


def word_pushes(review: Mapping[Any, Any], contributions: pd.DataFrame) -> pd.DataFrame:
    """Each word and mark of a review with its part of the contributions that have a place: field, start, end, push.

    A model's features overlap ("not", "not good", `not [Positive] room`), so each is shared out among its words.
    """
    parts = []
    for field, own in contributions[contributions["start"] >= 0].groupby("field", observed=True):
        starts, ends = np.array([match.span() for match in _WORD_OR_MARK.finditer(review[field])]).T
        first = np.searchsorted(ends, own["start"], side="right")
        stop = np.maximum(np.searchsorted(starts, own["end"]), first + 1)
        share = own["contribution"].to_numpy() / (stop - first)
        steps = np.bincount(first, share, len(starts) + 2) - np.bincount(stop, share, len(starts) + 2)
        parts.append(pd.DataFrame({"field": field, "start": starts, "end": ends, "push": steps.cumsum()[:-2]}))
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=["field", "start", "end", "push"])


def _with_negations_joined(review: Mapping[Any, Any], words: pd.DataFrame) -> list[tuple[str, int, int, float]]:
    """Make "not very good" one unit, or its "very good" would be listed as pushing the review up."""
    units: list[tuple[str, int, int, float]] = []
    reach = 0
    for field, start, end, push in words.itertuples(index=False):
        word = review[field][start:end].lower().replace("’", "'")
        if reach and word[0].isalnum() and units[-1][0] == field:
            units[-1] = (field, units[-1][1], end, units[-1][3] + push)
            reach = reach - 1 if word in FUNCTION_WORDS else 0
        else:
            units.append((field, start, end, push))
            reach = _MOST_WORDS - 1 if word in NEGATIONS or word.endswith("n't") else 0
    return units


def strongest_pushes(review: Mapping[Any, Any], contributions: pd.DataFrame, most: int = 4) -> pd.DataFrame:
    """Up to `most` runs of words for each direction, strongest first: words (as typed), push.

    A run grows from a telling word over the neighbours that push nearly as hard, as in "easy to use".
    What has no place, such as the lexicons' totals, is listed as `WHOLE_TEXT`.
    """
    units = _with_negations_joined(review, word_pushes(review, contributions))
    fields, starts, ends, push = zip(*units, strict=True) if units else ((), (), (), ())
    words = [review[field][start:end].lower() for field, start, end in zip(fields, starts, ends, strict=True)]
    free = [word[0].isalnum() for word in words]

    def joins(at: int, seed: int) -> bool:
        return (
            0 <= at < len(free) and free[at] and fields[at] == fields[seed] and push[at] / push[seed] >= _JOINING_SHARE
        )

    runs: dict[tuple[str, bool], tuple[str, float]] = {}
    for seed in np.argsort(-np.abs(push), kind="stable")[: 20 * most].tolist():
        if not free[seed] or words[seed] in LOOSE_ENDS or len(words[seed]) < 2 or abs(push[seed]) < _FAINTEST:
            continue
        first = last = seed
        while last - first + 1 < _MOST_WORDS and (open_ends := [at for at in (first - 1, last + 1) if joins(at, seed)]):
            joined = max(open_ends, key=lambda at: abs(push[at]))
            first, last = min(first, joined), max(last, joined)
        while words[first] in LOOSE_ENDS:
            first += 1
        while words[last] in LOOSE_ENDS:
            last -= 1
        free[first : last + 1] = [False] * (last + 1 - first)
        typed = " ".join(review[fields[seed]][starts[first] : ends[last]].split())
        shown, earlier = runs.get((typed.lower(), push[seed] > 0), (typed, 0.0))
        runs[typed.lower(), push[seed] > 0] = shown, earlier + sum(push[first : last + 1])
    whole = (WHOLE_TEXT, float(contributions.loc[contributions["start"] < 0, "contribution"].sum()))
    ranked = sorted([*runs.values(), whole], key=lambda run: -abs(run[1]))
    ranked = [run for run in ranked if abs(run[1]) >= max(_FAINTEST_SHARE * abs(ranked[0][1]), _FAINTEST)]
    kept = [run for sign in (1, -1) for run in [run for run in ranked if run[1] * sign > 0][:most]]
    return pd.DataFrame(kept, columns=["words", "push"])
