"""The words and LM-features that mark each star level."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import bdtrc
from scipy.stats import false_discovery_control

from startrack_core.analysis.aspect_nouns import sample_text, whole_product_words
from startrack_core.analysis.feature_counts import feature_counts, rows_with
from startrack_core.analysis.filters import Rows, as_mask
from startrack_core.analysis.folding import CANDIDATES_A_PLACE, Folded, fold_features
from startrack_core.analysis.stars import numbers
from startrack_core.analysis.wordings import polarity
from startrack_core.language.lexicons import LEXICONS
from startrack_core.reviews.scale import Scale

if TYPE_CHECKING:
    from startrack_core.language.index import PhraseIndex

KINDS = {"lm": "LM-feature", "phrase": "Phrase", "word group": "Word group", "word": "Word"}
FEWEST_REVIEWS = 3
PRIOR_REVIEWS = 10
CHANCE_FINDINGS = 0.2
_SMOOTHING_WIDTH = 0.1
_LEAST_LIFT = 1.2
_COST_OF_A_TAG = 0.93


@dataclass(frozen=True, eq=False)
class Levels:
    """The reviews that drivers are counted in, sorted into star levels."""

    stars: NDArray[np.float64]
    level_of: NDArray[np.intp]
    """Each review's position on the scale; -1 if it is filtered out, or lacks stars or text."""
    sizes: NDArray[np.intp]
    from_customers: bool


def driver_levels(table: pd.DataFrame, index: "PhraseIndex", scale: Scale, rows: Rows = None) -> Levels:
    """Predicted stars stand in only where customers gave fewer than two different ratings."""
    mask = as_mask(rows, len(table)) & (np.diff(index.matrix.indptr) > 0)
    stars = np.where(mask, numbers(table, "rating"), np.nan)
    predicted = np.where(mask, numbers(table, "predicted_stars"), np.nan)
    varied = np.fmin.reduce(stars, initial=np.inf) < np.fmax.reduce(stars, initial=-np.inf)
    from_customers = bool(varied or not (np.isnan(stars) & ~np.isnan(predicted)).any())
    stars = stars if from_customers else predicted
    level_of = np.where(np.isnan(stars), -1, scale.nearest(stars))
    return Levels(stars, level_of, np.bincount(level_of[level_of >= 0], minlength=len(scale.levels)), from_customers)


def driver_reviews(index: "PhraseIndex", levels: Levels, column: int, level: int) -> NDArray[np.intp]:
    """The positions of the counted reviews that hold a feature: those at `level` first, then the nearest."""
    rows = rows_with(index.matrix, column)
    rows = rows[levels.level_of[rows] >= 0]
    return rows[np.argsort(np.abs(levels.level_of[rows] - level), kind="stable")]


def star_drivers(
    table: pd.DataFrame,
    index: "PhraseIndex",
    scale: Scale,
    rows: Rows = None,
    *,
    kinds: Collection[str] = ("lm",),
    lexicon: str | None = None,
    top: int = 15,
) -> pd.DataFrame:
    """For each level, the `top` features that mark it, best first.

    `reviews` counts the reviews with stars that hold the feature and `at_level` those at this level. `lift` says how
    many times as common it is here as elsewhere. `mean_stars` and `effect` rest on customers' stars alone, and are
    NaN without them. `similar` names the features folded into this one; `column` is its place in the index.
    """
    levels = driver_levels(table, index, scale, rows)
    stars, groups, sizes = levels.stars, levels.level_of, levels.sizes
    counted = groups >= 0
    counts = feature_counts(index.matrix, groups, len(sizes))
    exposure = np.bincount(groups[counted], np.diff(index.matrix.indptr)[counted], len(sizes)).astype(float)

    wanted = index.features["kind"].isin(kinds).to_numpy()
    if lexicon is not None:
        wanted = wanted & (index.features["lexicons"].to_numpy() & LEXICONS[lexicon].bit > 0)
    candidates = np.flatnonzero(wanted & (counts.sum(axis=0) >= FEWEST_REVIEWS))
    # Of two features that do as well, the one with fewer tags is easier to read.
    plainness = _COST_OF_A_TAG ** index.features["name"].iloc[candidates].str.count(r"\[").to_numpy()
    whole_product = whole_product_words(sample_text(table))
    found: list[tuple[int, Folded]] = []
    for level, (marks, scores) in enumerate(_markers(counts[:, candidates], exposure, sizes)):
        ranked = candidates[marks][np.argsort(-(scores * plainness)[marks], kind="stable")]
        if end := {0: -1, len(sizes) - 1: 1}.get(level):  # praise at one star is a mistagging, or sarcasm
            ranked = ranked[: top * CANDIDATES_A_PLACE]
            ranked = ranked[[polarity(name) != -end for name in index.features["name"].iloc[ranked].tolist()]]
        folded = fold_features(
            table, index, ranked, groups == level, top, whole_product=whole_product, one_product=False
        )
        found += [(level, feature) for feature in folded]

    at = np.array([level for level, _ in found], dtype=np.intp)
    columns = np.array([feature.column for _, feature in found], dtype=np.intp)
    features, names = index.features.iloc[columns], index.features["name"]
    holders, at_level = counts[:, columns].sum(axis=0), counts[at, columns]
    mean_stars = effect = np.full(len(columns), np.nan)
    if levels.from_customers and found:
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
            "similar": pd.array([", ".join(names.iloc[feature.similar[:6]]) for _, feature in found], dtype="str"),
            "column": columns,
        }
    )


