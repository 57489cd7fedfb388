"""Telling a file's format from its content, and refusing what isn't a table."""

import csv
import errno
import gzip
import io
import math
import re
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

import charset_normalizer

from startrack_core.errors import StarTrackError
from startrack_core.reviews.formats.delimited import delimited_grid
from startrack_core.reviews.formats.grid import Grid
from startrack_core.reviews.formats.parquet import parquet_grid
from startrack_core.reviews.formats.records import json_grid, looks_like_json
from startrack_core.reviews.formats.spreadsheets import is_workbook, sheet_grids
from startrack_core.reviews.limits import check_file_size, check_unpacked_size

Source = str | Path | bytes
"""A file's path, or its content."""

SUFFIXES = (
    "csv",
    "tsv",
    "txt",
    "gz",
    "zip",
    "xlsx",
    "xlsm",
    "xlsb",
    "xls",
    "ods",
    "json",
    "jsonl",
    "ndjson",
    "parquet",
)
EMPTY = "The file is empty. Export the reviews again, and check that the export has rows in it."

_BLOCK = 2**20
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_DAMAGED = "The file is damaged or incomplete. Download or save it again."
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_WANTED = "Export the reviews as CSV, Excel, JSON or Parquet."
_OTHER_KINDS = {
    rb"%PDF-": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP": "an image",
    rb"\{\\rtf": "a word-processor document",
    rb"SQLite format 3": "a SQLite database",
    rb"Rar!\x1a|7z\xbc\xaf|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|.{257}ustar[\0 ]": "an archive (unpack it first)",
    rb"(?i:(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|table|head|meta))": "a web page or XML document",
    rb"\x80[\x02-\x05]": "a Python pickle",
    rb"PARE": "password-protected (encrypted Parquet)",
}


@contextmanager
def open_grids(source: Source, name: str, sheet: str | None = None, streaming: bool = False) -> Iterator[list[Grid]]:
    """The file's tables: one, or one for each sheet of a workbook.

    A caller that is `streaming` never holds a whole file, so CSV and Parquet may then be of any size.
    """
    with ExitStack() as stack:
        file: IO[bytes] = stack.enter_context(_opened(source))
        if not streaming or not re.search(r"(?i)\.(csv|tsv|txt|parquet)$", name):
            check_file_size(file.seek(0, io.SEEK_END))
        try:
            yield _grids(file, name, sheet, stack)
        except MemoryError as error:
            raise StarTrackError("There is not enough memory to read this file. Split it into smaller ones.") from error
        except csv.Error as error:
            raise StarTrackError(_DAMAGED) from error


def _opened(source: Source) -> IO[bytes]:
    if isinstance(source, bytes):
        return io.BytesIO(source)
    path = Path(source)
    if not path.is_file():
        raise StarTrackError("This is a folder or a device, not a file." if path.exists() else "There is no such file.")
    return path.open("rb")


def _start(file: IO[bytes]) -> bytes:
    file.seek(0)
    start = file.read(4096)
    file.seek(0)
    return start


def _archive(file: IO[bytes]) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(file)
    check_unpacked_size(sum(member.file_size for member in archive.infolist()))
    if any(member.flag_bits & 1 for member in archive.infolist()):
        raise StarTrackError("The file is password-protected. Save a copy without the password.")
    return archive


def _only_member(archive: zipfile.ZipFile) -> str:
    names = [name for name in archive.namelist() if not name.endswith("/") and not name.startswith("__MACOSX")]
    if any(name.startswith(("word/", "ppt/", "Index/")) or name == "mimetype" for name in names):
        raise StarTrackError(f"This is a Word, PowerPoint, Numbers or similar document, not a table. {_WANTED}")
    if len(names) != 1:
        raise StarTrackError(f"This is a zip archive of {len(names):,} files. Unpack it, and use those with reviews.")
    return names[0]


def _unpacked(packed: IO[bytes], stack: ExitStack) -> IO[bytes]:
    """Unpack to disk, so that a small file which hides a huge one is refused before it fills the memory."""
    folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="startrack-", ignore_cleanup_errors=True))
    file = stack.enter_context(Path(folder, "unpacked").open("w+b"))  # noqa: SIM115
    with packed:
        while block := packed.read(_BLOCK):
            check_unpacked_size(file.tell() + len(block))
            file.write(block)
    file.flush()
    return file


def _grids(file: IO[bytes], name: str, sheet: str | None, stack: ExitStack) -> list[Grid]:
    try:
        if _start(file).startswith(b"\x1f\x8b"):
            file = _unpacked(gzip.GzipFile(fileobj=file, mode="rb"), stack)  # type: ignore[arg-type]
        if _start(file).startswith(_ZIP) and not is_workbook(archive := _archive(file)):
            file = _unpacked(archive.open(_only_member(archive)), stack)
        if _start(file).startswith(_ZIP):
            return sheet_grids(file, _archive(file), sheet)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError) as error:
        if isinstance(error, StarTrackError) or getattr(error, "errno", None) == errno.ENOSPC:
            raise
        raise StarTrackError(_DAMAGED) from error
    start = _start(file)
    if not start:
        raise StarTrackError(EMPTY)
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        return sheet_grids(file, None, sheet)
    if start.startswith(b"PAR1"):
        return [parquet_grid(file)]
    for signature, kind in _OTHER_KINDS.items():
        if re.match(signature, start, re.DOTALL):
            raise StarTrackError(f"This file is {kind}, not a table of reviews. {_WANTED}")
    encoding = _encoding(_telling_block(file))
    if looks_like_json(_start(file).decode(encoding, errors="ignore"), name):
        return [json_grid(file, encoding)]
    return [delimited_grid(file, encoding)]


def _encoding(block: bytes) -> str:
    """Bytes that are valid UTF-8 are UTF-8, however odd the text; any other encoding must also read well."""
    matches = charset_normalizer.from_bytes(block, cp_isolation=_ENCODINGS, threshold=math.inf)
    for match in sorted(matches, key=lambda match: match.encoding != "utf_8"):
        if str(match).count("\0") * 10 < len(block) and (match.encoding == "utf_8" or match.bom or match.chaos < 0.2):
            return match.encoding
    raise StarTrackError(
        "The file is damaged, is not a table, or has a text encoding that StarTrack can't read. "
        "Save it as “CSV UTF-8” or as an Excel workbook."
    )


def _telling_block(file: IO[bytes]) -> bytes:
    """The first block that isn't plain ASCII, ending on a whole character: all of a large file wouldn't fit."""
    file.seek(0)
    first = block = file.read(_BLOCK)
    while block and block.isascii():
        block = file.read(_BLOCK)
    while block and block[-1] > 127 and len(block) < _BLOCK + 4096 and (more := file.read(4)):
        block += more
    return block or first
