"""What a worker does for each kind of job."""

from collections.abc import Callable
from typing import Any

from startrack_core.progress import portion
from startrack_core.projects import model_tasks, review_tasks
from startrack_core.projects.results import save_result
from startrack_core.projects.run import Run
from startrack_core.reviews.combining import combine


def experiment(run: Run, name: str, files: list[dict[str, Any]] | None = None, **arguments: Any) -> None:
    """Run a check on the stars that may count as truth. Files that come with the job are its second rated set."""
    from startrack_core.analysis.experiments import run_experiment

    snapshot, start = run.snapshot(), 0.3 if files else 0
    readings = [review_tasks.read_copy(run, file, portion(run.progress, 0, start)) for file in files or []]
    second = {"second": combine(readings, snapshot.scale)} if readings else {}
    reviews = snapshot.table.assign(rating=snapshot.truth)
    progress = portion(run.progress, start, 1)
    table = run_experiment(name, reviews, snapshot.rater, snapshot.scale, progress, **arguments, **second)
    shown = arguments | ({"files": [file["name"] for file in files]} if files else {})
    with run.saving(message="The check is done.") as records:
        save_result(records, name, table, shown, snapshot)


def workbook(run: Run, **view: Any) -> None:
    """`view` is the filters, as JSON, and what the rankings are rolled up by."""
    from startrack_core.projects.workbook import write_workbook

    snapshot, path = run.snapshot(), run.job.folder / "workbook.xlsx"
    notes = write_workbook(run.project, snapshot, path, progress=run.progress, **view)
    run.save(message=" ".join(["The workbook is ready.", *notes]), file=path.name, version=snapshot.version)


TASKS: dict[str, Callable[..., None]] = {
    "import": review_tasks.import_files,
    "remove-upload": review_tasks.remove_upload,
    "repair": review_tasks.repair,
    "train": model_tasks.train,
    "use-model": model_tasks.use_model,
    "remove-model": model_tasks.remove_model,
    "experiment": experiment,
    "workbook": workbook,
}
