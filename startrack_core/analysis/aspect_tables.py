"""Strengths, weaknesses and complaints by aspect, under a filter."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from startrack_core.analysis.aspect_tones import is_outspoken
from startrack_core.analysis.aspects import Aspects
from startrack_core.analysis.filters import Rows, as_mask
from startrack_core.analysis.plain_words import FUNCTION_WORDS
from startrack_core.analysis.stars import group_codes, group_heading

PRIOR_REVIEWS = 10
_PROFILED = 30
_WORTH_SAYING, _FEWEST_TO_SAY = 0.01, 2
_COMPLAINT, _NEUTRAL, _PRAISE = range(3)


def aspect_table(
    aspects: Aspects,
    table: pd.DataFrame,
    rows: Rows = None,
    *,
    by: str = "product",
    groups: Sequence[str] | None = None,
    top: int = 20,
) -> pd.DataFrame:
    """A row for each product (or other group) and each of the `top` aspects that these groups' reviews judge most.

    `mentions`, `praise` and `complaints` count reviews. `tone` runs from -1 (all complaints) to 1 (all praise), and
    `others_tone` is the same for the rest of `rows`. `stars_gained` is how far the aspect puts the group's mean
    above theirs. Without `groups`, every group is listed, with the aspects that it mentions.
    """
    mask = as_mask(rows, len(table)) & aspects.readable
    codes, found_labels = group_codes(table, by)
    labels = found_labels if groups is None else pd.Index(groups, dtype="str").unique()
    codes = labels.get_indexer(found_labels)[codes]
    n_groups = len(labels)
    group_of = np.where(mask, np.where(codes < 0, n_groups, codes), -1)
    found = _against_the_rest(aspects, group_of, n_groups, top)
    found.insert(0, group_heading(by, found.columns), labels.repeat(len(found) // max(n_groups, 1)))
    return found if groups is not None else found[found["mentions"] > 0].reset_index(drop=True)


def aspect_profile(aspects: Aspects, members: NDArray[np.bool_], rows: Rows = None) -> pd.DataFrame:
    """The `aspect_table` of one group of reviews, with what is mostly said: `praised_as` and `faulted_as`."""
    mask = as_mask(rows, len(members)) & aspects.readable
    found = _against_the_rest(aspects, np.where(mask, 1 - members, -1), 1, _PROFILED)
    chosen = pd.Index(aspects.names).get_indexer(found["aspect"])
    for column, sign in (("praised_as", 1), ("faulted_as", -1)):
        found[column] = pd.array(_typical_opinions(aspects, mask & members, chosen, sign), dtype="str")
    return found


def profile_verdict(profile: pd.DataFrame) -> str:
    """An `aspect_profile` in a few sentences."""
    sentences = []
    for column, opening in (("praise", "Most praised"), ("complaints", "Most complained of")):
        first = profile[profile[column] > 0].nlargest(3, column)
        counted = [f"{aspect} ({count:,})" for aspect, count in zip(first["aspect"], first[column], strict=True)]
        sentences.append(f"{opening}: {', '.join(counted) or 'nothing'}.")
    clauses = []
    for column, verb, sign in (("praise", "gains", 1), ("complaints", "loses", -1)):
        gains = sign * profile.loc[profile[column] >= _FEWEST_TO_SAY, "stars_gained"]
        if gains.max() >= _WORTH_SAYING:
            clauses.append(f"{verb} most on {profile['aspect'][gains.idxmax()]} ({sign * gains.max():+.2f} stars)")
    return " ".join(sentences + [f"Against the others, it {' and '.join(clauses)}."] * bool(clauses))


def _against_the_rest(aspects: Aspects, group_of: NDArray[np.intp], n_groups: int, top: int) -> pd.DataFrame:
    """The group after the last holds the other reviews, and -1 those that don't count."""
    counts = _count_verdicts(aspects, group_of, n_groups + 1)
    sizes = np.bincount(group_of[group_of >= 0], minlength=n_groups + 1)
    judged = counts[:n_groups, :, [_COMPLAINT, _PRAISE]].sum(axis=(0, 2))
    chosen = np.argsort(-judged, kind="stable")[: min(top, np.count_nonzero(judged))]
    own = counts[:n_groups, chosen]
    others = counts.sum(axis=0)[chosen] - own
    size = sizes[:n_groups, None, None]
    with np.errstate(invalid="ignore", divide="ignore"):
        lead = (own / size - others / (sizes.sum() - size)) * size / (size + PRIOR_REVIEWS)
    praise_worth, complaint_worth = aspects.worth[:, chosen]
    return pd.DataFrame(
        {
            "aspect": pd.array(aspects.names, dtype="str")[np.tile(chosen, n_groups)],
            "mentions": own.sum(axis=2).ravel(),
            "praise": own[..., _PRAISE].ravel(),
            "complaints": own[..., _COMPLAINT].ravel(),
            "tone": _tone(own).ravel(),
            "others_tone": _tone(others).ravel(),
            "stars_gained": (lead[..., _PRAISE] * praise_worth + lead[..., _COMPLAINT] * complaint_worth).ravel(),
        }
    )


