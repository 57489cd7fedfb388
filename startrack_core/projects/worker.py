"""The process that runs one job: `python -m startrack_core.projects.worker PROJECT_FOLDER JOB_ID`."""

import sys
import threading
import traceback
from contextlib import ExitStack, suppress
from pathlib import Path

from startrack_core.errors import StarTrackError
from startrack_core.projects import jobs
from startrack_core.projects.database import transaction
from startrack_core.projects.faults import explaining_faults
from startrack_core.projects.job import KINDS, Job, jobs_in
from startrack_core.projects.project import Project
from startrack_core.projects.run import Cancelled, Run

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
            stack.callback(_remove_copies, run.job)
            if KINDS[run.job.kind].changes_project:
                run.wait_for_turn()
                stack.enter_context(jobs.turn_lock(run.project))
                stack.callback(jobs.tidy, run.project)
            # Imported late: it takes seconds, and the job should show signs of life first.
            from startrack_core.projects.tasks import TASKS

            TASKS[run.job.kind](run, **run.job.arguments)
    except Cancelled:
        pass
    except StarTrackError as error:
        return str(error)
    except MemoryError:
        return _OUT_OF_MEMORY
    except Exception as error:
        log = run.project.folder / _LOG_NAME
        with suppress(OSError):
            log.write_text(traceback.format_exc(), encoding="utf-8")
        return f"StarTrack ran into a fault of its own ({type(error).__name__}). Nothing was lost. Details: {log}"
    return None


def _remove_copies(job: Job) -> None:
    for file in job.arguments.get("files", []):
        (job.folder / file["copy"]).unlink(missing_ok=True)


if __name__ == "__main__":
    run_job(Project(Path(sys.argv[1])), sys.argv[2])
