"""What the workbook calls each column, how it shows its numbers and what it means."""

import pandas as pd

from startrack_core.reviews.scale import Scale

COUNT, STARS, SIGNED, SHARE = "#,##0", "0.00", "+0.00;-0.00;0.00", "0.0%"

# A column that is not listed gets its own name as its heading.
_HEADINGS = {
    "rated": "With known stars",
    "predicted": "With predicted stars",
    "corrected": "With your stars",
    "rank_change": "Places gained",
    "at_level": "Reviews at this level",
    "others_tone": "Tone of the others",
    "stars_cost": "Stars it costs",
    "share": "Share of reviews",
    "p_value": "p-value",
    "model": "This model",
    "guessed_level": "Best level to guess",
    "guessing": "Always guessing it",
    "mae": "Average error",
    "least_reviews": "Fewest reviews a product",
    "kendall_distance": "Pairs in the wrong order",
}
_COLUMNS_BY_FORMAT = {
    STARS: "score low high mean_stars mean_tone stars_cost before after mae",
    SIGNED: "effect tone others_tone change like_for_like",
    SHARE: "share share_before share_after precision recall relaxed_precision kendall_distance",
    "+0;-0;0": "rank_change",
    '0.0"×"': "lift",
    "+0.000;-0.000;0.000": "stars_gained",
    "0.0000": "p_value",
    "0.000": "model guessing",
}
_FORMATS = {name: number_format for number_format, names in _COLUMNS_BY_FORMAT.items() for name in names.split()}
MEANINGS = {
    "score": "The mean, pulled towards the average of all where reviews are few. It sets the rank.",
    "low": "With High, the 95% interval. It allows for who happened to write, and for the model's error.",
    "mean_stars": "The plain average. In a ranking, expected stars stand in where no one gave any.",
    "too_close_to_call": "The lead over the next in the ranking could be chance.",
    "could_be_first": "The gap to the leader could be chance.",
    "rank_change": "Since the ranking as it stood a quarter before the latest review.",
    "feature": "A word, a phrase, or a pattern such as [Positive] room, which covers “nice room” and “good room”.",
    "lift": "How many times as common the feature is at this star level as at the others.",
    "effect": "Customers' stars with the feature minus without it, pulled towards 0 where it is rare.",
    "tone": "How the wording leans, from -1 (all complaints) to 1 (all praise). It is not stars.",
    "stars_gained": "How far this aspect puts the mean above, or below, that of the others.",
    "stars_cost": "How much lower a review with this complaint is rated.",
    "like_for_like": "The change within the same products, whatever their mix.",
    "verdict": "A rise or fall is named only if it stands after allowing for the many comparisons made.",
    "p_value": "How often chance alone would give a difference this large.",
    "precision": "Of the reviews given this level, the share that really have it.",
    "recall": "Of the reviews that really have this level, the share that were given it.",
    "relaxed_precision": "As Precision, but a miss by one star counts as right.",
    "kendall_distance": "K^0.5: 0% is a perfect ranking and 50% is chance.",
}


def heading(name: str) -> str:
    return _HEADINGS.get(name) or name.replace("_", " ").capitalize()


def readable(table: pd.DataFrame, scale: Scale, by: str | None = None) -> tuple[pd.DataFrame, dict[str, str]]:
    """The table under headings in plain words, and their number formats. `by` is a column of the analyst's."""
    levels = {f"share_{place}": f"Share at {name}" for place, name in enumerate(scale.names, start=1)}
    headings, formats = [], {}
    for name, cells in table.items():
        is_theirs = name in (by, f"{by} (group)") and by != "product" and cells.dtype == "str"
        headings.append(name if is_theirs else levels.get(name) or heading(name))
        other = STARS if pd.api.types.is_float_dtype(cells) and (cells.dropna() % 1).any() else COUNT
        formats[headings[-1]] = "0%" if name in levels else _FORMATS.get(name, other)
    return table.set_axis(headings, axis=1), formats
