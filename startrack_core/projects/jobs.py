"""Start, watch and cancel background jobs. Each runs in a process of its own, which outlives the tab and the server."""

import json
import shutil
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout

from startrack_core.errors import StarTrackError
from startrack_core.projects import processes
from startrack_core.projects.data_files import content_hash
from startrack_core.projects.database import transaction
from startrack_core.projects.faults import DISK_FULL, explaining_faults
from startrack_core.projects.job import FOLDER_NAME, KINDS, Job, jobs_in
from startrack_core.projects.project import Project

if TYPE_CHECKING:
    from startrack_core.reviews.choices import Choices

_START_SECONDS = 20
_STOP_SECONDS = 10
_JOBS_KEPT = 10
_NEARLY_FULL_BYTES = 2**20
_DIED = (
    "The work stopped unexpectedly, perhaps because the computer ran out of memory or was shut down. "
    "The project keeps the reviews and the model that it had. Try again."
)
_workers: dict[Path, processes.Worker] = {}


@dataclass(frozen=True)
class NewFile:
    """A file to hand to a job. The job works on a copy, which goes when it ends."""

    name: str
    content: bytes | Path
    choices: "Choices | None" = None


def start(project: Project, kind: str, *, files: Sequence[NewFile] = (), **arguments: Any) -> Job:
    """Begin a job, whose arguments are those of its function in `tasks`. Asking twice starts one."""
    if kind not in KINDS:
        raise StarTrackError(f"There is no job called {kind!r}. Choose from {', '.join(KINDS)}.")
    with explaining_faults():
        described = [_described(file, position) for position, file in enumerate(files)]
    arguments = json.loads(json.dumps(arguments | ({"files": described} if files else {})))
    recent(project)
    with transaction(project.folder, write=True) as records:
        earlier = list(jobs_in(records, project.folder).values())
        last_running = [job for job in earlier if job.running][-1:]
        if [(job.kind, job.arguments) for job in last_running] == [(kind, arguments)]:
            return last_running[0]
        for outdated in [job for job in earlier if not job.running][:-_JOBS_KEPT]:
            records.remove("job", outdated.id)
        number = records.get("project", "jobs started", 0) + 1
        records.put("project", "jobs started", number)
        job = Job(f"{number:06}", kind, arguments, project.folder / FOLDER_NAME / f"{number:06}")
        job.save(records)
    try:
        _launch(project, job, files)
    except StarTrackError as error:
        shutil.rmtree(job.folder, ignore_errors=True)
        with suppress(StarTrackError):
            update(project, job.id, state="failed", error=str(error))
        raise
    return job


def recent(project: Project) -> list[Job]:
    """The jobs that nobody has dismissed, newest first. A worker that has died is noticed here."""
    with transaction(project.folder) as records:
        saved = list(jobs_in(records, project.folder).values())
    for folder, worker in list(_workers.items()):
        if worker.poll() is not None and not folder.exists():
            _workers.pop(folder, None)
    return [_buried(project, job) if job.running and not _is_alive(job) else job for job in reversed(saved)]


def active(project: Project) -> list[Job]:
    """The running jobs, in the order of their turns."""
    return [job for job in reversed(recent(project)) if job.running]


def status(project: Project, job_id: str) -> Job | None:
    return next((job for job in recent(project) if job.id == job_id), None)


def wait(project: Project, job_id: str) -> Job:
    """Block until the job is over and its worker has cleared up."""
    while (job := status(project, job_id)) and (job.running or job.has_worker()):
        time.sleep(0.1)
    if job is None:
        raise StarTrackError("That job is no longer known.")
    return job


def cancel(project: Project, job_id: str) -> None:
    """Takes effect at once: a cancelled job can save nothing more, and its worker ends itself."""
    update(project, job_id, state="cancelled")


def dismiss(project: Project, job_id: str) -> None:
    """Forget a job that is over, with any file that it made."""
    with transaction(project.folder, write=True) as records:
        job = jobs_in(records, project.folder).get(job_id)
        if job and not job.running:
            records.remove("job", job_id)
    tidy(project)


def update(project: Project, job_id: str, **changes: Any) -> Job | None:
    """Change a running job, and return the job as it then stands."""
    with transaction(project.folder, write=True) as records:
        job = jobs_in(records, project.folder).get(job_id)
        if job and job.running:
            job = replace(job, updated=time.time(), **changes)
            job.save(records)
        return job


def stop_all(project: Project) -> None:
    """Cancel every job and give the workers time to let go of their files, as Windows needs."""
    for job in active(project):
        cancel(project, job.id)
    deadline = time.monotonic() + _STOP_SECONDS
    while time.monotonic() < deadline and any(_is_alive(job) for job in recent(project)):
        time.sleep(0.05)


def turn_lock(project: Project) -> FileLock:
    """Held by whoever adds data files or removes them."""
    return FileLock(project.folder / "turn.lock", is_singleton=True)


@explaining_faults()
def tidy(project: Project) -> None:
    """Remove what no record names: files of earlier states, and the leavings of jobs that were cut short."""
    folders = list((project.folder / FOLDER_NAME).glob("*"))
    with transaction(project.folder) as records:
        known = jobs_in(records, project.folder)
    for folder in folders:
        job = known.get(folder.name)
        if job is None or not (job.running or job.file or job.has_worker()):
            shutil.rmtree(folder, ignore_errors=True)
    with suppress(Timeout), turn_lock(project).acquire(blocking=False):
        project.files.keep_only(project.contents().files())


def warm_up() -> threading.Event:
    """For a server: get the next job's worker ready ahead of time. The event is set once the engine is compiled."""
    processes.keep_worker_ready()
    return processes.compiled


def _described(file: NewFile, position: int) -> dict[str, Any]:
    return {
        "name": file.name,
        "copy": f"{position}.upload",
        "hash": content_hash(file.content),
        "choices": file.choices.to_json() if file.choices else None,
    }


@explaining_faults()
def _launch(project: Project, job: Job, files: Sequence[NewFile]) -> None:
    job.folder.mkdir(parents=True)
    with job.lock():
        for file, described in zip(files, job.arguments.get("files", []), strict=True):
            if isinstance(file.content, bytes):
                (job.folder / described["copy"]).write_bytes(file.content)
            else:
                shutil.copyfile(file.content, job.folder / described["copy"])
        update(project, job.id)
        _workers[job.folder] = processes.start_worker(project.folder, job.id)


def _is_alive(job: Job) -> bool:
    if worker := _workers.get(job.folder):
        return worker.poll() is None
    starting = job.running and job.stage == Job.stage and time.time() - job.updated < _START_SECONDS
    return starting or job.has_worker()


def _buried(project: Project, job: Job) -> Job:
    """Record a worker's death, unless it turns out to have finished at the last moment."""
    try:
        with explaining_faults():
            is_full = shutil.disk_usage(project.folder).free < _NEARLY_FULL_BYTES
        job = update(project, job.id, state="failed", error=DISK_FULL if is_full else _DIED) or job
        tidy(project)
    except StarTrackError as error:
        return replace(job, state="failed", error=str(error)) if job.running else job
    return job