def common_complaints(aspects: Aspects, rows: Rows = None, top: int = 10) -> pd.DataFrame:
    """The aspects that most reviews complain of: aspect, complaints, share, praise, stars_cost, wordings.

    `share` is of the reviews with text, and `stars_cost` is how much lower a review with this complaint is rated.
    """
    mask = as_mask(rows, len(aspects.readable)) & aspects.readable
    counts = _count_verdicts(aspects, np.where(mask, 0, -1), 1)[0]
    complaints = counts[:, _COMPLAINT]
    chosen = np.argsort(-complaints, kind="stable")[: min(top, np.count_nonzero(complaints))]
    return pd.DataFrame(
        {
            "aspect": pd.array(aspects.names, dtype="str")[chosen],
            "complaints": complaints[chosen],
            "share": complaints[chosen] / max(mask.sum(), 1),
            "praise": counts[chosen, _PRAISE],
            "stars_cost": np.abs(aspects.worth[1, chosen]),
            "wordings": pd.array(_typical_opinions(aspects, mask, chosen, -1), dtype="str"),
        }
    )


def aspect_quotes(aspects: Aspects, aspect: str, rows: Rows, sign: int) -> pd.DataFrame:
    """Where reviews praise (`sign` 1) or complain of (-1) an aspect: one phrase a review, typical wordings first."""
    number, mentions = aspects.names.index(aspect), aspects.mentions
    mask = as_mask(rows, len(aspects.readable))
    own = np.flatnonzero(mentions["aspect"].to_numpy() == number)
    found = mentions.iloc[own[(mentions["tone"].to_numpy()[own] * sign > 0) & mask[mentions["review"].to_numpy()[own]]]]
    # A quote reads best where it has a sentence around it, and the rest of the review doesn't take it back.
    fitting = sign * aspects.review_tones[found["review"]] - (found["field"] == "title").to_numpy()
    found = found.iloc[np.argsort(-fitting, kind="stable")]
    by_opinion = found.groupby("opinion", observed=True)
    uses = by_opinion["review"].transform("size").to_numpy() * _weights(found["tone"].to_numpy()) ** 2
    # Wordings take turns, in proportion to their use, so that the first quotes are typical but not all alike.
    order = np.lexsort((-found["tone"].abs(), (by_opinion.cumcount().to_numpy() + 0.5) / np.sqrt(uses)))
    return found.iloc[order].drop_duplicates("review")[["review", "field", "start", "end"]].reset_index(drop=True)


def _typical_opinions(aspects: Aspects, mask: NDArray[np.bool_], chosen: NDArray[np.intp], sign: int) -> list[str]:
    """What is mostly said of each aspect: "small, dirty, noisy", without "very small" as well."""
    mentions, opinions = aspects.mentions, aspects.mentions["opinion"].cat
    aspect, said = mentions["aspect"].to_numpy(), opinions.codes.to_numpy()
    listed = np.isin(np.arange(len(aspects.names)), chosen)
    kept = np.flatnonzero(mentions["tone"].to_numpy() * sign > 0)
    kept = kept[mask[mentions["review"].to_numpy()[kept]] & listed[aspect[kept]]]
    weight = _weights(mentions["tone"].to_numpy()[kept])
    width = len(opinions.categories)
    cell_of, cells = pd.factorize(aspect[kept].astype(np.int64) * width + said[kept])
    uses = csr_array((np.bincount(cell_of, weight), np.divmod(cells, max(width, 1))), (len(aspects.names), width))
    typical = []
    for start, stop in zip(uses.indptr[chosen], uses.indptr[chosen + 1], strict=True):
        commonest = uses.indices[start:stop][np.argsort(-uses.data[start:stop], kind="stable")[:12]]
        by_last_word: dict[str, str] = {}
        for opinion in opinions.categories[commonest]:
            if opinion.rpartition(" ")[2] not in FUNCTION_WORDS:
                by_last_word.setdefault(opinion.rpartition(" ")[2], opinion)
        typical.append(", ".join(list(by_last_word.values())[:3]))
    return typical


def _weights(tones: NDArray[np.float32]) -> NDArray[np.float64]:
    """A phrase that judges only by the field that it stands in makes a poor example."""
    return np.where(is_outspoken(tones), 1, 0.01)


def _count_verdicts(aspects: Aspects, group_of: NDArray[np.intp], n_groups: int) -> NDArray[np.int64]:
    """Reviews by group, aspect and verdict; a review of group -1 is left out."""
    review, aspect, sign = (aspects.verdicts[name].to_numpy() for name in ("review", "aspect", "sign"))
    n_aspects = len(aspects.names)
    cells = ((group_of[review] + 1) * n_aspects + aspect) * 3 + sign + _NEUTRAL
    return np.bincount(cells, minlength=(n_groups + 1) * n_aspects * 3).reshape(n_groups + 1, n_aspects, 3)[1:]


def _tone(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    praise, complaints = counts[..., _PRAISE], counts[..., _COMPLAINT]
    return (praise - complaints) / np.where(praise + complaints > 0, praise + complaints, np.nan)
