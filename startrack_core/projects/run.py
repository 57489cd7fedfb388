"""A job as its worker sees it: a project, a way to report progress and a way to save."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from startrack_core.errors import StarTrackError
from startrack_core.projects import jobs
from startrack_core.projects.contents import Contents
from startrack_core.projects.database import Records, transaction
from startrack_core.projects.job import KINDS, Job, jobs_in
from startrack_core.projects.project import Project

if TYPE_CHECKING:
    from startrack_core.projects.compilation import Compilation
    from startrack_core.projects.snapshot import Snapshot

_REPORT_SECONDS = 0.4
_GRACE_SECONDS = 2


class Cancelled(BaseException):
    """Not an Exception, so that no library on the way up takes it for an error of its own."""


class Run:
    def __init__(self, project: Project, job: Job) -> None:
        self.project = project
        self.job = job
        self._news: dict[str, Any] = {"stage": "Getting ready"}
        self._cancelled = threading.Event()
        self._compilation: Compilation | None = None

    def snapshot(self) -> "Snapshot":
        snapshot = self.project.snapshot()
        if snapshot is None:
            raise StarTrackError("This project has no reviews yet. Add a file first.")
        return snapshot

    def progress(self, stage: str, done: float) -> None:
        if self._cancelled.is_set():
            raise Cancelled
        began = self._news.get("began") or time.time() - self._compiling_seconds()
        self._news = {"stage": stage, "share": min(1.0, max(float(done), self._news.get("share", 0))), "began": began}

    @contextmanager
    def noting_compilation(self) -> Iterator[None]:
        """Within the block, compiling shows as a stage of its own and is left out of the time still needed."""
        from numba.core.event import install_listener

        from startrack_core.projects.compilation import Compilation

        self._compilation = Compilation()
        with install_listener("numba:compile", self._compilation):
            yield

    @contextmanager
    def saving(self, contents: Contents | None = None, *, last: bool = True, **result: Any) -> Iterator[Records]:
        """Commit the changes together with the job's outcome, so that neither is ever seen without the other."""
        with transaction(self.project.folder, write=True) as records:
            job = jobs_in(records, self.project.folder).get(self.job.id)
            if job is None or not job.running:
                raise Cancelled
            if contents is not None:
                records.put("project", "contents", contents.to_json())
                records.mark_changed()
            yield records
            if last:
                job = replace(job, state="done", stage="Done", share=1.0, updated=time.time())
            replace(job, result=result).save(records)

    def save(self, contents: Contents | None = None, *, last: bool = True, **result: Any) -> None:
        with self.saving(contents, last=last, **result):
            pass

    def wait_for_turn(self) -> None:
        while any(job.id < self.job.id and KINDS[job.kind].changes_project for job in jobs.active(self.project)):
            self._news = {"stage": "Waiting for the work before it to finish"}
            if self._cancelled.wait(0.2):
                raise Cancelled

    def report_until(self, finished: threading.Event) -> None:
        """Pass progress on. Compiled code cannot be interrupted, so a cancelled job that lingers is ended here."""
        while True:
            try:
                job = jobs.update(self.project, self.job.id, **self._report())
                is_wanted = job is not None and job.state != "cancelled"
            except StarTrackError:
                is_wanted = self.project.folder.exists()
            if not is_wanted:
                self._cancelled.set()
                if not finished.wait(_GRACE_SECONDS):
                    self.job.remove_copies()
                    os._exit(0)
            if finished.wait(_REPORT_SECONDS):
                return

    def _report(self) -> dict[str, Any]:
        news = self._news
        if self._compilation and self._compilation.under_way:
            stage = f"Setting up for this computer, the first time only (step {self._compilation.steps})"
            return news | {"stage": stage, "began": None}
        return news | {"began": news["began"] + self._compiling_seconds()} if "began" in news else news

    def _compiling_seconds(self) -> float:
        return self._compilation.seconds if self._compilation else 0
