"""Strengths, weaknesses and complaints by aspect, under a filter."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from startrack_core.analysis.aspect_tones import FIELD_TONE
from startrack_core.analysis.aspects import Aspects
from startrack_core.analysis.filters import Rows, as_mask
from startrack_core.analysis.plain_words import FUNCTION_WORDS
from startrack_core.analysis.stars import group_codes

PRIOR_REVIEWS = 10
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
    counts = _count_verdicts(aspects, group_of, n_groups + 1)
    sizes = np.bincount(group_of[mask], minlength=n_groups + 1)
    judged = counts[:n_groups, :, [_COMPLAINT, _PRAISE]].sum(axis=(0, 2))
    chosen = np.argsort(-judged, kind="stable")[: min(top, np.count_nonzero(judged))]
    own = counts[:n_groups, chosen]
    others = counts.sum(axis=0)[chosen] - own
    size = sizes[:n_groups, None, None]
    with np.errstate(invalid="ignore", divide="ignore"):
        lead = (own / size - others / (sizes.sum() - size)) * size / (size + PRIOR_REVIEWS)
    praise_worth, complaint_worth = aspects.worth[:, chosen]
    found = pd.DataFrame(
        {
            by: labels.repeat(len(chosen)),
            "aspect": pd.array(aspects.names, dtype="str")[np.tile(chosen, n_groups)],
            "mentions": own.sum(axis=2).ravel(),
            "praise": own[..., _PRAISE].ravel(),
            "complaints": own[..., _COMPLAINT].ravel(),
            "tone": _tone(own).ravel(),
            "others_tone": _tone(others).ravel(),
            "stars_gained": (lead[..., _PRAISE] * praise_worth + lead[..., _COMPLAINT] * complaint_worth).ravel(),
        }
    )
    return found if groups is not None else found[found["mentions"] > 0].reset_index(drop=True)


def common_complaints(aspects: Aspects, rows: Rows = None, top: int = 10) -> pd.DataFrame:
    """The aspects that most reviews complain of: aspect, complaints, share, praise, stars_cost, wordings.

    `share` is of the reviews with text, and `stars_cost` is how much lower a review with this complaint is rated.
    """
    return _commonest(aspects, rows, top, -1, ("complaints", "praise", "stars_cost"))


def common_praise(aspects: Aspects, rows: Rows = None, top: int = 10) -> pd.DataFrame:
    """The counterpart of `common_complaints`: aspect, praise, share, complaints, stars_added, wordings."""
    return _commonest(aspects, rows, top, 1, ("praise", "complaints", "stars_added"))


def aspect_quotes(aspects: Aspects, aspect: str, rows: Rows, sign: int) -> pd.DataFrame:
    """Where reviews praise (`sign` 1) or complain of (-1) an aspect: one phrase a review, typical wordings first."""
    number, verdicts, mentions = aspects.names.index(aspect), aspects.verdicts, aspects.mentions
    agreeing = verdicts["review"][(verdicts["aspect"] == number) & (verdicts["sign"] == sign)]
    mask = as_mask(rows, len(aspects.readable)) & as_mask(agreeing, len(aspects.readable))
    found = mentions[(mentions["aspect"] == number) & (mentions["tone"] * sign > 0) & mask[mentions["review"]]]
    by_opinion = found.groupby("opinion", observed=True)
    uses = by_opinion["review"].transform("size").to_numpy() * _weights(found["tone"].to_numpy()) ** 2
    # Wordings take turns, in proportion to their use, so that the first quotes are typical but not all alike.
    order = np.lexsort((-found["tone"].abs(), (by_opinion.cumcount().to_numpy() + 0.5) / np.sqrt(uses)))
    return found.iloc[order].drop_duplicates("review")[["review", "field", "start", "end"]].reset_index(drop=True)


def _commonest(aspects: Aspects, rows: Rows, top: int, sign: int, columns: tuple[str, str, str]) -> pd.DataFrame:
    mask = as_mask(rows, len(aspects.readable)) & aspects.readable
    counts = _count_verdicts(aspects, np.where(mask, 0, -1), 1)[0]
    same, opposite = counts[:, _NEUTRAL + sign], counts[:, _NEUTRAL - sign]
    chosen = np.argsort(-same, kind="stable")[: min(top, np.count_nonzero(same))]
    return pd.DataFrame(
        {
            "aspect": pd.array(aspects.names, dtype="str")[chosen],
            columns[0]: same[chosen],
            "share": same[chosen] / max(mask.sum(), 1),
            columns[1]: opposite[chosen],
            columns[2]: np.abs(aspects.worth[int(sign < 0), chosen]),
            "wordings": pd.array(_typical_opinions(aspects, mask, chosen, sign), dtype="str"),
        }
    )


def _typical_opinions(aspects: Aspects, mask: NDArray[np.bool_], chosen: NDArray[np.intp], sign: int) -> list[str]:
    """What is mostly said of each aspect: "small, dirty, noisy", without "very small" as well."""
    mentions, opinions = aspects.mentions, aspects.mentions["opinion"].cat
    aspect, said = mentions["aspect"].to_numpy(), opinions.codes.to_numpy()
    kept = np.flatnonzero(mask[mentions["review"].to_numpy()] & (mentions["tone"].to_numpy() * sign > 0))
    aspect, said, weight = aspect[kept], said[kept], _weights(mentions["tone"].to_numpy()[kept])
    typical = []
    for number in chosen:
        uses = np.bincount(said[aspect == number], weight[aspect == number])
        by_last_word: dict[str, str] = {}
        for opinion in opinions.categories[np.argsort(-uses, kind="stable")[: min(12, np.count_nonzero(uses))]]:
            if opinion.rpartition(" ")[2] not in FUNCTION_WORDS:
                by_last_word.setdefault(opinion.rpartition(" ")[2], opinion)
        typical.append(", ".join(list(by_last_word.values())[:4]))
    return typical


def _weights(tones: NDArray[np.float32]) -> NDArray[np.float64]:
    """A phrase that judges only by standing under pros or cons ("senior management") makes a poor example."""
    return np.where(np.abs(tones) > 1.01 * FIELD_TONE, 1, 0.01)


def _count_verdicts(aspects: Aspects, group_of: NDArray[np.intp], n_groups: int) -> NDArray[np.int64]:
    """Reviews by group, aspect and verdict; a review of group -1 is left out."""
    review, aspect, sign = (aspects.verdicts[name].to_numpy() for name in ("review", "aspect", "sign"))
    n_aspects = len(aspects.names)
    cells = ((group_of[review] + 1) * n_aspects + aspect) * 3 + sign + _NEUTRAL
    return np.bincount(cells, minlength=(n_groups + 1) * n_aspects * 3).reshape(n_groups + 1, n_aspects, 3)[1:]


def _tone(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    praise, complaints = counts[..., _PRAISE], counts[..., _COMPLAINT]
    return (praise - complaints) / np.where(praise + complaints > 0, praise + complaints, np.nan)
