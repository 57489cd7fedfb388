"""Turning a ranking of features into a list worth reading: no fragments, and each idea once."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from startrack_core.analysis.feature_counts import as_mask, spread
from startrack_core.analysis.filters import Rows
from startrack_core.analysis.plain_words import FUNCTION_WORDS, LOOSE_ENDS, NEGATIONS
from startrack_core.analysis.word_forms import rough_stem

if TYPE_CHECKING:
    from startrack_core.language.index import PhraseIndex

CANDIDATES_A_PLACE = 25
_SAMPLE = 4000
_SHARED_REVIEWS = 0.5
_TAG = re.compile(r"\[([^\]]*)\]")
_WORD = re.compile(r"\w[\w'’-]*")


@dataclass(frozen=True)
class _Idea:
    """What a feature says, without its strength, word forms or little words."""

    stems: frozenset[str]
    sign: int
    negated: bool

    @classmethod
    def of(cls, name: str, kind: str) -> "_Idea":
        tags = " ".join(_TAG.findall(name)).lower() if kind == "lm" else ""
        words = _WORD.findall((_TAG.sub(" ", name) if kind == "lm" else name).lower())
        negated = any(word in NEGATIONS or word.endswith("n't") for word in words) or "decrease" in tags
        sign = ("positive" in tags) - ("negative" in tags)
        stems = frozenset(rough_stem(word) for word in words if word not in FUNCTION_WORDS)
        return cls(stems, -sign, False) if sign and negated else cls(stems, sign, negated)


def is_fragment(name: str, kind: str) -> bool:
    """Whether a feature makes no sense alone, as "of the" or "room was"."""
    words = _WORD.findall(_TAG.sub(" ", name).lower() if kind == "lm" else name.lower())
    if all(word in FUNCTION_WORDS or not word[0].isalpha() or len(word) < 2 for word in words):
        return True
    return kind == "word group" and (words[0] in LOOSE_ENDS or words[-1] in LOOSE_ENDS or words[-1] in NEGATIONS)


def fold_features(index: "PhraseIndex", ranked: ArrayLike, rows: Rows = None, top: int = 15) -> dict[int, list[int]]:
    """The `top` leading columns of a ranking, each with the lower ones that say the same.

    Two features say the same if they differ only in strength, word form or little words, or if they share a word
    and one mostly occurs in the other's reviews, among `rows`.
    """
    columns = np.asarray(ranked, dtype=np.intp)[: top * CANDIDATES_A_PLACE]
    features = index.features.iloc[columns]
    named = list(zip(features["name"].tolist(), features["kind"].tolist(), strict=True))
    ideas = [_Idea.of(*feature) for feature in named]
    overlaps = _overlaps(index, columns, rows) >= _SHARED_REVIEWS
    leaders: dict[int, list[int]] = {}
    for place, idea in enumerate(ideas):
        if is_fragment(*named[place]):
            continue
        for leader, followers in leaders.items():
            other = ideas[leader]
            if idea == other or (overlaps[leader, place] and idea.stems & other.stems and idea.sign * other.sign >= 0):
                followers.append(place)
                break
        else:
            if len(leaders) < top:
                leaders[place] = []
    return {int(columns[leader]): columns[followers].tolist() for leader, followers in leaders.items()}


def _overlaps(index: "PhraseIndex", columns: NDArray[np.intp], rows: Rows) -> NDArray[np.float64]:
    """For each pair of features, the share of the rarer one's reviews that hold both."""
    sample = spread(np.flatnonzero(as_mask(rows, index.matrix.shape[0])), _SAMPLE)
    held = index.matrix[sample][:, columns].astype(np.float64)
    both = (held.T @ held).toarray()
    return both / np.maximum(np.minimum.outer(both.diagonal(), both.diagonal()), 1)
