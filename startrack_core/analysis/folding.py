"""Turning a ranking of features into a list worth reading: no fragments, and each idea once."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from startrack_core.analysis.aspect_nouns import is_mistagged
from startrack_core.analysis.filters import Rows
from startrack_core.analysis.plain_words import (
    ATTRIBUTE_NOUNS,
    FILLER_NOUNS,
    FUNCTION_WORDS,
    LOOSE_ENDS,
    NEGATIONS,
    PAGE_FURNITURE,
    SAME_THINGS,
    VERDICTS,
    WHOLE_THINGS,
)
from startrack_core.analysis.word_forms import rough_stem, singular
from startrack_core.analysis.wordings import Usage, polarity

if TYPE_CHECKING:
    from startrack_core.language.index import PhraseIndex

CANDIDATES_A_PLACE = 30
_SHARED_REVIEWS = 0.5
_SIMILAR_SOUGHT = 10  # for each place in the list; further down, a feature is not worth naming
_TAG = re.compile(r"\[([^\]]*)\]")
_WORD = re.compile(r"\w[\w'’-]*")
_SAME_STEMS = {rough_stem(word): rough_stem(same) for word, same in SAME_THINGS.items()}
_EMPTY_NOUNS = FILLER_NOUNS - WHOLE_THINGS - {"idea", "touch", "deal", "addition", "condition"}
_WEAK_STEMS = frozenset(map(rough_stem, FILLER_NOUNS | ATTRIBUTE_NOUNS))


@dataclass(frozen=True)
class Folded:
    """A feature that leads a list, as a column of the index, with the columns of those that say the same."""

    column: int
    similar: list[int]
    wordings: list[str]


def fold_features(
    table: pd.DataFrame,
    index: "PhraseIndex",
    ranked: ArrayLike,
    rows: Rows = None,
    top: int = 15,
    *,
    whole_product: Collection[str] = (),
    one_product: bool = True,
) -> list[Folded]:
    """The `top` features of a ranking of columns, as the reviews in `rows` use them.

    Two features say the same if they differ only in strength, word form or empty words (which include those for the
    `whole_product`), or if they share a word and one mostly occurs in the other's reviews.
    `one_product=False` leaves out what only one product's reviews say.
    """
    columns = np.asarray(ranked, dtype=np.intp)[: top * CANDIDATES_A_PLACE]
    usage = Usage(table, index, columns, rows)
    overlapping = usage.overlaps() >= _SHARED_REVIEWS
    weak = _WEAK_STEMS | set(map(rough_stem, whole_product))
    leaders: list[tuple[int, _Idea, Folded]] = []
    for place, (name, kind) in enumerate(zip(usage.names, usage.kinds, strict=True)):
        if len(leaders) == top and place > top * _SIMILAR_SOUGHT:
            break
        if is_fragment(name, kind):
            continue
        idea = _Idea.of(name, kind, weak)
        same = next((folded for at, other, folded in leaders if idea.repeats(other, overlapping[at, place])), None)
        if same is not None:
            same.similar.append(int(columns[place]))
        elif len(leaders) < top and not usage.is_cut_short(place) and usage.is_rightly_tagged(place):
            wordings = usage.wordings(place)
            if PAGE_FURNITURE.isdisjoint(wordings) and (one_product or not usage.is_about_one_product(place)):
                leaders.append((place, idea, Folded(int(columns[place]), [], wordings)))
    return [folded for _, _, folded in leaders]


@lru_cache(maxsize=50_000)
def is_fragment(name: str, kind: str) -> bool:
    """Whether a feature makes no sense alone ("of the", "most part"), or only repeats the rating ("two stars")."""
    words = _WORD.findall(_TAG.sub(" ", name).lower() if kind == "lm" else name.lower())
    if all(word in FUNCTION_WORDS or not word[0].isalpha() or len(word) < 2 for word in words):
        return True
    if words[-1] in ("star", "stars") or "star" in words[:1] or name in PAGE_FURNITURE:
        return True
    if kind == "lm":
        about_nothing = singular(words[-1], _EMPTY_NOUNS) in _EMPTY_NOUNS and FUNCTION_WORDS.issuperset(words[:-1])
        return is_mistagged(words[-1]) or about_nothing or not polarity(name)
    if kind == "phrase":
        return is_mistagged(words[-1]) or set(words[:-1]) <= FUNCTION_WORDS - NEGATIONS
    return kind == "word group" and (words[0] in LOOSE_ENDS or words[-1] in LOOSE_ENDS | NEGATIONS)


@dataclass(frozen=True)
class _Idea:
    """What a feature says: a verdict ("good", "bad", "so-so" or none) on a subject."""

    verdict: str
    negated: bool
    subject: frozenset[str]
    stems: frozenset[str]

    @classmethod
    def of(cls, name: str, kind: str, weak: frozenset[str]) -> "_Idea":
        tags = " ".join(_TAG.findall(name)) if kind == "lm" else ""
        words = _WORD.findall((_TAG.sub(" ", name) if kind == "lm" else name).lower())
        negated = not NEGATIONS.isdisjoint(words)
        verdict = next((VERDICTS[word] for word in words if word in VERDICTS), "")
        if "Positive" in tags or "Negative" in tags:
            verdict = "so-so" if "Low" in tags or "Decrease" in tags else "bad" if "Negative" in tags else "good"
        if negated and verdict:  # "not good" says what "bad" says
            verdict, negated = "bad" if verdict == "good" else "so-so", False
        if kind == "lm" and "] " in name:  # "completely [Negative] camera" is about the camera
            words = _WORD.findall(name.rpartition("] ")[2].lower())
        stems = {word: rough_stem(word) for word in words if word not in FUNCTION_WORDS}
        subject = {_SAME_STEMS.get(stem, stem) for word, stem in stems.items() if word not in VERDICTS}
        subject = subject - weak if verdict or subject - weak else subject
        return cls(verdict, negated, frozenset(subject), frozenset(stems.values()))

    def repeats(self, other: "_Idea", same_reviews: bool) -> bool:
        if (self.verdict, self.negated, self.subject) == (other.verdict, other.negated, other.subject):
            return True
        return same_reviews and bool(self.stems & other.stems) and {self.verdict, other.verdict} != {"good", "bad"}
