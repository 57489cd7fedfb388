"""RR(NC*IDF) feature selection, and the lexicons' share in what it keeps."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from startrack_core.language.compiled import Array
from startrack_core.language.lexicons import LEXICONS

FEWEST_FEATURES = 500
IDF_POWER = 6.0
PAPER_REDUCTIONS = (0.02, 0.10)


def ranked_features(holders: Array, idf_power: float = IDF_POWER) -> Array:
    """The features of two or more reviews, in the order in which the levels pick them.

    `holders` is feature x level: the training reviews of that level which hold the feature, and in a last row all.
    """
    counts, n_reviews = holders[:-1], holders[-1].sum()
    candidates = np.flatnonzero(counts.sum(axis=1) >= 2)
    counts = counts[candidates].astype(float)
    reviews, levels = counts.sum(axis=1), np.arange(counts.shape[1])
    distances = counts @ np.abs(np.subtract.outer(levels, levels)) / reviews[:, None]
    level = distances.argmin(axis=1)
    score = (distances.min(axis=1) + 0.1) * np.log(n_reviews / reviews) ** idf_power
    by_level = np.lexsort((score, level))
    turn = np.arange(len(level)) - np.searchsorted(level[by_level], level[by_level])
    return np.asarray(candidates[by_level[np.argsort(turn, kind="stable")]])


def best_share(ranked: Array, reduction: float) -> Array:
    return ranked[: max(round(reduction * len(ranked)), FEWEST_FEATURES)]


def penetration(holders: Array, sources: Array, weights: Array, reductions: Iterable[float]) -> pd.DataFrame:
    """Among the best features, each lexicon's share of their number and of their absolute weight."""
    ranked, rows = ranked_features(holders), []
    for reduction in sorted({*reductions, *PAPER_REDUCTIONS}):
        kept = best_share(ranked, reduction)
        sizes = np.abs(weights[kept])
        for name, lexicon in LEXICONS.items():
            own = sources[kept] & lexicon.bit > 0
            rows.append(
                (reduction, name, own.sum(), own.sum() / max(len(kept), 1), sizes[own].sum() / (sizes.sum() or 1))
            )
    return pd.DataFrame(rows, columns=["reduction", "lexicon", "features", "share", "weight_share"])
