"""`startrack rate`: the user's rows, with the predicted stars beside them."""

from typing import Annotated

import typer

from startrack_core.commands.console import progress_bar, show_notes, show_rows
from startrack_core.commands.file_options import Files, with_file_options
from startrack_core.commands.models import BatchSize, ModelFile, Scheduler, batch_rows, before_rating
from startrack_core.commands.outputs import TableOutput, check_table_output, write_table
from startrack_core.progress import portion
from startrack_core.reviews.choices import Choices


@with_file_options
def rate(
    files: Files,
    model: ModelFile,
    out: TableOutput,
    probabilities: Annotated[bool, typer.Option("--probabilities", help="Add the probability of each level.")] = False,
    scheduler: Scheduler = None,
    batch_size: BatchSize = None,
    *,
    choices: list[Choices],
) -> None:
    """Write all rows, in order, with predicted stars beside them."""
    check_table_output(out, [*files, model])

    from startrack_core.analysis.likeness import unfamiliar_warning
    from startrack_core.bulk.executors import model_executor
    from startrack_core.bulk.rating import Scoring, rated_rows
    from startrack_core.learning.rater import StarRater
    from startrack_core.reviews.batches import read_batches

    rater = StarRater.load(model)
    size = batch_rows(batch_size, rater)
    with (
        progress_bar() as progress,
        model_executor(rater, scheduler) as executor,
        read_batches(
            files, choices, default_scale=rater.scale_, size=size, progress=portion(progress, 0, 0.2)
        ) as stream,
    ):
        show_notes(stream.notes)
        before_rating(rater, stream, scheduler)
        scoring = Scoring(stream, executor, portion(progress, 0.2, 1))
        notes = write_table(rated_rows(scoring, probabilities=probabilities), out)
    show_rows(stream.counts)
    typer.echo(f"Wrote them to {out}.")
    show_notes(filter(None, [*notes, unfamiliar_warning(scoring.sample(), rater)]))
