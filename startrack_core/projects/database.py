"""A project's SQLite file: named JSON records, changed in transactions. Every change is committed here."""

import json
import sqlite3
import uuid
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from startrack_core.errors import StarTrackError
from startrack_core.projects.faults import GONE, damaged_database, explaining_faults, newer_format

FORMAT = 1
FILE_NAME = "project.sqlite"
_LOCK_WAIT_SECONDS = 60


class Records:
    """The records as one transaction sees them. Each has a checksum, since SQLite keeps none."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def get(self, kind: str, name: str, default: Any = None) -> Any:
        rows = self._select("kind = ? AND name = ?", kind, name)
        return rows.get(name, default)

    def all(self, kind: str) -> dict[str, Any]:
        return self._select("kind = ?", kind)

    def put(self, kind: str, name: str, value: Any) -> None:
        text = json.dumps(value)
        row = (kind, name, text, _checksum(kind, name, text))
        self._connection.execute("INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?)", row)

    def remove(self, kind: str, name: str) -> None:
        self._connection.execute("DELETE FROM records WHERE kind = ? AND name = ?", (kind, name))

    def mark_changed(self) -> None:
        """Tell every reader that what they show is out of date."""
        self.put("project", "revision", uuid.uuid4().hex)

    def verify(self) -> None:
        """Check the whole file, and not only the records that happen to be asked for."""
        if self._connection.execute("PRAGMA integrity_check").fetchall() != [("ok",)]:
            raise damaged_database()
        self._select("1")

    def _select(self, condition: str, *values: str) -> dict[str, Any]:
        query = f"SELECT kind, name, value, checksum FROM records WHERE {condition} ORDER BY name"
        rows = self._connection.execute(query, values).fetchall()
        if any(_checksum(*row[:3]) != row[3] for row in rows):
            raise damaged_database()
        return {name: json.loads(text) for _, name, text, _ in rows}


def create(folder: Path) -> None:
    with explaining_faults(), closing(sqlite3.connect(folder / FILE_NAME)) as connection:
        connection.executescript(
            f"""BEGIN;
            CREATE TABLE records (kind TEXT, name TEXT, value TEXT, checksum INTEGER, PRIMARY KEY (kind, name));
            PRAGMA user_version = {FORMAT};
            COMMIT;"""
        )


@contextmanager
def transaction(folder: Path, *, write: bool = False) -> Iterator[Records]:
    """All of the block's changes are saved, or none.

    No connection outlasts its block: threads share none, and Windows can delete a project that a tab has open.
    """
    path = folder / FILE_NAME
    if not path.exists():
        raise damaged_database() if folder.exists() else StarTrackError(GONE)
    with explaining_faults(), closing(sqlite3.connect(path, _LOCK_WAIT_SECONDS)) as connection:
        connection.execute("PRAGMA secure_delete = ON")
        connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        (saved_format,) = connection.execute("PRAGMA user_version").fetchone()
        if saved_format != FORMAT:
            raise newer_format() if saved_format > FORMAT else damaged_database()
        yield Records(connection)
        connection.commit()


def _checksum(kind: str, name: str, text: str) -> int:
    return zlib.crc32(ascii((kind, name, text)).encode())
