"""The sheet that explains the method, the filters and the columns."""

import textwrap

from startrack_core.analysis.filters import Filters
from startrack_core.analysis.measures import MEASURES
from startrack_core.learning.methods import METHODS
from startrack_core.projects.contents import now
from startrack_core.projects.project import Project
from startrack_core.projects.sheets import Book, Sheet
from startrack_core.projects.snapshot import Snapshot
from startrack_core.projects.workbook.columns import MEANINGS, heading
from startrack_core.reviews.wording import counted

_BESIDE_YOUR_ROWS = {
    "status": "What became of the row. Only rated, unrated and stars without text count; duplicates count once.",
    "predicted_stars": "The one level that the model picks from the text, without having seen this review's stars.",
    "expected_stars": "The average of all levels, each weighted by its probability. Use this one for averages.",
    "confidence": "The chance that the predicted level is exactly right.",
    "probability_1, 2…": "The chance of each level, from the lowest up.",
    "correction": "The stars that you gave in StarTrack.",
}
_LINE_CHARACTERS = 110
_LINE_POINTS, _MOST_ROW_POINTS = 15, 409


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
    _section(sheet, "The other columns", {heading(name): meaning for name, meaning in MEANINGS.items()})
    _section(sheet, "The measures of accuracy", dict(MEASURES.values()))


def _section(sheet: Sheet, title: str, entries: dict[str, str]) -> None:
    sheet.heading(title)
    for label, text in entries.items():
        if text:
            # Only Excel fits a row to its wrapped text, so the height is set here.
            lines = sum(len(textwrap.wrap(line, _LINE_CHARACTERS)) for line in text.splitlines())
            sheet.worksheet.set_row(sheet.row, min(_LINE_POINTS * lines, _MOST_ROW_POINTS))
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
        "How the files were read": "\n".join(snapshot.notes),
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
    when = f"in “{model.origin}”" if model.origin else f"on {model.trained[:10]}"
    return {
        "Model": f"{method.title}. {method.good_for}",
        "Trained": f"On {counted(model.reviews, 'review')}, {when}.",
        "Learning": "The model learns from reviews with stars which words and phrases go with which level, "
        "and gives every review with text a probability for each level.",
        "No peeking": "A review that was used for training is rated by a copy of the model that never saw it. "
        "The accuracy figures rest on those ratings, and never on a correction picked from a queue.",
        "Rankings": "Each review counts with the stars that a person gave it, or else with its expected stars.",
        "Notes on training": " ".join(rater.notes_),
        "Out of date": snapshot.stale or "",
    } | entries
