"""Stars over time, with a 95% band."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from startrack_core.analysis.filters import Rows, as_mask
from startrack_core.analysis.model_error import model_error
from startrack_core.analysis.scores import Z_95, estimate
from startrack_core.analysis.stars import TONE_SCALE, group_codes, group_heading, has_stars, numbers, review_stars
from startrack_core.analysis.sums import coded_sums, tone_as_stars
from startrack_core.reviews.scale import Scale

if TYPE_CHECKING:
    from startrack_core.learning.rater import StarRater

_FREQUENCIES = {"week": "W", "month": "M", "quarter": "Q", "year": "Y"}
_COLUMNS = ["period", "reviews", "rated", "mean_stars", "stars", "low", "high"]
_MOST_POINTS = 48
_REVIEWS_A_POINT = 15
_FEWEST_POINTS = 3


def stars_over_time(
    table: pd.DataFrame,
    scale: Scale,
    *,
    rater: "StarRater | None" = None,
    rows: Rows = None,
    by: str | None = "product",
    groups: Sequence[str] | None = None,
    period: str | None = None,
) -> pd.DataFrame:
    """A row for each group and period: period (its first day), reviews, rated, mean_stars, stars, low, high.

    `mean_stars` is the plain mean. `stars` has the model's biases undone, so that it doesn't move with the
    share of rated reviews, and `low` and `high` are its band. `by=None` pools all reviews. With no `period`,
    the shortest is taken that gives steady points; `attrs["period"]` names it. `attrs["tone"]` is true if
    there are no stars at all, and the figures are lexicon tone.
    """
    tone = not has_stars(table)
    values = numbers(table, "tone") if tone else review_stars(table)
    kept = (
        as_mask(rows, len(table)) & ~np.isnan(values) & (table["date"].notna().to_numpy() if "date" in table else False)
    )
    codes, names = group_codes(table, by) if by else (np.zeros(len(table), dtype=np.intp), pd.Index([""]))
    if by and groups is not None:
        kept &= names.isin(groups)[codes]
    if not kept.any():
        trend = pd.DataFrame(columns=[by, *_COLUMNS] if by else _COLUMNS)
        trend.attrs = {"period": period or "month", "tone": tone}
        return trend

    day_codes, days = pd.factorize(table["date"][kept].dt.normalize())
    period = period or _steady_period(days, int(kept.sum()) / len(np.unique(codes[kept])))
    period_codes, starts = pd.factorize(days.to_period(_FREQUENCIES[period]).start_time, sort=True)
    cell_codes, cells = pd.factorize(codes[kept] * len(starts) + period_codes[day_codes], sort=True)
    sums = coded_sums(table, scale, cell_codes, len(cells), kept)
    basis, shown_scale = (tone_as_stars(sums), TONE_SCALE) if tone else (sums, scale)
    estimates = estimate(basis, shown_scale, model_error(rater, scale, sums))
    stars = np.clip(estimates.stars, shown_scale.low, shown_scale.high)
    margin = Z_95 * np.sqrt(estimates.variance())

    trend = pd.DataFrame(
        {
            "period": starts[cells % len(starts)],
            "reviews": sums["reviews"].astype(int),
            "rated": sums["rated"].astype(int),
            "mean_stars": (basis["rated_sum"] + basis["predicted_sum"]) / estimates.count,
            "stars": stars,
            "low": np.maximum(stars - margin, shown_scale.low),
            "high": np.minimum(stars + margin, shown_scale.high),
        }
    )
    if by:
        trend.insert(0, group_heading(by, _COLUMNS), names[cells // len(starts)])
    trend.attrs = {"period": period, "tone": tone}
    return trend


def _steady_period(days: pd.DatetimeIndex, reviews_a_group: float) -> str:
    """The shortest period with enough reviews in each point, but never so long that no line is left."""
    chosen = "week"
    for period, frequency in _FREQUENCIES.items():
        points = days.to_period(frequency).nunique()
        if points < _FEWEST_POINTS:
            break
        chosen = period
        if points <= min(_MOST_POINTS, reviews_a_group / _REVIEWS_A_POINT):
            break
    return chosen
