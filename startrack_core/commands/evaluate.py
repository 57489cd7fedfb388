"""`startrack evaluate`: how accurate a model is on rated reviews that it was not trained on."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from startrack_core.commands.console import progress_bar, show_notes, show_rows
from startrack_core.commands.file_options import Files, with_file_options
from startrack_core.commands.models import ModelFile, announce_deep, scale_notes
from startrack_core.progress import portion
from startrack_core.reviews.choices import Choices

if TYPE_CHECKING:
    import pandas as pd

    from startrack_core.analysis.measures import Evaluation


@with_file_options
def evaluate(
    files: Files,
    model: ModelFile,
    as_json: Annotated[bool, typer.Option("--json", help="Print every figure as one JSON object.")] = False,
    *,
    choices: list[Choices],
) -> None:
    """Measure a model on rated reviews that it was not trained on."""
    from startrack_core.analysis import measures
    from startrack_core.learning.rater import StarRater
    from startrack_core.reviews.reading import read_reviews

    rater = StarRater.load(model)
    with progress_bar() as progress:
        reviews = read_reviews(files, choices, progress=portion(progress, 0, 0.3))
        table = reviews.table
        show_notes([*reviews.notes, *(scale_notes(rater, reviews.scale) if reviews.has_ratings else [])])
        if rater.method == "deep":
            announce_deep(table[table["rating"].notna()])
        found = measures.evaluate(rater, table, reviews.scale, portion(progress, 0.3, 1))
    if as_json:
        typer.echo(json.dumps(found.to_json() | {"rows": reviews.report.counts}, indent=2))
    else:
        show_rows(reviews.report.counts)
        typer.echo("\n\n".join(_paragraphs(found)))


def _paragraphs(found: "Evaluation") -> list[str]:
    measures = found.measures
    summary = measures.summary().drop(columns="meaning").set_index("measure")[["model", "guessing", "guessed_level"]]
    summary = summary.rename(index={"Balanced error": "Balanced error (MAE^M)", "Average error": "Average error (MAE)"})
    paragraphs = [
        f"Left out: {found.trained_on:,} that the model was trained on, {found.unrated:,} with no rating, "
        f"{found.without_text:,} with no text.",
        measures.verdict(),
        _table("Beside always guessing the one level that suits each measure best:", summary),
        _table("True stars down, predicted stars across:", measures.confusion()),
        _table("Each level:", measures.by_level().set_index("level")),
    ]
    if measures.ranking is not None and measures.ranking["kendall_distance"].notna().any():
        title = "Pairs of products in the wrong order (K^0.5), by the least number of reviews:"
        paragraphs.append(_table(title, measures.ranking.set_index("least_reviews")))
    return paragraphs


def _table(title: str, table: "pd.DataFrame") -> str:
    plain = table.rename_axis(index=None, columns=None).rename(columns=lambda name: name.replace("_", " "))
    return f"{title}\n{plain.to_string(float_format='{:.3f}'.format, na_rep='')}"
