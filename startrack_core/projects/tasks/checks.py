"""The job that runs a check of the model's accuracy."""

from copy import copy
from typing import Any

from startrack_core.analysis.experiments import run_experiment
from startrack_core.progress import portion
from startrack_core.projects.results import save_result
from startrack_core.projects.run import Run
from startrack_core.projects.tasks.models import own_lexicon
from startrack_core.projects.tasks.reviews import read_copy
from startrack_core.reviews.combining import combine


def experiment(run: Run, name: str, files: list[dict[str, Any]] | None = None, **arguments: Any) -> None:
    """Run a check on the stars that may count as truth. Files that come with the job are its second rated set."""
    snapshot, start = run.snapshot(), 0.3 if files else 0
    readings = [read_copy(run, file, portion(run.progress, 0, start)) for file in files or []]
    second = {"second": combine(readings, snapshot.scale)} if readings else {}
    reviews = snapshot.table.assign(rating=snapshot.truth)
    progress = portion(run.progress, start, 1)
    rater = snapshot.rater and copy(snapshot.rater).set_params(appraisal_file=own_lexicon(run, snapshot))
    table = run_experiment(name, reviews, rater, snapshot.scale, progress, **arguments, **second)
    shown = arguments | ({"files": [file["name"] for file in files]} if files else {})
    with run.saving(message="The check is done.") as records:
        save_result(records, name, table, shown, snapshot)
