"""What the workbook calls its columns, and the sheet that explains them with the method and the filters."""

from typing import NamedTuple

import pandas as pd

from startrack_core.analysis.filters import Filters
from startrack_core.analysis.measures import MEASURES
from startrack_core.learning.methods import METHODS
from startrack_core.projects.contents import now
from startrack_core.projects.project import Project
from startrack_core.projects.sheets import Book, Sheet
from startrack_core.projects.snapshot import Snapshot
from startrack_core.reviews.scale import Scale
from startrack_core.reviews.wording import counted

COUNT, STARS, SIGNED, SHARE = "#,##0", "0.00", "+0.00;-0.00;0.00", "0.0%"


class Column(NamedTuple):
    heading: str
    number_format: str
    meaning: str = ""


COLUMNS = {
    "score": Column("Score", STARS, "The mean, pulled towards the average of all where reviews are few. It sets the rank."),
    "low": Column("Low", STARS, "With High, the 95% interval. It allows for who happened to write, and for the model's error."),
    "high": Column("High", STARS),
    "mean_stars": Column("Mean stars", STARS, "The plain average. In a ranking, expected stars stand in where no one gave any."),
    "mean_tone": Column("Mean tone", STARS),
    "rated": Column("With customer's stars", COUNT),
    "predicted": Column("With predicted stars", COUNT),
    "corrected": Column("With your stars", COUNT),
    "too_close_to_call": Column("Too close to call", "", "The lead over the next in the ranking could be chance."),
    "could_be_first": Column("Could be first", "", "The gap to the leader could be chance."),
    "rank_change": Column("Places gained", "+0;-0;0", "Since the ranking as it stood a quarter before the latest review."),
    "feature": Column("Feature", "", "A word, a phrase, or a pattern such as [Positive] room, which covers “nice room” and “good room”."),
    "at_level": Column("Reviews at this level", COUNT),
    "lift": Column("Lift", '0.0"×"', "How many times as common the feature is at this star level as at the others."),
    "effect": Column("Effect", SIGNED, "Customers' stars with the feature minus without it, pulled towards 0 where it is rare."),
    "tone": Column("Tone", SIGNED, "How the wording leans, from -1 (all complaints) to 1 (all praise). It is not stars."),
    "others_tone": Column("Tone of the others", SIGNED),
    "stars_gained": Column("Stars gained", SIGNED, "How far this aspect puts the mean above, or below, that of the others."),
    "stars_cost": Column("Stars it costs", STARS, "How much lower a review with this complaint is rated."),
    "share": Column("Share of reviews", SHARE),
    "before": Column("Before", STARS),
    "after": Column("After", STARS),
    "change": Column("Change", SIGNED),
    "like_for_like": Column("Like for like", SIGNED, "The change within the same products, whatever their mix."),
    "verdict": Column("Verdict", "", "A rise or fall is named only if it stands after allowing for the many comparisons made."),
    "p_value": Column("p-value", "0.0000", "How often chance alone would give a difference this large."),
    "share_before": Column("Share before", SHARE),
    "share_after": Column("Share after", SHARE),
    "model": Column("This model", "0.000"),
    "guessed_level": Column("Best level to guess", ""),
    "guessing": Column("Always guessing it", "0.000"),
    "precision": Column("Precision", SHARE, "Of the reviews given this level, the share that really have it."),
    "recall": Column("Recall", SHARE, "Of the reviews that really have this level, the share that were given it."),
    "relaxed_precision": Column("Relaxed precision", SHARE, "As Precision, but a miss by one star counts as right."),
    "mae": Column("Average error", STARS),
    "least_reviews": Column("Products with at least … reviews", COUNT),
    "kendall_distance": Column("Pairs in the wrong order", SHARE, "K^0.5: 0% is a perfect ranking and 50% is chance."),
}  # fmt: skip
_BESIDE_YOUR_ROWS = {
    "status": "What became of the row. Only rated, unrated and stars without text count; duplicates count once.",
    "predicted_stars": "The one level that the model picks from the text, without having seen this review's stars.",
    "expected_stars": "The average of all levels, each weighted by its probability. Use this one for averages.",
    "confidence": "The chance that the predicted level is exactly right.",
    "probability_1, 2…": "The chance of each level, from the lowest up.",
    "correction": "The stars that you gave in StarTrack.",
}
_LINE_CHARACTERS = 110


