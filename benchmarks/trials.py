"""Training a method or a peer on one table and rating another, and the error bars on the outcome."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from benchmarks.common import joined_texts, load_split, scale_of
from benchmarks.peers import PEERS, peer_stars
from startrack_core.analysis.measures import macro_mae
from startrack_core.learning.methods import unavailable_reason
from startrack_core.learning.rater import StarRater

DRAWS = 5
_RESAMPLES = 1000


class Trials:
    """Runs each combination of rater and data once, however many tables show it."""

    def __init__(self, data: Path, sets: list[str], peers: list[str], peer_cache: Path | None = None) -> None:
        self.data, self.peers = data, peers
        self.splits = {name: load_split(data, name) for name in sets}
        self._peer_stars = joblib.Memory(peer_cache, verbose=0).cache(peer_stars)
        self._done: dict[tuple[Any, ...], pd.DataFrame | None] = {}

    def run(
        self, rater: str, name: str, *, swapped: bool = False, draw: tuple[int, int] | None = None, **settings: Any
    ) -> pd.DataFrame | None:
        """Each test review's product, rating and prediction; None if the method doesn't suit the set.

        `draw` is the size and the seed of a random part of the training file to learn from.
        """
        key = (rater, name, swapped, draw, *sorted(settings.items()))
        if key not in self._done:
            train, test = self.splits[name][:: -1 if swapped else 1]
            if draw:
                train = train.sample(draw[0], random_state=draw[1])
            self._done[key] = self._rate(rater, train, test, settings)
        return self._done[key]

    def error_with_few(self, rater: str, name: str, size: int, **settings: Any) -> float:
        """MAE^M after learning from `size` reviews, as the mean of several draws."""
        return float(np.mean([error(self.run(rater, name, draw=(size, seed), **settings)) for seed in range(DRAWS)]))

    def _rate(
        self, rater: str, train: pd.DataFrame, test: pd.DataFrame, settings: dict[str, Any]
    ) -> pd.DataFrame | None:
        if rater in PEERS:
            stars = self._peer_stars(rater, joined_texts(train), train["rating"].tolist(), joined_texts(test))
            return test[["product", "rating"]].assign(predicted_stars=stars, expected_stars=stars, confidence=1.0)
        if unavailable_reason(rater, train):
            return None
        return rated(StarRater(rater, scale=scale_of(test), **settings).fit(train, train["rating"]), test)


def rated(rater: StarRater, test: pd.DataFrame) -> pd.DataFrame:
    """Each review's product and rating beside what the rater makes of it."""
    return test[["product", "rating"]].join(rater.rate(test).set_axis(test.index))


def grid(rows: Iterable[str], sets: Iterable[str], cell: Callable[[str, str], object]) -> pd.DataFrame:
    names = list(sets)
    return pd.DataFrame.from_dict({row: [cell(row, name) for name in names] for row in rows}, "index", columns=names)


def error(outcome: pd.DataFrame | None) -> float:
    return np.nan if outcome is None else macro_mae(outcome["rating"], outcome["predicted_stars"])


def error_with_interval(outcome: pd.DataFrame | None) -> str:
    """MAE^M and its 95% bootstrap interval."""
    return "" if outcome is None else _with_interval(_misses(outcome), outcome["rating"], ".3f")


def rise_with_interval(outcome: pd.DataFrame | None, baseline: pd.DataFrame | None) -> str:
    """How much higher one MAE^M is than another on the same reviews, with the paired 95% interval."""
    if outcome is None or baseline is None:
        return ""
    return _with_interval(_misses(outcome) - _misses(baseline), outcome["rating"], "+.3f")


def _misses(outcome: pd.DataFrame) -> pd.Series:
    return (outcome["predicted_stars"] - outcome["rating"]).abs()


def _with_interval(values: pd.Series, levels: ArrayLike, style: str) -> str:
    """The mean over the levels of each level's mean value; reviews are resampled within their level."""
    random, by_level = np.random.default_rng(0), values.groupby(levels)
    resampled = [random.choice(own.to_numpy(), (_RESAMPLES, len(own))).mean(axis=1) for _, own in by_level]
    low, high = np.quantile(np.mean(resampled, axis=0), [0.025, 0.975])
    return f"{by_level.mean().mean():{style}} ({low:{style}} to {high:{style}})"
