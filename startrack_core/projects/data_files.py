"""A project's large files. Each is named by the hash of its content and never changes."""

import re
import uuid
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import xxhash

from startrack_core.files import replacing
from startrack_core.projects.faults import Damaged, explaining_faults

FOLDER_NAME = "files"
NAME_PATTERN = re.compile(r"[0-9a-f]{32}\.(parquet|npz|startrack)")


def content_hash(content: Path | bytes) -> str:
    """Fast enough to check every file each time that it is opened."""
    if isinstance(content, bytes):
        return xxhash.xxh3_128_hexdigest(content)
    digest = xxhash.xxh3_128()
    with content.open("rb") as file:
        while block := file.read(2**20):
            digest.update(block)
    return digest.hexdigest()


@dataclass(frozen=True)
class DataFiles:
    """A file counts as part of the project only once a committed record names it."""

    folder: Path

    @explaining_faults()
    def add(self, write: Callable[[Path], object], suffix: str) -> str:
        """Keep what `write` saves at the path that it is given, and return its name."""
        self.folder.mkdir(exist_ok=True)
        unnamed = self.folder / f"new-{uuid.uuid4().hex[:8]}{suffix}"
        with replacing(unnamed) as draft:
            write(draft)
        name = content_hash(unnamed) + suffix
        # Windows refuses to replace a file that a reader has open, so a sound twin is left as it is.
        if self.is_sound(name):
            unnamed.unlink()
        else:
            unnamed.replace(self.folder / name)
        return name

    @explaining_faults()
    def is_sound(self, name: str) -> bool:
        try:
            return bool(NAME_PATTERN.fullmatch(name)) and content_hash(self.folder / name) == Path(name).stem
        except FileNotFoundError:
            return False

    def checked(self, name: str, what: str) -> Path:
        """The path of a file whose content is still what was saved."""
        if not self.is_sound(name):
            raise Damaged(f"The file that holds {what} is damaged or missing. Repair the project to mend it.")
        return self.folder / name

    def keep_only(self, names: Collection[str]) -> None:
        for path in self.folder.glob("*"):
            if path.name not in names:
                with suppress(OSError):  # open elsewhere, on Windows; it goes the next time
                    path.unlink()
