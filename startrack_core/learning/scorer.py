"""What a method must provide. The rater adds the rest: folds, calibration, the decision and the model file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
import pandas as pd

from startrack_core.language.compiled import Array
from startrack_core.language.texts import Texts
from startrack_core.language.tokens import Tokens
from startrack_core.progress import Progress

State = dict[str, Array]
"""All that a scorer has learned, as arrays of numbers."""

FoldOf = Callable[[Tokens], Array]
"""For each review of a batch, the fold that held it out, or `FINAL` if it was not trained on."""


@dataclass(frozen=True)
class Settings:
    n_levels: int
    lexicons: tuple[str, ...]
    appraisal: str  # that lexicon's text
    families: tuple[str, ...]
    reduction: float | None
    seed: int


class Lesson(NamedTuple):
    """The training reviews: each has text, a level counted from zero, and a fold."""

    texts: Texts
    levels: Array
    fold: Array
    original: Array  # False for the later copies of a review


class Scored(NamedTuple):
    scores: Array  # review x score
    fold: Array
    familiarity: Array  # the share of each review's features that the model knows

    @classmethod
    def stack(cls, parts: Sequence["Scored"]) -> "Scored":
        return cls(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))


class Scorer(Protocol):
    """Holds one model for each fold, fitted without that fold, and last the final one."""

    def __init__(self, settings: Settings) -> None: ...

    def fit(self, lesson: Lesson, progress: Progress) -> Scored:
        """Learn, and return the training reviews' out-of-fold scores."""

    def score(self, texts: Texts, fold_of: FoldOf, progress: Progress) -> Scored: ...

    def spreads(self) -> Array:
        """For each score, how much one standard deviation of it may be expected to move the log-odds."""

    def own_levels(self, scores: Array) -> Array | None:
        """The levels by the method's own way of deciding, if it has one."""

    def explain(self, review: Texts, fold: int, direction: Array) -> tuple[pd.DataFrame, float]:
        """Split `scores @ direction` into rows of name, field, start, end and contribution, and a constant."""

    def penetration(self, direction: Array) -> pd.DataFrame:
        """Rows of reduction, lexicon, features, share and weight_share."""

    def state(self) -> State: ...

    def restore(self, state: State) -> None: ...
