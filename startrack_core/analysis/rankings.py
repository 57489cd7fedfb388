"""Products in order, with how sure that order is."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from startrack_core.analysis.filters import Between, Rows, as_mask
from startrack_core.analysis.model_error import ModelError, model_error
from startrack_core.analysis.periods import date_range, shifted
from startrack_core.analysis.scores import Z_95, estimate, scores
from startrack_core.analysis.shape import shape_correction
from startrack_core.analysis.stars import TONE_SCALE, group_heading, numbers
from startrack_core.analysis.sums import product_sums, tone_as_stars
from startrack_core.errors import StarTrackError
from startrack_core.reviews.scale import Scale
from startrack_core.reviews.schema import TEXT_FIELDS

if TYPE_CHECKING:
    from startrack_core.learning.rater import StarRater
    from startrack_core.reviews.reading import ReviewSet


def rank_products(
    reviews: "pd.DataFrame | ReviewSet",
    rater: "StarRater | None" = None,
    *,
    scale: Scale | None = None,
    by: str = "product",
    rows: Rows = None,
    min_reviews: int = 1,
    period: str | None = "quarter",
    tone: bool | None = None,
) -> pd.DataFrame:
    """Rank products, or the values of another column `by`, best first.

    `reviews` is what `read_reviews` gives, or a table with `product` and `rating`. The `rater` rates it,
    unless it has `expected_stars` already. With no stars of either kind, or with `tone=True`, the
    ranking is by lexicon tone from -1 to 1, and `mean_tone` takes the place of `mean_stars`.

    The columns are those of `rank_sums` and, if there are dates, `rank_change`: the places gained since
    one `period` before the latest review.

    >>> table = pd.DataFrame({"product": ["A"] * 30 + ["B"] + ["C"] * 30, "rating": [5, 5, 4] * 10 + [5] + [3] * 30})
    >>> rank_products(table)[["rank", "product", "reviews"]].to_numpy().tolist()
    [[1, 'A', 30], [2, 'B', 1], [3, 'C', 30]]
    """
    if not isinstance(reviews, pd.DataFrame):
        reviews, scale = reviews.table, scale or reviews.scale
    if by not in reviews:
        raise StarTrackError(f"There is no column {by!r} to rank by. There are: {', '.join(map(str, reviews))}.")
    scale = scale or (rater.scale_ if rater is not None else _scale_of(reviews))
    table = _scored(reviews, rater, scale, tone)
    if tone is None:
        tone = all(np.isnan(numbers(table, name)).all() for name in ("rating", "known_stars", "expected_stars"))

    sums = product_sums(table, scale, by=by, rows=rows)
    error = model_error(rater, scale, sums)
    ranking = _rank(sums, scale, error, min_reviews, tone)
    if period and (span := date_range(table, rows)):
        cutoff = shifted(span[1], period, -1)
        earlier = as_mask(rows, len(table)) & (
            Between("date", high=cutoff).mask(table) | table["date"].isna().to_numpy()
        )
        then = _rank(product_sums(table, scale, by=by, rows=earlier), scale, error, min_reviews, tone)
        name = ranking.columns[1]
        ranking["rank_change"] = ranking[name].map(then.set_index(name)["rank"]).astype("Int64") - ranking["rank"]
        ranking.attrs["since"] = cutoff.isoformat()
    return ranking


def rank_sums(
    sums: pd.DataFrame, scale: Scale, *, rater: "StarRater | None" = None, min_reviews: int = 1, tone: bool = False
) -> pd.DataFrame:
    """Rank from `product_sums`, however many batches they were added up from.

    The columns: rank, product, reviews, rated, mean_stars, score, low, high, predicted, corrected,
    too_close_to_call (against the next product), could_be_first, and share_1 up for the star distribution.
    Products with no stars of either kind come last, with no rank.
    """
    tone = tone or not (sums["rated"] + sums["predicted"]).any()
    return _rank(sums, scale, model_error(rater, scale, sums), min_reviews, tone)


def _rank(sums: pd.DataFrame, scale: Scale, error: ModelError, min_reviews: int, tone: bool) -> pd.DataFrame:
    by, sums = sums.index.name, sums.sort_index().rename_axis(None)
    basis = tone_as_stars(sums) if tone else sums
    count = basis["rated"] + basis["predicted"]
    mean = "mean_tone" if tone else "mean_stars"
    ranking = sums[["reviews", "rated"]].astype(int)
    ranking[mean] = (basis["rated_sum"] + basis["predicted_sum"]) / count
    ranking[["score", "low", "high", "standard_error"]] = np.nan
    if (usable := count > 0).any():
        estimates = estimate(basis[usable], TONE_SCALE if tone else scale, error)
        found = scores(replace(estimates, stars=estimates.stars + shape_correction(basis[usable], scale)))
        ranking.loc[usable, found.columns] = found.to_numpy()
    ranking[["predicted", "corrected"]] = sums[["predicted", "corrected"]].astype(int)
    levels = sums.filter(regex=r"^level_")
    shares = levels.div(levels.sum(axis=1), axis=0).rename(columns=lambda name: name.replace("level", "share"))

    # Rounded, so that the order of adding up batches can't break a tie.
    ranking = ranking[ranking["reviews"] >= min_reviews].round(9)
    ranking = ranking.sort_values(["score", "reviews"], ascending=False, kind="stable")
    score, standard_error = ranking["score"], ranking.pop("standard_error")

    def too_close(other_score: pd.Series | float, other_error: pd.Series | float) -> pd.Series:
        return (score - other_score).abs() < Z_95 * np.hypot(standard_error, other_error)

    ranking["too_close_to_call"] = too_close(score.shift(-1), standard_error.shift(-1))
    ranking["could_be_first"] = too_close(score.iloc[0], standard_error.iloc[0]) if len(ranking) else False
    if not tone:
        ranking = ranking.join(shares.round(9))
    ranks = pd.Series(np.arange(1, len(ranking) + 1), ranking.index, dtype="Int64").where(score.notna())
    ranking = ranking.reset_index(names=group_heading(by, [*ranking, "rank", "rank_change"]))
    ranking.insert(0, "rank", ranks.array)
    return ranking


def _scale_of(table: pd.DataFrame) -> Scale:
    """For a bare table: 1 to 5 if the stars fit that, else their own range."""
    stars = np.concatenate([numbers(table, "rating"), numbers(table, "expected_stars")])
    stars = stars[~np.isnan(stars)]
    if not len(stars) or (stars.min() >= 1 and stars.max() <= 5):
        return Scale.between(1, 5)
    return Scale.spanning(np.concatenate([[1], np.floor(stars), np.ceil(stars)]))


def _scored(table: pd.DataFrame, rater: "StarRater | None", scale: Scale, tone: bool | None) -> pd.DataFrame:
    """Add whatever the ranking needs and the table lacks."""
    if rater is not None and "expected_stars" not in table:
        table = table.assign(**rater.rate(table, scale=scale).set_axis(table.index))
    unstarred = "expected_stars" not in table and np.isnan(numbers(table, "rating")).all()
    if (tone or unstarred) and "tone" not in table and len(table):
        from startrack_core.language.tone import lexicon_tone

        if not any(field in table for field in TEXT_FIELDS):
            raise StarTrackError("There is nothing to rank by: the table needs a `rating` or a `text` column.")
        table = table.assign(tone=lexicon_tone(table))
    return table
