"""Which phrases became commoner or rarer between two periods."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from startrack_core.analysis.feature_counts import feature_counts, rows_with
from startrack_core.analysis.folding import fold_features
from startrack_core.analysis.significance import p_values
from startrack_core.analysis.star_changes import Codes, side_totals
from startrack_core.analysis.stars import Floats, review_stars

if TYPE_CHECKING:
    from startrack_core.language.index import PhraseIndex

PHRASE_COLUMNS = [
    *("phrase", "trend", "reviews_before", "reviews_after", "share_before", "share_after"),
    *("mean_stars", "p_value"),
]
_FEWEST_REVIEWS = 8
_SHOWN = 15
# "October" always rises in October. Words with a second meaning count only when they stand alone.
_CALENDAR = (
    r"\b(?:jan(?:uary)?|feb(?:ruary)?|march|apr(?:il)?|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|nov(?:ember)?|dec(?:ember)?|summer|autumn|winter|christmas|xmas|easter|thanksgiving|halloween|valentine'?s?"
    r"|new year'?s?|black friday|(?:mother|father|labor|memorial)'?s? day)\b|^(?:may|mar|spring|fall|eve|years eve)$"
)


def phrase_changes(index: "PhraseIndex", strata: Codes, sides: Codes) -> pd.DataFrame:
    """A row for each feature in enough reviews, indexed by its column. Both arrays have an entry for every review.

    Reviews are compared only with those of the same stratum (a Mantel-Haenszel test), so a product that gained
    reviews doesn't make its own name "rise". And a phrase must move both for each review and for each word
    written, or shorter reviews would make every phrase "fall".
    """
    lengths = np.diff(index.matrix.indptr).astype(float)
    sides = np.where(lengths > 0, sides, -1)
    counts = feature_counts(index.matrix, sides, 2)
    tested = np.flatnonzero(counts.sum(axis=0) >= _FEWEST_REVIEWS)
    tested = tested[~index.features["name"].iloc[tested].str.contains(_CALENDAR).to_numpy(dtype=bool)]
    before, after = counts[:, tested]
    kept = sides >= 0

    def later_share(sizes: Floats | None) -> Floats:
        totals = side_totals(strata[kept], sides[kept], int(strata.max(initial=0)) + 1, sizes)
        return (totals[1] / np.maximum(totals.sum(axis=0), 1))[strata]

    def summed(weights: Floats) -> Floats:
        return feature_counts(index.matrix, np.minimum(sides, 0), 1, weights)[0, tested]

    # Binomial moments, which are slightly wider than the exact hypergeometric ones and need only sums.
    chance = later_share(None)
    excess = after - summed(chance)
    excess_by_length = after - summed(later_share(lengths[kept]))
    variance = summed(chance * (1 - chance))
    third_moment = summed(chance * (1 - chance) * (1 - 2 * chance))

    reviews = np.maximum(np.bincount(sides[kept], minlength=2), 1)
    share_before, share_after = before / reviews[0], after / reviews[1]
    agreed = (excess * excess_by_length > 0) & (excess * (share_after - share_before) > 0)
    least = agreed * np.sign(excess) * np.minimum(np.abs(excess), np.abs(excess_by_length))
    return pd.DataFrame(
        {
            "reviews_before": before.astype(int),
            "reviews_after": after.astype(int),
            "share_before": share_before,
            "share_after": share_after,
            "p_value": p_values(least, variance, third_moment, step=1),
        },
        index=tested,
    )


def readable_phrases(table: pd.DataFrame, index: "PhraseIndex", real: pd.DataFrame, sides: Codes) -> pd.DataFrame:
    """The clearest of the real changes of each trend, with near-duplicates folded; `column` is the feature's."""
    real = real.sort_values("p_value", kind="stable")
    rose = real["share_after"] > real["share_before"]
    real["trend"] = np.select([real["reviews_before"] == 0, rose], ["new", "rose"], "fell")
    leaders = [
        folded.column
        for found, side in ((real[rose], 1), (real[~rose], 0))
        if len(found)
        for folded in fold_features(table, index, found.index.to_numpy(), sides == side, _SHOWN)
    ]
    shown = real.loc[leaders].assign(phrase=index.features["name"].iloc[leaders].to_numpy(), column=leaders)
    shown["mean_stars"] = _mean_stars(table, index, leaders, sides) if leaders else np.nan
    return shown[[*PHRASE_COLUMNS, "column"]].reset_index(drop=True)


def _mean_stars(table: pd.DataFrame, index: "PhraseIndex", columns: list[int], sides: Codes) -> Floats:
    """Of the reviews that hold each feature, which tells good news from bad. NaN if none has stars."""
    stars = review_stars(table)
    starred = np.flatnonzero((sides >= 0) & ~np.isnan(stars))
    held = index.matrix[starred][:, columns]
    counts = held.sum(axis=0)
    return stars[starred] @ held / np.where(counts > 0, counts, np.nan)


def phrase_reviews(index: "PhraseIndex", phrase: pd.Series, sides: Codes) -> Codes:
    """The positions of the reviews behind a row of `readable_phrases`, from the period in which it was commoner."""
    holding = rows_with(index.matrix, phrase["column"])
    return holding[sides[holding] == (phrase["trend"] != "fell")]
