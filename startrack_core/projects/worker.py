"""The process that runs one job. It reads the project's folder and the job's id from its input, as JSON."""

import json
import os
import pkgutil
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from startrack_core.errors import StarTrackError
from startrack_core.projects import jobs, processes
from startrack_core.projects.database import transaction
from startrack_core.projects.faults import Outdated, explaining_faults
from startrack_core.projects.job import KINDS, Job, jobs_in
from startrack_core.projects.project import Project
from startrack_core.projects.run import Cancelled, Run
from startrack_core.reviews.choices import Question

_LOG_NAME = "last-error.txt"
_OUT_OF_MEMORY = "The computer ran out of memory. Close other programs, or use fewer reviews, and try again."


def run_job(project: Project, job_id: str) -> None:
    with transaction(project.folder) as records:
        job = jobs_in(records, project.folder).get(job_id)
    if job is None or not job.running:
        return
    run, finished = Run(project, job), threading.Event()
    reporter = threading.Thread(target=run.report_until, args=(finished,), daemon=True)
    with job.lock():
        reporter.start()
        error = _attempt(run)
        finished.set()
        reporter.join()
        if error:
            jobs.update(project, job_id, state="failed", error=error)


def _attempt(run: Run) -> str | None:
    """Do the work and clear up. Returns the message if it failed."""
    try:
        with explaining_faults(), ExitStack() as stack:
            stack.callback(run.job.remove_copies)
            if KINDS[run.job.kind].changes_project:
                run.wait_for_turn()
                stack.enter_context(jobs.turn_lock(run.project))
                stack.callback(jobs.tidy, run.project)
            # Imported late: it takes seconds, and the job should show signs of life first.
            task = _task(run.job.kind)
            with run.noting_compilation():
                _carry_out(task, run)
    except Cancelled:
        pass
    except StarTrackError as error:
        return _for_the_analyst(error, run.job)
    except MemoryError:
        return _OUT_OF_MEMORY
    except Exception as error:
        log = run.project.folder / _LOG_NAME
        with suppress(OSError):
            log.write_text(traceback.format_exc(), encoding="utf-8")
        return f"StarTrack ran into a fault of its own ({type(error).__name__}). Nothing was lost. Details: {log}"
    return None


def _carry_out(task: Callable[..., None], run: Run) -> None:
    """A job that runs beside others starts over if one of them retires the files that it was reading."""
    while True:
        with suppress(Outdated):
            return task(run, **run.job.arguments)


def _for_the_analyst(error: StarTrackError, job: Job) -> str:
    """The message, with each file under the name that the analyst knows and not that of its copy."""
    message = str(error)
    if isinstance(error, Question):  # its hint is for the command line
        message = f"{message.partition(error.prompt)[0]}{error.prompt} Choose the file on the Data page to answer this."
    for file in reversed(job.arguments.get("files", [])):
        message = message.replace(str(job.folder / file["copy"]), file["copy"]).replace(file["copy"], file["name"])
    return message


def _task(kind: str) -> Callable[..., None]:
    return pkgutil.resolve_name(f"startrack_core.projects.tasks.{KINDS[kind].task}")


def _get_ready() -> None:
    """Load all that a job may need, and tell the server so."""
    from startrack_core.learning.warmup import warm_up

    warm_up()
    for kind in KINDS:
        _task(kind)
    print("ready", flush=True)
    # Nobody reads the pipe from here on, and the server may stop before the job does.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


if __name__ == "__main__":
    if processes.AHEAD in sys.argv:
        _get_ready()
    if order := sys.stdin.read():
        folder, job_id = json.loads(order)
        run_job(Project(Path(folder)), job_id)
