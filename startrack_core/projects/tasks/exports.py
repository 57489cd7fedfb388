"""The job that writes the workbook."""

from typing import Any

from startrack_core.projects.run import Run
from startrack_core.projects.workbook.answers import write_workbook


def workbook(run: Run, **view: Any) -> None:
    """`view` is the filters, as JSON, and what the rankings are rolled up by."""
    snapshot, path = run.snapshot(), run.job.folder / "workbook.xlsx"
    notes = write_workbook(run.project, snapshot, path, progress=run.progress, **view)
    run.save(message=" ".join(["The workbook is ready.", *notes]), file=path.name, version=snapshot.version)
