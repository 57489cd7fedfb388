"""The words and LM-features that mark each star level."""

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import binom, false_discovery_control

from startrack_core.analysis.feature_counts import feature_counts
from startrack_core.analysis.filters import Rows, as_mask
from startrack_core.analysis.folding import Folded, fold_features
from startrack_core.analysis.stars import numbers
from startrack_core.analysis.aspect_nouns import sample_text, whole_product_words
from startrack_core.language.lexicons import LEXICONS
from startrack_core.reviews.scale import Scale

if TYPE_CHECKING:
    from startrack_core.language.index import PhraseIndex

KINDS = {"lm": "LM-feature", "phrase": "Phrase", "word group": "Word group", "word": "Word"}
FEWEST_REVIEWS = 3
PRIOR_REVIEWS = 10
CHANCE_FINDINGS = 0.2
_SMOOTHING_WIDTH = 0.1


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
    whole_product = whole_product_words(sample_text(table))
    found: list[tuple[int, Folded]] = []
    for level in range(n_levels) if levels is None else levels:
        ranked = _ranked(counts, exposure, level, wanted)
        folded = fold_features(table, index, ranked, groups == level, top, whole_product=whole_product, one_product=False)
        found += [(level, feature) for feature in folded]

    at = np.array([level for level, _ in found], dtype=np.intp)
    columns = np.array([feature.column for _, feature in found], dtype=np.intp)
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
            "wordings": pd.array([", ".join(feature.wordings) for _, feature in found], dtype="str"),
            "kind": pd.array([KINDS[kind] for kind in features["kind"]], dtype="str"),
            "lexicons": pd.array([_lexicon_names(bits) for bits in features["lexicons"]], dtype="str"),
            "reviews": holders.astype(int),
            "at_level": at_level.astype(int),
            "lift": (at_level / sizes[at]) / (np.maximum(holders - at_level, 1) / (sizes.sum() - sizes[at])),
            "mean_stars": mean_stars,
            "effect": effect,
            "similar": pd.array([", ".join(names.iloc[feature.similar[:12]]) for _, feature in found], dtype="str"),
            "column": columns,
        }
    )


def _ranked(counts: NDArray[np.float64], exposure: NDArray[np.float64], level: int, wanted: NDArray) -> NDArray[np.intp]:
    """The columns that mark a level, best first.

    A feature marks only the level where it is commonest, so a middle level gets what peaks there, and not a weaker
    copy of an end's list. Rates are for each feature written, as unhappy customers write longer reviews.
    """
    totals = counts.sum(axis=0)
    columns = np.flatnonzero(wanted & (totals >= FEWEST_REVIEWS))
    if not len(columns) or not 0 < exposure[level] < exposure.sum():
        return columns[:0]
    counts, totals = counts[:, columns], totals[columns]
    # On a fine scale, neighbours lend their evidence: 6 and 7 out of 10 are thin, and mean much the same.
    steps = np.linspace(0, 1, len(exposure))
    lending = np.exp(-(((steps[:, None] - steps) / _SMOOTHING_WIDTH) ** 2))
    lending[:, exposure == 0] = lending[exposure == 0] = 0
    peaks = np.argmax(lending @ counts / np.maximum(lending @ exposure, 1)[:, None], axis=0)
    near = (np.abs(steps - steps[level]) < 1.5 * _SMOOTHING_WIDTH) & (exposure > 0)
    near = np.arange(len(steps)) == level if near.sum() == np.count_nonzero(exposure) else near
    here, share = counts[near].sum(axis=0), exposure[near].sum() / exposure.sum()

    # Of thousands of features, some would peak at any level by luck.
    chance = false_discovery_control(binom.sf(here - 1, totals, share))
    real = (chance <= CHANCE_FINDINGS) & (peaks == level) & (counts[level] >= FEWEST_REVIEWS)
    inside, outside = here + 2 * share, totals - here + 2 * (1 - share)
    log_ratio = np.log(inside / share) - np.log(outside / (1 - share))
    score = (log_ratio - np.sqrt(1 / inside + 1 / np.maximum(outside, 1))) * np.log1p(here) ** 2
    return columns[real][np.argsort(-score[real], kind="stable")]


def _effect(sums: NDArray, holders: NDArray, stars: NDArray) -> NDArray[np.float64]:
    """Mean stars with a feature minus without, pulled towards 0 when either group is small."""
    others = len(stars) - holders
    difference = sums / holders - (stars.sum() - sums) / np.maximum(others, 1)
    evidence = holders * others / len(stars)
    return difference * evidence / (evidence + PRIOR_REVIEWS)


def _lexicon_names(bits: int) -> str:
    return ", ".join(lexicon.name for lexicon in LEXICONS.values() if bits & lexicon.bit)
