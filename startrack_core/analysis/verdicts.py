"""What a ranking says, in plain sentences."""

import pandas as pd

from startrack_core.analysis.names import counted_groups, short_name
from startrack_core.reviews.wording import counted

_NOTABLY_SAFER = 0.1
"""A share of the width of the leader's interval."""


def lead_verdict(ranking: pd.DataFrame, noun: str = "product") -> str:
    """Who leads, whether the lead is real and, if it rests on few reviews, whose interval starts highest."""
    ranked = ranking.dropna(subset="score")
    if ranked.empty:
        return f"No {noun} has reviews that can be scored."
    names, first = ranked.iloc[:, 1].map(short_name), ranked.iloc[0]
    kind = "tone score" if "mean_tone" in ranking else "score"
    figures = (
        f"a {kind} of {first['score']:.2f} ({first['low']:.2f} to {first['high']:.2f}) "
        f"from {counted(first['reviews'], 'review')}"
    )
    if len(ranked) == 1:
        return f"{names.iloc[0]} has {figures}. There is no other {noun} to compare it with."
    rivals = names.iloc[1:][ranked["could_be_first"].iloc[1:]]
    if rivals.empty:
        gap = first["score"] - ranked["score"].iloc[1]
        return f"{names.iloc[0]} leads with {figures}. The lead is real: {names.iloc[1]} is {gap:.2f} behind."
    others = f" or {counted(len(rivals) - 1, 'other')}" if len(rivals) > 1 else ""
    verdict = f"{names.iloc[0]} leads with {figures}, but it is too close to call: "
    verdict += f"{rivals.iloc[0]}{others} could be first."
    safest = int(ranked["low"].argmax())
    if ranked["low"].iloc[safest] - first["low"] < _NOTABLY_SAFER * (first["high"] - first["low"]):
        return verdict
    low, reviews = ranked["low"].iloc[safest], ranked["reviews"].iloc[safest]
    return f"{verdict} The safest bet is {names.iloc[safest]}: at least {low:.2f}, from {counted(reviews, 'review')}."


def own_verdict(ranking: pd.DataFrame, own: set[str], noun: str = "product") -> str | None:
    """Where the best of the analyst's own stands; None if none of them is ranked."""
    ranked = ranking.dropna(subset="score")
    ours = ranked[ranked.iloc[:, 1].isin(own)]
    if ours.empty or len(ranked) == 1:
        return None
    name, best = short_name(str(ours.iloc[0, 1])), ours.iloc[0]
    subject = f"Your {noun}" if len(ours) == 1 else f"The best of your {counted_groups(len(ours), noun)}"
    place = f"{subject}, {name}, is number {best['rank']:,} of {len(ranked):,}"
    if best["rank"] == 1:
        return f"{place}."
    gap = ranked["score"].iloc[0] - best["score"]
    return f"{place}, {gap:.2f} behind the leader: {'too close to call' if best['could_be_first'] else 'a real gap'}."


def basis_note(ranking: pd.DataFrame) -> str:
    """What the scores are made of."""
    reviews, rated, predicted, corrected = ranking[["reviews", "rated", "predicted", "corrected"]].sum()
    if "mean_tone" in ranking:
        return f"Ranked by the tone of {counted(reviews, 'review')}, from -1 (negative) to +1 (positive), not by stars."
    parts = (
        (rated - corrected, "with the customer's stars"),
        (corrected, "rated by you"),
        (predicted, "with predicted stars"),
        (reviews - rated - predicted, "without stars, left out"),
    )
    return f"From {counted(reviews, 'review')}: {', '.join(f'{count:,} {words}' for count, words in parts if count)}."


def leaders_and_own(ranking: pd.DataFrame, own: set[str], leaders: int, most_own: int = 5) -> pd.DataFrame:
    """The rows worth charting: the top of the ranking, and the analyst's best further down."""
    ranked = ranking.dropna(subset="score")
    rest = ranked.iloc[leaders:]
    return pd.concat([ranked.head(leaders), rest[rest.iloc[:, 1].isin(own)].head(most_own)])
