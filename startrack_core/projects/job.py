"""The record of one piece of background work."""

import time
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from startrack_core.projects.database import Records

FOLDER_NAME = "jobs"


@dataclass(frozen=True)
class Kind:
    """`task` names the function in `tasks` that does the work, so that a worker imports only what it needs.

    Jobs that change a project take turns; the others run beside them.
    """

    title: str
    task: str
    changes_project: bool = True


KINDS = {
    "import": Kind("Adding reviews", "reviews:import_files"),
    "remove-upload": Kind("Removing a file", "reviews:remove_upload"),
    "repair": Kind("Repairing the project", "reviews:repair"),
    "train": Kind("Training", "models:train"),
    "use-model": Kind("Rating with a saved model", "models:use_model"),
    "remove-model": Kind("Deleting a model", "models:remove_model"),
    "experiment": Kind("Running a check", "checks:experiment", changes_project=False),
    "workbook": Kind("Writing the workbook", "exports:workbook", changes_project=False),
}


@dataclass(frozen=True)
class Job:
    """`state` is running, done, failed or cancelled. When done, `result["message"]` says what came of it."""

    id: str
    kind: str
    arguments: dict[str, Any]
    folder: Path
    state: str = "running"
    stage: str = "Starting"
    share: float = 0.0
    updated: float = field(default_factory=time.time)
    began: float | None = None
    error: str | None = None
    result: dict[str, Any] = field(default_factory=dict)

    @property
    def title(self) -> str:
        return KINDS[self.kind].title

    @property
    def running(self) -> bool:
        return self.state == "running"

    @property
    def seconds_left(self) -> float | None:
        """At the pace so far; None until there is enough to go on."""
        if not self.running or self.began is None or self.share < 0.05 or self.updated - self.began < 2:
            return None
        return (self.updated - self.began) * (1 - self.share) / self.share

    @property
    def file(self) -> Path | None:
        """What the job made for the analyst to download."""
        return self.folder / self.result["file"] if "file" in self.result else None

    def lock(self) -> FileLock:
        """Held by the worker. The system lets go of it however the worker ends, and on every platform."""
        return FileLock(self.folder / "alive.lock")

    def has_worker(self) -> bool:
        try:
            if self.folder.is_dir():
                with self.lock().acquire(blocking=False):
                    pass
        except Timeout:
            return True
        except OSError:  # the folder is just being removed
            pass
        return False

    def remove_copies(self) -> None:
        """The analyst's files may hold personal data that the project leaves out."""
        for file in self.arguments.get("files", []):
            with suppress(OSError):  # gone already, or still open on Windows until the folder is tidied
                (self.folder / file["copy"]).unlink()

    def save(self, records: Records) -> None:
        records.put("job", self.id, {name: value for name, value in asdict(self).items() if name != "folder"})


def jobs_in(records: Records, project_folder: Path) -> dict[str, Job]:
    """By id, oldest first."""
    saved = records.all("job")
    return {job_id: Job(**fields, folder=project_folder / FOLDER_NAME / job_id) for job_id, fields in saved.items()}