def drivers_to_show(
    table: pd.DataFrame, index: "PhraseIndex", scale: Scale, rows: Rows, kind: str, lexicon: str | None
) -> tuple[pd.DataFrame, Levels]:
    """By customers' stars or, where those are too few to show anything and most reviews lack them, by predicted."""
    find = partial(star_drivers, index=index, scale=scale, rows=rows, kinds=[kind], lexicon=lexicon)
    drivers, levels = find(table), driver_levels(table, index, scale, rows)
    if drivers.empty:
        unrated = table.assign(rating=np.nan)
        predicted = driver_levels(unrated, index, scale, rows)
        if predicted.sizes.sum() > 2 * levels.sizes.sum():
            return find(unrated), predicted
    return drivers, levels


def _markers(
    counts: NDArray[np.float64], exposure: NDArray[np.float64], sizes: NDArray[np.intp]
) -> Iterator[tuple[NDArray[np.bool_], NDArray[np.float64]]]:
    """For each level: which features mark it, and how well.

    A feature marks only the level where it is commonest, so a middle level gets what peaks there, and not a weaker
    copy of an end's list. Rates are for each feature written, as unhappy customers write longer reviews.
    """
    totals, used = counts.sum(axis=0), exposure > 0
    if used.sum() < 2 or not len(totals):
        return
    # On a fine scale, neighbours lend their evidence: 6 and 7 out of 10 are thin, and mean much the same.
    steps = np.linspace(0, 1, len(exposure))
    lending = np.exp(-(((steps[:, None] - steps) / _SMOOTHING_WIDTH) ** 2)) * np.outer(used, used)
    peaks = np.argmax(lending @ counts / np.maximum(lending @ exposure, 1)[:, None], axis=0)
    for level, step in enumerate(steps):
        near = (np.abs(steps - step) < 1.5 * _SMOOTHING_WIDTH) & used
        near = steps == step if near.sum() == used.sum() or not used[level] else near
        here, share = counts[near].sum(axis=0), max(exposure[near].sum(), 1) / exposure.sum()
        inside, outside = here + 2 * share, totals - here + 2 * (1 - share)
        log_ratio = np.log(inside / share) - np.log(outside / (1 - share))
        score = (log_ratio - np.sqrt(1 / inside + 1 / np.maximum(outside, 1))) * np.log1p(here) ** 2

        commoner = counts[level] * (sizes.sum() - sizes[level]) >= _LEAST_LIFT * (totals - counts[level]) * sizes[level]
        marks = (peaks == level) & (counts[level] >= FEWEST_REVIEWS) & commoner & (score > 0)
        yield marks & _beyond_chance(counts, exposure, marks, [near, steps <= step, steps >= step]), score


def _beyond_chance(
    counts: NDArray[np.float64], exposure: NDArray[np.float64], tried: NDArray[np.bool_], spans: list[NDArray[np.bool_]]
) -> NDArray[np.bool_]:
    """Of thousands of features, some would peak at any level by luck. Which of those `tried` are real?

    One must stand out in one of the `spans` of levels: two-star reviews are few, but share much with one-star reviews.
    The allowance for false findings is shared out by use, since little can be shown of a rare feature anyway.
    """
    totals, chance = counts.sum(axis=0), np.ones(counts.shape[1])
    spans = [span for span in np.unique(spans, axis=0) if exposure[~span].any()]
    for span in spans:
        inside = counts[span][:, tried].sum(axis=0)
        tail = bdtrc(inside - 1, totals[tried].astype(int), exposure[span].sum() / exposure.sum())
        chance[tried] = np.minimum(chance[tried], tail * len(spans) * totals.mean() / totals[tried])
    return false_discovery_control(chance) <= CHANCE_FINDINGS


def _effect(sums: NDArray, holders: NDArray, stars: NDArray) -> NDArray[np.float64]:
    """Mean stars with a feature minus without, pulled towards 0 when either group is small."""
    others = len(stars) - holders
    difference = sums / holders - (stars.sum() - sums) / np.maximum(others, 1)
    evidence = holders * others / len(stars)
    return difference * evidence / (evidence + PRIOR_REVIEWS)


def _lexicon_names(bits: int) -> str:
    return ", ".join(lexicon.name for lexicon in LEXICONS.values() if bits & lexicon.bit)
