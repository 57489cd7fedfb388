"""The first things to know about a set of reviews, for the Overview page and the printable report."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import pandas as pd

from startrack_core.analysis.aspect_tables import common_complaints
from startrack_core.analysis.changes import Changes, what_changed
from startrack_core.analysis.filters import Filters
from startrack_core.analysis.likeness import unfamiliar_warning
from startrack_core.analysis.measures import Measures, measure
from startrack_core.analysis.own import own_groups
from startrack_core.analysis.periods import default_periods
from startrack_core.analysis.rankings import rank_products
from startrack_core.analysis.trends import stars_over_time
from startrack_core.analysis.verdicts import own_verdict
from startrack_core.reviews.scale import Scale

if TYPE_CHECKING:
    from startrack_core.analysis.aspects import Aspects
    from startrack_core.language.index import PhraseIndex
    from startrack_core.learning.rater import StarRater

_COMPLAINTS = 6


@dataclass(frozen=True)
class Overview:
    """`changes` is None without dates, and `accuracy` without a model that could be checked.

    `own` holds the analyst's products, and `standing` says where their brand and their best product rank.
    """

    filters: Filters
    scale: Scale
    ranking: pd.DataFrame
    find_trend: Callable[[], pd.DataFrame]  # only the report draws it
    changes: Changes | None
    complaints: pd.DataFrame
    accuracy: Measures | None
    warning: str | None
    own: set[str]
    standing: list[str]

    @property
    def tone(self) -> bool:
        return "mean_tone" in self.ranking

    @property
    def trust(self) -> str:
        """How far to trust the figures, in a sentence or two."""
        if self.tone:
            return "There are no stars here, so the figures are the tone of the wording. Tone is a rough guide only."
        if self.accuracy:
            return f"{self.accuracy.verdict()} The intervals allow for its errors."
        if self.ranking["predicted"].any():
            return "The model could not be checked, because no review here has a customer's stars."
        return "No stars are predicted: every figure comes from stars that people gave."

    @property
    def headline(self) -> dict[str, str]:
        """The key figures, each under its name."""
        ranking = self.ranking
        weights = ranking["reviews"] if self.tone else ranking["rated"] + ranking["predicted"]
        means = ranking["mean_tone" if self.tone else "mean_stars"]
        mean = f"{(means * weights).sum() / weights[means.notna()].sum():.2f}" if means.notna().any() else "none"
        return {
            "Reviews": f"{ranking['reviews'].sum():,}",
            "Products": f"{len(ranking):,}",
            "Mean tone" if self.tone else f"Mean stars ({self.scale.low:g} to {self.scale.high:g})": mean,
            "Rated by the model": f"{ranking['predicted'].sum():,}",
        }


def summarise(
    table: pd.DataFrame,
    scale: Scale,
    filters: Filters,
    *,
    index: "PhraseIndex",
    aspects: "Aspects",
    rater: "StarRater | None" = None,
    held_out: pd.DataFrame | None = None,
    own: dict[str, Any] | None = None,
) -> Overview:
    """The same answers as each page gives with its default settings. `own` is as for `own_groups`."""
    rows = filters.mask(table)
    periods = default_periods(table, rows)
    accuracy = None
    if held_out is not None and len(held_out):
        accuracy = measure(held_out["rating"], held_out["predicted_stars"], scale)
    groupings = dict.fromkeys([own["column"], "product"] if own and own["column"] in table else ["product"])
    rankings = {by: rank_products(table, rater, scale=scale, by=by, rows=rows, period=None) for by in groupings}
    ours = {by: own_groups(table, own, by) for by in groupings}
    return Overview(
        filters,
        scale,
        rankings["product"],
        partial(stars_over_time, table, scale, rater=rater, rows=rows, by=None),
        what_changed(table, scale, periods, rater=rater, rows=rows, index=index) if periods else None,
        common_complaints(aspects, rows, _COMPLAINTS),
        accuracy,
        unfamiliar_warning(table, rater, rows),
        ours["product"],
        [verdict for by in groupings if (verdict := own_verdict(rankings[by], ours[by], by))],
    )
