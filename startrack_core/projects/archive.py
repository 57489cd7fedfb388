"""A whole project as one zip file: a JSON list of its records, and its data files."""

import json
import shutil
import zipfile
import zlib
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import IO, Any

from startrack_core.errors import StarTrackError
from startrack_core.files import replacing
from startrack_core.projects import data_files, library
from startrack_core.projects.contents import Contents
from startrack_core.projects.database import FORMAT, transaction
from startrack_core.projects.faults import Damaged, Outdated, explaining_faults, newer_format
from startrack_core.projects.loading import checked_file
from startrack_core.projects.project import Project
from startrack_core.reviews.limits import MOST_UNPACKED_BYTES

SUFFIX = ".startrack.zip"
_MOST_EXPANSION = 50
_MOST_RECORD_BYTES = 50 * 10**6
_RECORDS = "project.json"
_KINDS = ("project", "setting", "choices", "correction", "result")
_PREFIX = f"{data_files.FOLDER_NAME}/"
_NOT_A_PROJECT = "This is not an exported StarTrack project. Choose the file that Export gave you."
_DAMAGED = "This exported project is damaged or incomplete, so nothing was imported. Export it again."


@explaining_faults()
def export_project(project: Project, target: Path | IO[bytes]) -> None:
    """Write the project as it is now, whatever a job saves meanwhile."""
    with ExitStack() as stack:
        saved, files = _held_open(project, stack)
        path = stack.enter_context(replacing(target)) if isinstance(target, Path) else target
        # Stored, not deflated: the data files are compressed already.
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr(_RECORDS, json.dumps({"format": FORMAT, "records": saved}))
            for name, file in files.items():
                with archive.open(_PREFIX + name, "w", force_zip64=True) as entry:
                    shutil.copyfileobj(file, entry)


def _held_open(project: Project, stack: ExitStack) -> tuple[dict[str, Any], dict[str, IO[bytes]]]:
    """The records and their files. A file that is open can be read to its end, even once a job has retired it."""
    with transaction(project.folder) as records:
        saved = {kind: records.all(kind) for kind in _KINDS}
    names = sorted(Contents.from_json(saved["project"]["contents"]).files())
    try:
        paths = [checked_file(project, name, "part of this project") for name in names]
        return saved, {path.name: stack.enter_context(path.open("rb")) for path in paths}
    except (Outdated, FileNotFoundError):
        return _held_open(project, stack)


@explaining_faults()
def import_project(source: Path | IO[bytes]) -> Project:
    """Add the archive's project as a new one. If anything about it is wrong, nothing is added."""
    try:
        with zipfile.ZipFile(source) as archive:
            return _unpack(archive)
    except Damaged as error:
        raise StarTrackError(_DAMAGED) from error
    except StarTrackError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise StarTrackError(
            "This file is damaged, incomplete, password-protected or not an exported StarTrack project."
        ) from error
    except (ValueError, LookupError, TypeError, AttributeError) as error:  # records that StarTrack never wrote
        raise StarTrackError(_DAMAGED) from error


def _unpack(archive: zipfile.ZipFile) -> Project:
    saved = _records(archive)
    with library.new_project(saved["project"]["name"]) as (draft, project):
        for name in Contents.from_json(saved["project"]["contents"]).files():
            # The file is named by what it holds. No name from the archive is ever used as a path.
            if draft.files.add(partial(_extract, archive, _PREFIX + name), Path(name).suffix) != name:
                raise StarTrackError(_DAMAGED)
        with draft.changing() as records:
            saved["project"]["name"] = records.get("project", "name")
            for kind in _KINDS:
                for name, value in saved[kind].items():
                    records.put(kind, name, value)
        draft.corrections()
        if snapshot := draft.snapshot():
            snapshot.load_rater()
    return project


def _records(archive: zipfile.ZipFile) -> dict[str, dict[str, Any]]:
    entries = archive.infolist()
    if _RECORDS not in archive.namelist():
        raise StarTrackError(_NOT_A_PROJECT)
    packed, unpacked = sum(entry.compress_size for entry in entries), sum(entry.file_size for entry in entries)
    allowed = max(packed, min(MOST_UNPACKED_BYTES, packed * _MOST_EXPANSION))
    if unpacked > allowed or archive.getinfo(_RECORDS).file_size > _MOST_RECORD_BYTES:
        raise StarTrackError("This archive unpacks to far more than an exported project does, so it was not imported.")
    listing = json.loads(archive.read(_RECORDS))
    if listing["format"] > FORMAT:
        raise newer_format()
    for entry in entries:
        is_data = entry.filename.startswith(_PREFIX) and data_files.NAME_PATTERN.fullmatch(
            entry.filename[len(_PREFIX) :]
        )
        if not is_data and entry.filename not in (_RECORDS, _PREFIX):
            raise StarTrackError(
                f"This archive holds an entry that doesn't belong in a project's folder ({entry.filename[:80]}), "
                "so it was not imported."
            )
    return listing["records"]


def _extract(archive: zipfile.ZipFile, name: str, target: Path) -> None:
    with archive.open(name) as packed, target.open("wb") as unpacked:
        shutil.copyfileobj(packed, unpacked)
