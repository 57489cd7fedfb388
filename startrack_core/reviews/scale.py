"""The ordered levels that ratings are given on."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from startrack_core.errors import StarTrackError

MOST_LEVELS = 11


@dataclass(frozen=True)
class Scale:
    """Rising numeric levels, with a name for each where the ratings were words.

    >>> Scale.between(1, 5).convert([1, 3, 5], to=Scale.between(0, 10)).tolist()
    [0.0, 5.0, 10.0]
    """

    levels: tuple[float, ...]
    labels: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "levels", tuple(float(level) for level in self.levels))
        object.__setattr__(self, "labels", tuple(self.labels) if self.labels else None)
        if len(self.levels) < 2 or not np.all(np.diff(self.levels) > 0):
            raise StarTrackError("A rating scale needs at least two levels, from lowest to highest.")
        if self.labels and len(self.labels) != len(self.levels):
            raise StarTrackError("A rating scale needs one label for each level.")

    @classmethod
    def between(cls, low: float, high: float, step: float = 1) -> "Scale":
        return cls(tuple(np.linspace(low, high, round((high - low) / step) + 1)))

    @classmethod
    def named(cls, labels: list[str] | tuple[str, ...]) -> "Scale":
        """Labels from worst to best; they count from 1."""
        return cls(tuple(range(1, len(labels) + 1)), tuple(labels))

    @classmethod
    def spanning(cls, ratings: ArrayLike) -> "Scale":
        """Whole or half steps over the ratings' range, or evenly spaced bins for finer scores."""
        values = np.unique(np.asarray(ratings, dtype=float))
        low, high = values[0], values[-1]
        for step in (1, 0.5):
            if np.all(values % step == 0) and (high - low) / step < MOST_LEVELS:
                return cls.between(low, high, step)
        if 4 <= np.ceil(high) - np.floor(low) < MOST_LEVELS:
            return cls.between(np.floor(low), np.ceil(high))
        return cls(tuple(values if len(values) <= MOST_LEVELS else np.linspace(low, high, MOST_LEVELS)))

    @property
    def low(self) -> float:
        return self.levels[0]

    @property
    def high(self) -> float:
        return self.levels[-1]

    @property
    def names(self) -> tuple[str, ...]:
        """What to call each level in a table or chart."""
        return self.labels or tuple(f"{level:g}" for level in self.levels)

    def nearest(self, ratings: ArrayLike) -> NDArray[np.intp]:
        """The position of the level closest to each rating; this is how fine scores are binned."""
        levels = np.asarray(self.levels)
        return np.searchsorted((levels[:-1] + levels[1:]) / 2, np.asarray(ratings, dtype=float), side="right")

    def convert(self, ratings: ArrayLike, to: "Scale") -> NDArray[np.float64]:
        """Map ratings linearly, end to end, onto another scale."""
        values = np.asarray(ratings, dtype=float)
        if (self.low, self.high) == (to.low, to.high):
            return values
        return to.low + (values - self.low) * (to.high - to.low) / (self.high - self.low)
