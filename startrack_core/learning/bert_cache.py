"""What BERT has already said about each review, kept on disk under a hash of the review."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

from startrack_core.errors import StarTrackError

_WAIT_FOR_OTHER_WRITERS_SECONDS = 120
_STORED_AS = "<f4"
_TABLES = """
CREATE TABLE IF NOT EXISTS answers (key BLOB PRIMARY KEY, answer BLOB NOT NULL) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS speed (only_row INTEGER PRIMARY KEY, tokens_a_second REAL NOT NULL);
"""


class BertCache:
    """Shared by every project and process of one user. It holds no review text."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def fill(self, keys: Sequence[bytes], answers: NDArray[np.float32]) -> NDArray[np.bool_]:
        """Copy the known answers into their rows of `answers`, and say which were known."""
        known = np.zeros(len(keys), dtype=bool)
        for row, key in enumerate(keys):
            if found := self._database.execute("SELECT answer FROM answers WHERE key = ?", (key,)).fetchone():
                answers[row], known[row] = np.frombuffer(found[0], dtype=_STORED_AS), True
        return known

    def keep(self, keys: Sequence[bytes], answers: NDArray[np.float32]) -> None:
        rows = [(key, answer.astype(_STORED_AS).tobytes()) for key, answer in zip(keys, answers, strict=True)]
        with self._database:
            self._database.executemany("INSERT OR IGNORE INTO answers VALUES (?, ?)", rows)

    def speed(self) -> float | None:
        """Tokens a second in this computer's last long run, if it has had one."""
        found = self._database.execute("SELECT tokens_a_second FROM speed").fetchone()
        return found[0] if found else None

    def keep_speed(self, tokens_a_second: float) -> None:
        with self._database:
            self._database.execute("INSERT OR REPLACE INTO speed VALUES (1, ?)", (tokens_a_second,))


@contextmanager
def open_cache() -> Iterator[BertCache]:
    """The cache in the folder that STARTRACK_CACHE names, or else in the user's cache folder."""
    folder = Path(os.environ.get("STARTRACK_CACHE") or user_cache_path("StarTrack", appauthor=False))
    path = folder / "bert-1.sqlite"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StarTrackError(_unusable(path, error)) from error
    try:
        with closing(sqlite3.connect(path, timeout=_WAIT_FOR_OTHER_WRITERS_SECONDS)) as database:
            database.executescript(_TABLES)
            yield BertCache(database)
    except sqlite3.DatabaseError as error:
        raise StarTrackError(_unusable(path, error)) from error


def _unusable(path: Path, error: Exception) -> str:
    return (
        f"The deep method cannot use its cache, {path} ({error}). Free some disk space, delete that file "
        "(it only saves time), or set STARTRACK_CACHE to another folder."
    )
