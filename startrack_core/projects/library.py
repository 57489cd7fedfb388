"""The folder of all projects."""

import os
import re
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from startrack_core.errors import StarTrackError
from startrack_core.projects import database, jobs
from startrack_core.projects.contents import Contents, now
from startrack_core.projects.faults import GONE, explaining_faults
from startrack_core.projects.project import Project, checked_name, contents_in

# A project's name is never part of a path, so it may hold any character.
_ID_PATTERN = re.compile(r"[0-9a-f]{16}")
_ABANDONED_AFTER_SECONDS = 3600
_opened: set[Project] = set()


@dataclass(frozen=True)
class Listing:
    """A line in the list of projects. `problem` says why one cannot be opened."""

    id: str
    name: str
    created: str = ""
    reviews: int = 0
    trained: bool = False
    problem: str | None = None


def projects_folder() -> Path:
    home = os.environ.get("STARTRACK_HOME") or platformdirs.user_data_path("StarTrack", appauthor=False) / "projects"
    return Path(home).expanduser().resolve()


def list_projects() -> list[Listing]:
    """Newest first. A damaged project is listed too, and stops no other from opening."""
    _sweep()
    folders = [folder for folder in projects_folder().glob("*") if _ID_PATTERN.fullmatch(folder.name)]
    listings = [_listing(folder) for folder in sorted(folders, reverse=True)]
    return [listing for listing in listings if listing.problem != GONE]


def create_project(name: str) -> Project:
    with new_project(name) as (_, project):
        return project


def open_project(project_id: str) -> Project:
    project = _located(project_id)
    if project not in _opened:
        with database.transaction(project.folder) as records:
            records.verify()
        with suppress(StarTrackError):  # a project on a full or read-only disk can still be read
            jobs.tidy(project)
        _opened.add(project)
    return project


def delete_project(project_id: str) -> None:
    """Stop the project's jobs and remove it from the disk. This works on a damaged project too."""
    project = _located(project_id)
    with suppress(StarTrackError):
        jobs.stop_all(project)
    with explaining_faults():
        project.folder.rename(project.folder.with_name(f".deleted-{project.id}"))
    _sweep()


@contextmanager
def new_project(name: str) -> Iterator[tuple[Project, Project]]:
    """Give a hidden draft to fill, and the project that it becomes, in one step, when the block ends."""
    name = checked_name(name)
    # The time leads, so that ids sort by age.
    project_id = f"{time.time_ns() // 10**6:011x}{uuid.uuid4().hex[:5]}"
    draft = Project(projects_folder() / f".new-{project_id}")
    project = Project(projects_folder() / project_id)
    with explaining_faults():
        draft.folder.mkdir(mode=0o700, parents=True)
        try:
            database.create(draft.folder)
            with draft.changing() as records:
                records.put("project", "name", _unused(name))
                records.put("project", "created", now())
                records.put("project", "contents", Contents().to_json())
            yield draft, project
            draft.folder.rename(project.folder)
        finally:
            shutil.rmtree(draft.folder, ignore_errors=True)


def numbered(name: str, taken: set[str]) -> str:
    """`name`, or "name (2)" and so on if it is taken."""
    candidates = (name if number == 1 else f"{name} ({number})" for number in range(1, len(taken) + 2))
    return next(candidate for candidate in candidates if candidate not in taken)


def _unused(name: str) -> str:
    return numbered(name, {listing.name for listing in list_projects()})


def _located(project_id: str) -> Project:
    if not _ID_PATTERN.fullmatch(project_id) or not (projects_folder() / project_id).is_dir():
        raise StarTrackError("There is no such project here. It may have been deleted.")
    return Project(projects_folder() / project_id)


def _listing(folder: Path) -> Listing:
    try:
        with database.transaction(folder) as records:
            contents = contents_in(records)
            name, created = records.get("project", "name"), records.get("project", "created")
    except StarTrackError as error:
        return Listing(folder.name, f"Project {folder.name}", problem=str(error))
    return Listing(folder.name, name, created, contents.count, bool(contents.model))


def _sweep() -> None:
    """Finish deleting, and drop the drafts that a killed process left."""
    any_id = "[0-9a-f]" * 16
    for folder in projects_folder().glob(f".deleted-{any_id}"):
        shutil.rmtree(folder, ignore_errors=True)
    for folder in projects_folder().glob(f".new-{any_id}"):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                shutil.rmtree(folder)
