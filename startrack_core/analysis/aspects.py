"""Aspects: the sides of a product (room, staff, battery) that reviews praise or complain of."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import nnls
from scipy.sparse import csr_array

from startrack_core.analysis.aspect_edits import AspectEdits
from startrack_core.analysis.aspect_nouns import general_nouns, group_nouns
from startrack_core.analysis.aspect_tones import aspect_tones, describes_modifier
from startrack_core.analysis.stars import group_codes, numbers

if TYPE_CHECKING:
    from startrack_core.language.index import PhraseIndex

FEWEST_RATED = 30
_RIDGE = 20
_PRIOR_REVIEWS = 5


@dataclass(frozen=True, eq=False)
class Aspects:
    """Everything about a table's aspects that does not depend on a filter. An aspect is its position in `names`."""

    names: list[str]
    nouns: pd.DataFrame
    """The nouns to edit: noun, name (of its aspect), forms, mentions, shown."""
    mentions: pd.DataFrame
    """A row for each phrase that bears out a verdict: review, aspect, tone, opinion, field, start, end."""
    verdicts: pd.DataFrame
    """A row for each review and aspect it mentions: review, aspect, sign (1 praise, -1 complaint, 0 neither)."""
    worth: NDArray[np.float64]
    """The stars that go with praise (row 0) and with a complaint (row 1) of each aspect; NaN without stars."""
    review_tones: NDArray[np.float64]

    @property
    def readable(self) -> NDArray[np.bool_]:
        """Which reviews have text, and so could mention an aspect."""
        return ~np.isnan(self.review_tones)

    def nouns_of(self, names: list[str]) -> list[str]:
        """The nouns behind aspects, as `AspectEdits` takes them."""
        return self._behind(names)["noun"].tolist()

    def forms_of(self, names: list[str]) -> str:
        """How reviews mostly write some aspects."""
        return ", ".join(self._behind(names)["forms"])

    def ignored(self) -> list[str]:
        """The nouns that are no aspect, by the analyst's choice or as too general."""
        return self.nouns.loc[~self.nouns["shown"], "noun"].tolist()

    def _behind(self, names: list[str]) -> pd.DataFrame:
        return self.nouns[self.nouns["shown"] & self.nouns["name"].isin(names)]


def find_aspects(table: pd.DataFrame, index: "PhraseIndex", edits: AspectEdits | None = None) -> Aspects:
    """Group the nouns of a table's opinion phrases into aspects, and learn what each is worth in stars."""
    edits = edits or AspectEdits()
    names, shown = dict(edits.names), dict(edits.shown)
    noun_of, nouns = group_nouns(index.mentions, [*names, *shown])
    by_default = nouns["noun"].isin(names) | ~general_nouns(nouns, noun_of, index.mentions, table)
    nouns["shown"] = np.array(list(map(shown.get, nouns["noun"], by_default)), dtype=bool)
    nouns["name"] = pd.array(list(map(names.get, nouns["noun"], nouns["name"])), dtype="str")
    codes, aspect_names = pd.factorize(nouns["name"].where(nouns["shown"]))
    aspect_of = np.append(codes, -1)[noun_of]

    stars = _stars_to_explain(table, ~np.isnan(index.tone))
    kept = (aspect_of >= 0) & ~describes_modifier(index.mentions)
    mentions = index.mentions[kept]
    # With next to no stars, the tone of the rest of a review tells whether its "small room" is a complaint.
    mood = stars if np.isfinite(stars).sum() >= FEWEST_RATED else index.tone
    tones = aspect_tones(mentions, noun_of[kept], _within_products(table, mood), index.lexicons)
    mentions = mentions.drop(columns=["modifier", "noun"]).assign(aspect=aspect_of[kept], tone=tones)
    verdicts, agreeing = _verdicts(mentions, len(aspect_names))
    worth = _worth(verdicts, stars, len(aspect_names))
    return Aspects(aspect_names.tolist(), nouns, mentions[agreeing], verdicts, worth, index.tone)


def _verdicts(mentions: pd.DataFrame, n_aspects: int) -> tuple[pd.DataFrame, NDArray[np.bool_]]:
    """One verdict a review, so that a rant about the bed counts once; and which mentions agree with theirs."""
    width = max(n_aspects, 1)
    cell_of, cells = pd.factorize(mentions["review"].to_numpy(dtype=np.int64) * width + mentions["aspect"].to_numpy())
    sign = np.sign(np.bincount(cell_of, mentions["tone"].to_numpy(), len(cells)).round(3)).astype(np.int8)
    verdicts = pd.DataFrame({"review": cells // width, "aspect": cells % width, "sign": sign})
    return verdicts, mentions["tone"].to_numpy() * sign[cell_of] > 0


def _stars_to_explain(table: pd.DataFrame, readable: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Customers' stars; the model's only where those are too few to learn from."""
    stars = np.where(readable, numbers(table, "rating"), np.nan)
    if np.isfinite(stars).sum() < FEWEST_RATED:
        return np.where(np.isnan(stars) & readable, numbers(table, "expected_stars"), stars)
    return stars


def _within_products(table: pd.DataFrame, stars: NDArray[np.float64]) -> NDArray[np.float64]:
    """Stars against the product's own mean, or "large pool" would be a complaint wherever big resorts rate low."""
    rated = np.isfinite(stars)
    if not rated.any():
        return stars
    codes, centred = group_codes(table, "product")[0], stars - stars[rated].mean()
    return centred - (np.bincount(codes, np.nan_to_num(centred)) / (np.bincount(codes, rated) + _PRIOR_REVIEWS))[codes]


def _worth(verdicts: pd.DataFrame, stars: NDArray[np.float64], n_aspects: int) -> NDArray[np.float64]:
    """One ridge regression of stars on all verdicts, in which praise cannot cost stars nor a complaint gain them."""
    rated = np.flatnonzero(np.isfinite(stars))
    if len(rated) < FEWEST_RATED or not n_aspects:
        return np.full((2, n_aspects), np.nan)
    review, aspect, sign = (column.to_numpy() for _, column in verdicts[verdicts["sign"] != 0].items())
    shape = (len(stars), 2 * n_aspects)
    signed = csr_array((sign.astype(float), (review, aspect + n_aspects * (sign < 0))), shape=shape)[rated]
    sums = signed.sum(axis=0)
    gram = (signed.T @ signed).toarray() - np.outer(sums, sums) / len(rated) + _RIDGE * np.eye(shape[1])
    root = cholesky(gram)
    sizes, _ = nnls(root, solve_triangular(root, signed.T @ (stars[rated] - stars[rated].mean()), trans="T"))
    return sizes.reshape(2, n_aspects) * [[1], [-1]]
