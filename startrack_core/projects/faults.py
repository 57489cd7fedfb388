"""What can go wrong with a project on disk, in the analyst's words."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from startrack_core.errors import StarTrackError

DISK_FULL = (
    "The disk is full, so this could not be saved. Everything saved before is intact. Free some space and try again."
)
GONE = "This project has been deleted."


class Damaged(StarTrackError):
    """One of a project's data files is missing or is not what was saved. The repair job mends the project."""


class Outdated(StarTrackError):
    """The project changed while it was being read. Reading it again succeeds."""

    def __init__(self) -> None:
        super().__init__("The project changed just now. Reload the page to see it as it is.")


def damaged_database() -> StarTrackError:
    return StarTrackError(
        "This project's main file (project.sqlite) is damaged. Import an exported copy of the project, "
        "or restore its folder from a backup."
    )


def newer_format() -> StarTrackError:
    return StarTrackError("This project was saved by a newer version of StarTrack. Update StarTrack to open it.")


@contextmanager
def explaining_faults() -> Iterator[None]:
    """Turn the disk's and SQLite's errors into messages. Also works as a decorator."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise StarTrackError(DISK_FULL) from error
        raise _unreachable(error) from error
    except sqlite3.DatabaseError as error:
        # Python's own failure to decode a stored text comes without a code.
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        if code == sqlite3.SQLITE_FULL:
            raise StarTrackError(DISK_FULL) from error
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
            raise damaged_database() from error
        raise _unreachable(error) from error


def _unreachable(error: Exception) -> StarTrackError:
    return StarTrackError(
        f"StarTrack could not read or write a file ({error}). Check that the disk has free space, "
        "that you may write to the folder and that no other program holds the file, then try again."
    )