def readable(table: pd.DataFrame, scale: Scale, by: str | None = None) -> tuple[pd.DataFrame, dict[str, str]]:
    """The table under headings in plain words, and their number formats. `by` is a column of the analyst's."""
    known = COLUMNS | {f"share_{place}": Column(f"Share at {name}", "0%") for place, name in enumerate(scale.names, 1)}
    columns = [
        Column("Product" if name == "product" else name, "")
        if name in (by, f"{by} (group)") and table[name].dtype == "str"
        else known.get(name) or Column(name.replace("_", " ").capitalize(), COUNT)
        for name in table
    ]
    headings = [column.heading for column in columns]
    return table.set_axis(headings, axis=1), {column.heading: column.number_format for column in columns}


def write_method(book: Book, project: Project, snapshot: Snapshot, filters: Filters) -> None:
    sheet = book.sheet("Method")
    sheet.worksheet.set_column(0, 0, 30)
    sheet.worksheet.set_column(1, 1, _LINE_CHARACTERS)
    _section(
        sheet,
        "What this workbook covers",
        _coverage(project, snapshot, filters) | {"Excel's limits": " ".join(book.notes)},
    )
    _section(sheet, "How the stars were worked out", _method(project, snapshot))
    _section(sheet, "The columns beside your rows", _BESIDE_YOUR_ROWS)
    _section(sheet, "The other columns", {column.heading: column.meaning for column in COLUMNS.values()})
    _section(sheet, "The measures of accuracy", dict(MEASURES.values()))


def _section(sheet: Sheet, title: str, entries: dict[str, str]) -> None:
    sheet.heading(title)
    for label, text in entries.items():
        if text:
            sheet.cells([label, text], "label", "paragraph")


def _coverage(project: Project, snapshot: Snapshot, filters: Filters) -> dict[str, str]:
    scale, hidden = snapshot.scale, filters.hidden(snapshot.table)
    return {
        "Project": project.name,
        "Made": now()[:16].replace("T", " "),
        "Files": "\n".join(f"{upload.name} ({counted(upload.rows, 'row')})" for upload in snapshot.uploads),
        "Rows": "\n".join(f"{count:,} {status}" for status, count in snapshot.report.counts.items() if count),
        "Filters": f"{filters.describe()}. {hidden.describe()}" if filters else "None: every review is included.",
        "Scale": ", ".join(scale.names) + (f" (counted as {scale.low:g} to {scale.high:g})" if scale.labels else ""),
        "Merged products": "; ".join(f"{name} into {target}" for name, target in project.merges().items()),
    }


def _method(project: Project, snapshot: Snapshot) -> dict[str, str]:
    corrected = int(snapshot.table["correction"].notna().sum())
    where = "even where the customer gave stars" if project.overrides_customers else "only where the customer gave none"
    entries = {
        "Your corrections": f"You gave stars to {counted(corrected, 'review')}. They count {where}." * bool(corrected)
    }
    model, rater = snapshot.model, snapshot.rater
    if model is None or rater is None:
        return {"Model": "None. Rankings use the stars that people gave or, with none at all, the tone."} | entries
    method = METHODS[model.method]
    return {
        "Model": f"{method.title}, trained on {counted(model.reviews, 'review')} on {model.trained[:10]}. {method.good_for}",
        "Learning": "The model learns from reviews with stars which words and phrases go with which level, "
        "and gives every review with text a probability for each level.",
        "No peeking": "A review that was used for training is rated by a copy of the model that never saw it. "
        "The accuracy figures rest on those ratings, and never on a correction picked from a queue.",
        "Rankings": "Each review counts with the stars that a person gave it, or else with its expected stars.",
        "Notes on training": " ".join(rater.notes_),
        "Out of date": snapshot.stale or "",
    } | entries
