"""From all the cells of a rating column to its scale, and to the value of each cell."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from startrack_core.reviews.choices import ZEROS_LOWEST, ZEROS_UNRATED, Choices, Question
from startrack_core.reviews.scale import MOST_LEVELS, Scale
from startrack_core.reviews.values.labels import is_known, ladder_for, plain_label
from startrack_core.reviews.values.ratings import Written, is_unrated, written_rating
from startrack_core.reviews.wording import listed, quoted

_ENOUGH_TO_TELL = 50  # with fewer ratings, a top level that nobody chose says nothing about the scale
_RANGE_IN_NAME = re.compile(r"\b([01]) ?(?:-|–|to|_) ?(\d{1,3})\b|(?:out[ _]of|/)[ _]?(5|10|20|100)\b")
_NET_PROMOTER = re.compile(r"(?i)(?<![a-z])nps|net.?promoter|likel.*recommend")


@dataclass(frozen=True)
class Ratings:
    """`values` has each readable cell, NaN for an unrated one. `in_doubt`: the scale may go higher than any rating."""

    scale: Scale | None = None
    values: Mapping[str, float] = field(default_factory=dict)
    in_doubt: bool = False

    def fault(self, cell: str) -> str:
        if cell in self.values:
            return ""
        span = f" from {self.scale.names[0]} to {self.scale.names[-1]}" if self.scale else ""
        return f"{quoted(cell)} is not a rating{span}"


def read_ratings(cells: Mapping[str, int], name: str, choices: Choices) -> Ratings:
    """`cells` counts how often each cell occurs in the column called `name`."""
    given = {plain_label(label) for label in choices.labels or ()}
    unrated = {cell: np.nan for cell in cells if is_unrated(cell) and plain_label(cell) not in given}
    filled = {cell: count for cell, count in cells.items() if cell not in unrated}
    written = {cell: rating for cell in filled if (rating := written_rating(cell))}
    if not filled:
        return Ratings(None, unrated)
    labelled = sum(count for cell, count in filled.items() if plain_label(cell) in given)
    numbered = sum(filled[cell] for cell in written)
    if 2 * labelled > sum(filled.values()) or (2 * numbered < sum(filled.values()) and not (choices.scale and written)):
        found = _from_labels(filled, name, choices.labels if labelled else None)
    else:
        found = _from_numbers(written, filled, name, choices)
    return Ratings(found.scale, {**found.values, **unrated}, found.in_doubt)


def _from_labels(cells: Mapping[str, int], name: str, order: tuple[str, ...] | None) -> Ratings:
    plain = {cell: plain_label(cell) for cell in cells}
    if order:
        levels = {plain_label(label): level for level, label in enumerate(order, start=1)}
        return Ratings(Scale.named(order), {cell: levels[label] for cell, label in plain.items() if label in levels})
    counts: Counter[str] = Counter()
    for cell, label in plain.items():
        counts[label] += cells[cell]
    known = [label for label, _ in counts.most_common(30) if is_known(label)]
    others = counts.total() - sum(counts[label] for label in known)
    spelling = {label: cell for cell, label in reversed(plain.items())}
    if known and others <= max(0.01 * counts.total(), counts.total() >= 20) and (ladder := ladder_for(known)):
        names = {ladder.level(label): spelling[label] for label in known}
        scale = Scale.named([names.get(level, usual) for level, usual in enumerate(ladder.names, start=1)])
        return Ratings(scale, {cell: ladder.level(label) or 0 for cell, label in plain.items() if label in known})
    labels = [spelling[label] for label, _ in counts.most_common()]
    if not 2 <= len(labels) <= 2 * MOST_LEVELS:
        raise Question(
            f"The column {quoted(name)} does not seem to hold ratings: it has {listed(labels, 3)}.",
            "Name the right column with --rating-column, or give --rating-column none.",
        )
    raise Question(
        f"In which order do the ratings in {quoted(name)} run, from worst to best? They are {listed(labels, 22)}.",
        'Give them in order, as in --labels "Bronze,Silver,Gold".',
        "labels",
        labels=labels,
    )


def _from_numbers(written: Mapping[str, Written], cells: Mapping[str, int], name: str, choices: Choices) -> Ratings:
    counts = np.array([cells[cell] for cell in written])
    tops = Counter[float]()
    for rating, count in zip(written.values(), counts.tolist(), strict=True):
        if rating.out_of:
            tops[rating.out_of] += count
    top = tops.most_common(1)[0][0] if 2 * tops.total() >= counts.sum() else None
    values = np.array([rating.value for rating in written.values()])
    alike = np.array([rating.out_of in (None, top) for rating in written.values()])
    in_doubt = False
    if choices.scale:
        low, high = choices.scale
    else:
        low, high, in_doubt = _ends(values[alike], counts[alike], name, top)
    if low > 0 and (zeros := int(counts[values == 0].sum())):
        answer = choices.zeros or (ZEROS_UNRATED if choices.scale else _ask_about_zeros(name, zeros, high))
        low = 0 if answer == ZEROS_LOWEST else low
    blank = (values == 0) & (low > 0 or choices.zeros == ZEROS_UNRATED)
    if low == 0 and high in (5, 10) and choices.zeros == ZEROS_UNRATED:
        low = 1
    for at, (value, out_of) in enumerate(written.values()):
        if out_of and out_of != high and not alike[at]:  # "8/10" among fifths
            start = 0 if out_of == 100 else min(low, 1)
            values[at] = round(low + (value - start) * (high - low) / (out_of - start), 2)
    inside = (low <= values) & (values <= high) & ~blank
    found = {cell: np.nan if blank[at] else values[at] for at, cell in enumerate(written) if inside[at] or blank[at]}
    scale = _stepped(low, high, values[inside], counts[inside]) if inside.any() else None
    return Ratings(scale, found, in_doubt)


def _ends(values: np.ndarray, counts: np.ndarray, name: str, top: float | None) -> tuple[float, float, bool]:
    """The usual scale that holds all but the odd stray. Zeros are left for the caller to ask about."""
    total = counts.sum()

    def share(chosen: np.ndarray) -> float:
        return counts[chosen].sum() / total

    lowest = 0.5 if (values == 0.5).any() else 0 if share((values > 0) & (values < 1)) > 0.02 else 1
    if top:
        return 0 if top > 10 or (top == 10 and _NET_PROMOTER.search(name)) else lowest, top, False
    if (named := _RANGE_IN_NAME.search(name)) and share(
        values <= (high := float(named[2] or named[3]))
    ) > 0.6 < high - 1:
        return float(named[1] or (0 if high > 10 else lowest)), high, False
    if _NET_PROMOTER.search(name) and (values > 5).any():
        return 0, 10, False
    reach = np.abs(values).max()
    if (
        (values < 0).any()
        and reach <= 10
        and (reach <= 3 or -values.min() >= 0.8 * reach)
        and values.max() < 2 - values.min()
    ):
        return -np.ceil(reach), np.ceil(reach), False
    if values.min() >= 0 and reach <= 1 and (values < 1).any() and (values > 0).any():
        return 0, 1, False
    if share(values <= 10) >= 0.6:
        strays = max(0.02 * total, total >= 8)
        above = counts[(values > 5) & (values <= 10)].sum()
        highest = np.ceil(values[values <= (5 if above <= strays else 10)].max(initial=1))
        if total >= _ENOUGH_TO_TELL and highest in (3, 4, 6, 7) and len(values) > 2 and "star" not in name.casefold():
            return lowest, highest, True
        return lowest, 5 if highest <= 5 else 10, False
    for step in (10, 20):  # five stars, stored as 10 to 50 or as 20 to 100
        if share(np.isin(values, np.arange(6) * step)) > 0.98:
            return step, 5 * step, False
    for high in (20, 100):
        if share((values >= 0) & (values <= high)) > 0.95:
            return 0, high, False
    raise Question(
        f"On which scale are the ratings in {quoted(name)}? They run from {values.min():g} to {values.max():g}.",
        "Give it as in --scale 0-1000, or name the right column with --rating-column.",
        "scale",
        {f"From {values.min():g} to {values.max():g}": (values.min(), values.max())} if np.ptp(values) else {},
    )


def _ask_about_zeros(name: str, zeros: int, high: float) -> str:
    raise Question(
        f"What does a rating of 0 mean in {quoted(name)}? {zeros:,} of the rows {'has' if zeros == 1 else 'have'} one.",
        f"Give --zeros {ZEROS_UNRATED} or --zeros {ZEROS_LOWEST}.",
        "zeros",
        {"The review has no rating": ZEROS_UNRATED, f"The worst rating, on a scale of 0 to {high:g}": ZEROS_LOWEST},
    )


def _stepped(low: float, high: float, values: np.ndarray, counts: np.ndarray) -> Scale:
    """Whole steps, half steps where they are really in use, or bins for a long scale."""
    halves = counts[values % 1 == 0.5].sum() >= 0.05 * counts.sum() and not (values % 0.5).any()
    if (halves or low % 1 == 0.5 or high % 1 == 0.5) and 2 * (high - low) < MOST_LEVELS and not (high - low) % 0.5:
        return Scale.between(low, high, 0.5)
    if high - low < MOST_LEVELS and not (high - low) % 1 and (high - low > 1 or not (values % 1).any()):
        return Scale.between(low, high)
    return Scale(tuple(np.linspace(low, high, 5 if high == 5 * low else 6 if low % 1 else MOST_LEVELS).round(6)))
