"""What really changed between two periods: products, phrases, and what could be mistaken for a change."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from startrack_core.analysis.filters import Rows
from startrack_core.analysis.model_error import model_error
from startrack_core.analysis.names import counted_groups, short_name
from startrack_core.analysis.periods import Periods, default_periods
from startrack_core.analysis.phrase_changes import PHRASE_COLUMNS, phrase_changes, readable_phrases
from startrack_core.analysis.scores import Z_95
from startrack_core.analysis.significance import FALSE_DISCOVERY_RATE, discoveries
from startrack_core.analysis.star_changes import (
    FEWEST_REVIEWS,
    Codes,
    budget_weights,
    comparable_stars,
    like_for_like,
    side_totals,
    star_changes,
)
from startrack_core.analysis.stars import (
    TONE_SCALE,
    Floats,
    group_codes,
    group_heading,
    has_stars,
    known_stars,
    numbers,
    review_stars,
)
from startrack_core.analysis.sums import product_sums
from startrack_core.reviews.scale import Scale
from startrack_core.reviews.wording import listed

if TYPE_CHECKING:
    from startrack_core.language.index import PhraseIndex
    from startrack_core.learning.rater import StarRater

__all__ = ["Changes", "Periods", "default_periods", "later_reviews", "what_changed"]

_BUDGETS = (0.05, 0.7, 0.25)
"""The shares of the false-discovery budget for all reviews together, for the groups, and for the phrases."""
_NAMED = 3
_LEAST_OVERLAP = 0.25
_NOTABLE_RATED_SHIFT = 0.1
_NOTABLE_MIX_SHIFT = 0.15


@dataclass(frozen=True)
class Changes:
    """`groups` has a row for each product (or brand...) with enough reviews, real moves first.

    Its columns: the name, verdict ("rose", "fell" or "no clear change"), reviews_before, reviews_after, before,
    after, change, low, high, p_value, and for roll-ups like_for_like. `overall` is the same for all reviews
    together, or None if they are too few. `phrases` lists only real changes, of `phrases_moved` before folding.
    """

    periods: Periods
    tone: bool
    reviews: tuple[int, int]
    overall: pd.Series | None
    groups: pd.DataFrame
    untested: int
    phrases: pd.DataFrame
    phrases_moved: int
    notes: list[str]

    @property
    def movers(self) -> pd.DataFrame:
        return self.groups[self.groups["verdict"] != "no clear change"]

    def describe(self, noun: str = "product") -> str:
        """The answer in a sentence or two."""
        if self.groups.empty:
            return f"No {noun} has {FEWEST_REVIEWS} or more reviews in both periods, so none can be compared."
        compared = f"{counted_groups(len(self.groups), noun)} compared"
        if self.movers.empty:
            return f"Of {compared}, none moved by more than chance explains."
        rose, fell = (int((self.groups["verdict"] == verdict).sum()) for verdict in ("rose", "fell"))
        largest = self.movers.head(_NAMED)[[self.groups.columns[0], "change"]]
        named = "; ".join(f"{short_name(name)} ({change:+.2f})" for name, change in largest.to_numpy())
        which = "The largest moves" if rose + fell > _NAMED else "The move" + "s" * (rose + fell > 1)
        return f"Of {compared}, {rose or 'none'} really rose and {fell or 'none'} really fell. {which}: {named}."


def what_changed(
    table: pd.DataFrame,
    scale: Scale,
    periods: Periods,
    *,
    rater: "StarRater | None" = None,
    rows: Rows = None,
    by: str = "product",
    index: "PhraseIndex | None" = None,
) -> Changes:
    """Compare two periods of a scored table. Phrases are compared too if its phrase `index` is given.

    All the tests share one false-discovery budget of 5%.
    """
    tone = not has_stars(table)
    all_sides = periods.sides(table, rows)
    all_products, _ = group_codes(table, "product")
    usable = np.flatnonzero((all_sides >= 0) & ~np.isnan(numbers(table, "tone") if tone else review_stars(table)))
    sides, products = all_sides[usable], all_products[usable]
    codes, names = group_codes(table, by, usable)
    if tone:
        stars, doubt, scale = numbers(table, "tone", usable), np.zeros(len(usable)), TONE_SCALE
    else:
        error = model_error(rater, scale, product_sums(table, scale))
        stars, doubt = comparable_stars(table, scale, error, products, usable)

    together = np.zeros_like(codes)
    overall = star_changes(stars, doubt, together, sides, scale)
    overall["like_for_like"] = like_for_like(stars, together, products, sides).reindex(overall.index)
    groups = star_changes(stars, doubt, codes, sides, scale)
    if by != "product":
        groups["like_for_like"] = like_for_like(stars, codes, products, sides).reindex(groups.index)

    counts = side_totals(products, sides, int(all_products.max(initial=0)) + 1)
    overlapping = counts[:, counts.min(axis=0) > 0].sum() >= _LEAST_OVERLAP * len(usable)
    phrases = pd.DataFrame({"p_value": np.empty(0)})
    if index is not None:
        phrases = phrase_changes(index, all_products if overlapping else np.zeros_like(all_products), all_sides)
    of_all, of_groups, of_phrases = (numbers(tests, "p_value") for tests in (overall, groups, phrases))
    # However large its weight, a group whose own interval holds zero is never called real.
    of_groups = np.where(of_groups <= FALSE_DISCOVERY_RATE, of_groups / budget_weights(groups), np.inf)
    real = discoveries([of_all, of_groups, of_phrases], _BUDGETS)
    for tests, found in zip((overall, groups), real, strict=False):
        tests.insert(0, "verdict", np.select([~found, tests["change"] > 0], ["no clear change", "rose"], "fell"))
    groups.insert(0, group_heading(by, groups.columns), names[groups.index])
    order = np.lexsort((groups["p_value"], -groups["change"].abs() * real[1], ~real[1]))
    groups = groups.iloc[order].reset_index(drop=True)

    notes = [_rated_note(~np.isnan(known_stars(table, usable)), sides), _mix_note(counts, overall)]
    notes += [_range_note(groups), _market_note(overall, groups)]
    if index is not None and not overlapping:
        notes.append("Few products have reviews in both periods, so phrases are compared across different products.")
    return Changes(
        periods,
        tone,
        (int(counts[0].sum()), int(counts[1].sum())),
        overall.iloc[0] if len(overall) else None,
        groups,
        len(np.unique(codes)) - len(groups),
        readable_phrases(table, index, phrases[real[2]], all_sides)
        if index is not None
        else pd.DataFrame(columns=[*PHRASE_COLUMNS, "column"]),
        int(real[2].sum()),
        [note for note in notes if note and len(overall)],
    )


def later_reviews(table: pd.DataFrame, by: str, group: pd.Series, sides: Codes) -> Codes:
    """Where the later reviews of a row of `Changes.groups` are: the worst first if it went down, else the best."""
    codes, names = group_codes(table, by)
    rows = np.flatnonzero((sides == 1) & (names == group.iloc[0])[codes])
    values = review_stars(table, rows) if has_stars(table) else numbers(table, "tone", rows)
    return rows[np.argsort(values if group["change"] < 0 else -values, kind="stable")]


def _rated_note(rated: np.ndarray, sides: Codes) -> str | None:
    counts = np.maximum(np.bincount(sides, minlength=2), 1)
    before, after = np.bincount(sides, rated, minlength=2) / counts
    pooled = rated.sum() / counts.sum()
    if abs(after - before) < max(_NOTABLE_RATED_SHIFT, Z_95 * np.sqrt(pooled * (1 - pooled) * (1 / counts).sum())):
        return None
    return (
        f"The share of reviews with stars of their own went from {before:.0%} to {after:.0%}. The model's error is "
        "allowed for, but reviews from another source may simply be kinder or harsher."
    )


def _market_note(overall: pd.DataFrame, groups: pd.DataFrame) -> str | None:
    if overall.empty or len(groups) < 3:
        return None
    verdict, change = overall.iloc[0][["verdict", "change"]]
    if verdict == "no clear change" or (groups["verdict"] == verdict).mean() <= 0.5:
        return None
    return (
        f"Most of those compared {verdict} together, so look for a common cause, such as the season, the market or "
        f"the source of the reviews. Judge each against the overall change of {change:+.2f}."
    )


def _range_note(groups: pd.DataFrame) -> str | None:
    """Name the brands, say, whose real move is not borne out within the same products."""
    if "like_for_like" not in groups:
        return None
    by_mix = groups[(groups["verdict"] != "no clear change") & ~(groups["like_for_like"] / groups["change"] > 0.5)]
    if by_mix.empty:
        return None
    return (
        f"{listed(by_mix.iloc[:, 0], _NAMED)} may have moved mainly because different products were reviewed: "
        "the products with reviews in both periods show less than half of that change."
    )


def _mix_note(counts: Floats, overall: pd.DataFrame) -> str | None:
    """Speak up if the products' shares of the reviews moved by clearly more than chance would move them."""
    if overall.empty:
        return None
    totals = counts.sum(axis=1)
    moved = np.abs(counts[1] / totals[1] - counts[0] / totals[0]).sum() / 2
    pooled = counts.sum(axis=0) / totals.sum()
    by_chance = np.sqrt(pooled * (1 - pooled) * (1 / totals).sum() / (2 * np.pi))
    change, same_products = overall.iloc[0][["change", "like_for_like"]]
    if np.isnan(same_products):
        return "No product has reviews in both periods, so the overall change compares different products."
    if moved - by_chance.sum() < max(_NOTABLE_MIX_SHIFT, 3 * np.linalg.norm(by_chance)):
        return None
    return (
        f"The mix of products moved too: {moved:.0%} of the reviews went to different products. "
        f"Within the same products the overall change is {same_products:+.2f}, against {change:+.2f} for all reviews."
    )
