"""The words and LM-features that mark each star level."""

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from startrack_core.analysis.feature_counts import as_mask, feature_counts
from startrack_core.analysis.filters import Rows
from startrack_core.analysis.folding import fold_features
from startrack_core.analysis.stars import numbers
from startrack_core.analysis.wordings import typical_wordings
from startrack_core.language.lexicons import LEXICONS
from startrack_core.reviews.scale import Scale

if TYPE_CHECKING:
    from startrack_core.language.index import PhraseIndex

KINDS = {"lm": "LM-feature", "phrase": "Phrase", "word group": "Word group", "word": "Word"}
FEWEST_REVIEWS = 3
PRIOR_REVIEWS = 10
_LEAST_Z = 1.64


def driver_stars(table: pd.DataFrame, rows: Rows = None) -> tuple[NDArray[np.float64], bool]:
    """The stars that sort the reviews into levels (NaN outside `rows`), and whether they are the customers'.

    Predicted stars stand in only where customers gave fewer than two different ratings.
    """
    mask = as_mask(rows, len(table))
    stars = np.where(mask, numbers(table, "rating"), np.nan)
    if np.fmin.reduce(stars, initial=np.inf) < np.fmax.reduce(stars, initial=-np.inf):
        return stars, True
    return np.where(mask, numbers(table, "predicted_stars"), np.nan), False


def star_drivers(
    table: pd.DataFrame,
    index: "PhraseIndex",
    scale: Scale,
    rows: Rows = None,
    *,
    kinds: Collection[str] = ("lm",),
    lexicon: str | None = None,
    levels: Iterable[int] | None = None,
    top: int = 15,
) -> pd.DataFrame:
    """For each level (by position on the scale; all by default), the `top` features that mark it, best first.

    `reviews` counts the reviews with stars that hold the feature and `at_level` those at this level. `lift` says how
    many times as common it is here as elsewhere. `mean_stars` and `effect` rest on customers' stars alone, and are
    NaN without them. `similar` names the features folded into this one; `column` is its place in the index.
    """
    stars, from_customers = driver_stars(table, rows)
    lengths = np.diff(index.matrix.indptr)
    counted = ~np.isnan(stars) & (lengths > 0)
    groups = np.where(counted, scale.nearest(stars), -1)
    n_levels = len(scale.levels)
    counts = feature_counts(index.matrix, groups, n_levels)
    sizes = np.bincount(groups[counted], minlength=n_levels)
    exposure = np.bincount(groups[counted], weights=lengths[counted], minlength=n_levels)

    wanted = index.features["kind"].isin(kinds).to_numpy()
    if lexicon is not None:
        wanted = wanted & (index.features["lexicons"].to_numpy() & LEXICONS[lexicon].bit > 0)
    found = []
    for level in range(n_levels) if levels is None else levels:
        score = np.where(wanted, _marking(counts, exposure, level), 0)
        ranked = np.argsort(-score, kind="stable")[: np.count_nonzero(score > 0)]
        folded = fold_features(index, ranked, groups == level, top)
        wordings = typical_wordings(index, list(folded), groups == level)
        found += [(level, *entry, said) for entry, said in zip(folded.items(), wordings, strict=True)]

    at, columns = (np.array([entry[part] for entry in found], dtype=np.intp) for part in (0, 1))
    features, names = index.features.iloc[columns], index.features["name"]
    holders, at_level = counts[:, columns].sum(axis=0), counts[at, columns]
    mean_stars = effect = np.full(len(columns), np.nan)
    if from_customers and found:
        sums = feature_counts(index.matrix, np.minimum(groups, 0), 1, stars)[0, columns]
        mean_stars, effect = sums / holders, _effect(sums, holders, stars[counted])
    return pd.DataFrame(
        {
            "stars": pd.array([scale.names[level] for level in at], dtype="str"),
            "feature": features["name"].astype("str").array,
            "wordings": pd.array([", ".join(entry[3]) for entry in found], dtype="str"),
            "kind": pd.array([KINDS[kind] for kind in features["kind"]], dtype="str"),
            "lexicons": pd.array([_lexicon_names(bits) for bits in features["lexicons"]], dtype="str"),
            "reviews": holders.astype(int),
            "at_level": at_level.astype(int),
            "lift": (at_level / sizes[at]) / (np.maximum(holders - at_level, 1) / (sizes.sum() - sizes[at])),
            "mean_stars": mean_stars,
            "effect": effect,
            "similar": pd.array([", ".join(names.iloc[entry[2][:12]]) for entry in found], dtype="str"),
            "column": columns,
        }
    )


def _marking(counts: NDArray[np.float64], exposure: NDArray[np.float64], level: int) -> NDArray[np.float64]:
    """How well each feature marks a level; 0 or less for not at all.

    A feature must be commoner here than both below and above, so a middle level gets what peaks there, and not a
    weaker copy of an end's list. Rates are for each feature written, as unhappy customers write longer reviews.
    """
    here = counts[level]
    sides = [side for side in (slice(level), slice(level + 1, None)) if exposure[side].sum() > 0]
    if not sides or exposure[level] == 0:
        return np.zeros(len(here))
    ratios = [_log_ratio(here, exposure[level], counts[side].sum(axis=0), exposure[side].sum()) for side in sides]
    peak = np.min([ratio - error / 2 for ratio, error in ratios], axis=0)
    ratio, error = _log_ratio(here, exposure[level], counts.sum(axis=0) - here, exposure.sum() - exposure[level])
    return np.minimum(peak, ratio - _LEAST_Z * error) * np.log1p(here) * (here >= FEWEST_REVIEWS)


def _log_ratio(here: NDArray, size: float, there: NDArray, other_size: float) -> tuple[NDArray, NDArray]:
    """The log of a ratio of two rates and its standard error, with two pseudo-counts shared out by size."""
    share = size / (size + other_size)
    here, there = here + 2 * share, there + 2 * (1 - share)
    return np.log(here / size) - np.log(there / other_size), np.sqrt(1 / here + 1 / np.maximum(there, 1))


def _effect(sums: NDArray, holders: NDArray, stars: NDArray) -> NDArray[np.float64]:
    """Mean stars with a feature minus without, pulled towards 0 when either group is small."""
    others = len(stars) - holders
    difference = sums / holders - (stars.sum() - sums) / np.maximum(others, 1)
    evidence = holders * others / len(stars)
    return difference * evidence / (evidence + PRIOR_REVIEWS)


def _lexicon_names(bits: int) -> str:
    return ", ".join(lexicon.name for lexicon in LEXICONS.values() if bits & lexicon.bit)
