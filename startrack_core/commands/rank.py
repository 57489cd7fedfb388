"""`startrack rank`: the products in order, each with a 95% interval."""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from startrack_core.commands.console import progress_bar, show_notes, show_rows
from startrack_core.commands.file_options import Files, with_file_options
from startrack_core.commands.models import BatchSize, Scheduler, batch_rows, before_rating
from startrack_core.commands.outputs import TableOutput, check_table_output, write_table
from startrack_core.errors import StarTrackError
from startrack_core.progress import portion
from startrack_core.reviews.choices import Choices
from startrack_core.reviews.schema import RATED, STARS_ONLY, UNRATED
from startrack_core.reviews.wording import counted

if TYPE_CHECKING:
    from startrack_core.learning.rater import StarRater

_MAIN_COLUMNS = 8  # rank, product, reviews, rated, mean_stars, score, low, high
_TONE_NOTE = (
    "This ranks by the tone of the wording, from -1 to 1. Tone is not stars. "
    "For stars, give --model, or --deep, which needs no rated reviews."
)


@with_file_options
def rank(
    files: Files,
    out: TableOutput,
    model: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="Rates the unrated reviews. Without one: customers' stars, or else tone."),
    ] = None,
    deep: Annotated[bool, typer.Option("--deep", help="Use the pretrained language model as the model.")] = False,
    tone: Annotated[bool, typer.Option("--tone", help="Rank by the tone of the wording, whatever the stars.")] = False,
    by: Annotated[str, typer.Option(metavar="COLUMN", help="What to rank, such as brand.")] = "product",
    min_reviews: Annotated[int, typer.Option(min=1, metavar="N", help="Leave out those with fewer reviews.")] = 1,
    details: Annotated[bool, typer.Option("--details", help="Add close calls and the share of each level.")] = False,
    scheduler: Scheduler = None,
    batch_size: BatchSize = None,
    *,
    choices: list[Choices],
) -> None:
    """Rank products by their customers' stars and predicted stars."""
    check_table_output(out, [*files, *filter(None, [model])])
    if bool(model) + deep + tone > 1:
        raise StarTrackError("Give only one of --model, --deep and --tone.")
    if scheduler and not (model or deep):
        raise StarTrackError("A cluster is for running a model. Give --model or --deep, or leave out --scheduler.")

    from startrack_core.analysis.likeness import unfamiliar_warning
    from startrack_core.analysis.rankings import rank_sums
    from startrack_core.bulk.executors import idle_executor, model_executor, tone_executor
    from startrack_core.bulk.ranking import group_column, total_sums
    from startrack_core.bulk.rating import Scoring
    from startrack_core.reviews.batches import read_batches

    rater = _rater(model) if model or deep else None
    size, usual_scale = batch_rows(batch_size, rater), rater.scale_ if rater else None
    with progress_bar() as progress, ExitStack() as stack:
        executor = stack.enter_context(model_executor(rater, scheduler)) if rater else idle_executor
        stream = stack.enter_context(
            read_batches(files, choices, default_scale=usual_scale, size=size, progress=portion(progress, 0, 0.2))
        )
        starred, unrated = stream.counts[RATED] + stream.counts[STARS_ONLY], stream.counts[UNRATED]
        if not starred + unrated:
            raise StarTrackError("None of the rows is a review that counts. `startrack read` shows why.")
        by, tone = group_column(stream, by), tone or not (rater or starred)
        show_notes(stream.notes)
        if rater:
            before_rating(rater, stream, scheduler)
        scoring = Scoring(stream, tone_executor if tone else executor, portion(progress, 0.2, 1))
        sums = total_sums(scoring, by)
    if tone and not sums["toned"].any():
        raise StarTrackError("None of the reviews has any text, so they have no tone. Leave out --tone.")
    if min_reviews > (most := int(sums["reviews"].max())):
        raise StarTrackError(f"Nothing has {min_reviews:,} reviews; the most is {most:,}. Lower --min-reviews.")
    ranking = rank_sums(sums, stream.scale, rater=rater, min_reviews=min_reviews, tone=tone)
    notes = write_table([ranking if details else ranking.iloc[:, :_MAIN_COLUMNS]], out)
    show_rows(stream.counts)
    typer.echo(f"Wrote a ranking of {len(ranking):,} to {out}.")
    if tone:
        notes.append(_TONE_NOTE)
    elif unrated and not rater:
        notes.append(f"The ranking uses no stars for the {counted(unrated, 'unrated review')}. To do so, give --model.")
    show_notes(filter(None, [*notes, unfamiliar_warning(scoring.sample(), rater)]))


def _rater(model: Path | None) -> "StarRater":
    from startrack_core.learning.rater import StarRater

    return StarRater.load(model) if model else StarRater("deep").fit([])
