"""`startrack train`: learn from rated reviews, and save the model as one file."""

from pathlib import Path
from typing import Annotated

import typer

from startrack_core.commands.console import progress_bar, show_notes, show_rows
from startrack_core.commands.file_options import Files, with_file_options
from startrack_core.commands.models import announce_deep
from startrack_core.commands.outputs import check_output
from startrack_core.errors import StarTrackError
from startrack_core.progress import portion
from startrack_core.reviews.choices import Choices


@with_file_options
def train(
    files: Files,
    model: Annotated[Path, typer.Option(metavar="PATH", help="The file to save the model as.")],
    method: Annotated[
        str, typer.Option(metavar="M", help="standard, deep, pros-cons, svorim, svr or multiclass.")
    ] = "standard",
    rule: Annotated[
        str | None, typer.Option(metavar="NAME", help="How a star is chosen: unbiased, balanced or most-likely.")
    ] = None,
    without: Annotated[
        list[str] | None, typer.Option(metavar="LEXICON", help="Switch off sentiwordnet, inquirer or appraisal.")
    ] = None,
    appraisal_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A table that replaces the appraisal lexicon.")
    ] = None,
    reduction: Annotated[
        float | None, typer.Option(metavar="SHARE", help="The share of the features to keep, such as 0.02.")
    ] = None,
    *,
    choices: list[Choices],
) -> None:
    """Learn from rated reviews, and save the model."""
    check_output(model, [*files, *filter(None, [appraisal_file])])

    from startrack_core.analysis.measures import measure_table
    from startrack_core.language.lexicons import LEXICONS
    from startrack_core.learning.deep import CALIBRATION_REVIEWS
    from startrack_core.learning.methods import unavailable_reason
    from startrack_core.learning.rater import StarRater
    from startrack_core.reviews.reading import read_reviews

    _protect_reviews(model)
    if reason := unavailable_reason(method):
        raise StarTrackError(reason)
    if unknown := set(without or ()) - set(LEXICONS):
        raise StarTrackError(f"There is no lexicon “{min(unknown)}”. Choose among: {', '.join(LEXICONS)}.")
    lexicons = tuple(name for name in LEXICONS if name not in (without or ()))
    with progress_bar() as progress:
        reviews = read_reviews(files, choices, progress=portion(progress, 0, 0.2))
        table = reviews.table
        show_notes([*reviews.notes, *reviews.warnings])
        if method == "deep":
            rated = table[table["rating"].notna()]
            announce_deep(rated, min(CALIBRATION_REVIEWS / max(len(rated), 1), 1))
        rater = StarRater(
            method,
            rule=rule,
            lexicons=lexicons,
            appraisal_file=appraisal_file,
            reduction=reduction,
            scale=reviews.scale,
        )
        rater.fit(table, table["rating"], portion(progress, 0.2, 1)).save(model.resolve())
    show_rows(reviews.report.counts)
    if len(rater.held_out_):
        typer.echo(measure_table(rater.held_out_, rater.scale_).verdict())
    typer.echo(f"Saved the model as {model}.")
    show_notes(note for note in rater.notes_ if note not in reviews.warnings)


def _protect_reviews(model: Path) -> None:
    """With the model's name forgotten, `--model *.csv` would overwrite the first file of reviews."""
    from startrack_core.learning.rater import StarRater
    from startrack_core.reviews.formats.opening import SUFFIXES

    if model.suffix.lower().lstrip(".") in SUFFIXES and model.exists() and model.stat().st_size:
        try:
            StarRater.load(model)
        except StarTrackError:
            raise StarTrackError(f"{model} is not a model, and would be overwritten. Choose another name.") from None
