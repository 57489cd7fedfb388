"""Excel and OpenDocument workbooks."""

import re
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

import numpy as np
import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from startrack_core.errors import StarTrackError
from startrack_core.reviews.formats.grid import BATCH_ROWS, Grid, as_texts, batch_of
from startrack_core.reviews.limits import MOST_SHEET_CELLS, check_column_count
from startrack_core.reviews.wording import listed, quoted

_ODS_TYPE = b"application/vnd.oasis.opendocument.spreadsheet"
_ODS_MANIFEST = "META-INF/manifest.xml"
# The stream that holds an encrypted xlsx, or the FilePass record that follows an xls's opening record.
_ENCRYPTED = re.compile(
    "EncryptedPackage".encode("utf-16-le") + rb"|\x09\x08\x10\x00.{16}(\x86\0\0\0)?\x2f\x00", re.DOTALL
)
_FAR_CELL = re.compile(rb'<c r="([A-Z]{2,3})\d+"[^>/]*>')
_CELL_ROW = re.compile(rb'<c r="[A-Z]+(\d+)"')


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return any(name.startswith("xl/") for name in archive.namelist()) or _is_ods(archive)


def sheet_grids(file: IO[bytes], archive: zipfile.ZipFile | None, sheet: str | None) -> list[Grid]:
    """The chosen sheet, or else all the visible ones."""
    if archive:
        _check_extent(archive)
    file.seek(0)
    try:
        with CalamineWorkbook.from_filelike(file) as workbook:
            merges = not (archive and _is_ods(archive))
            return [
                _grid(workbook.get_sheet_by_name(name, load_merged_cells=merges), merges)
                for name in _sheets(workbook, sheet)
            ]
    except (CalamineError, OSError) as error:
        if isinstance(error, PasswordError) or _is_encrypted(file, archive):
            raise StarTrackError("The workbook is password-protected. Save a copy without the password.") from error
        raise StarTrackError("The file is damaged, or is not a spreadsheet. Open it, and save it again.") from error


def _is_encrypted(file: IO[bytes], archive: zipfile.ZipFile | None) -> bool:
    """Given content and no file name, calamine reports only that no format fits."""
    if archive:
        return _ODS_MANIFEST in archive.namelist() and b"encryption-data" in archive.open(_ODS_MANIFEST).read(2**20)
    file.seek(0)
    return bool(_ENCRYPTED.search(file.read()))


def _is_ods(archive: zipfile.ZipFile) -> bool:
    return "mimetype" in archive.namelist() and archive.open("mimetype").read(len(_ODS_TYPE)) == _ODS_TYPE


def _sheets(workbook: CalamineWorkbook, wanted: str | None) -> list[str]:
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    if wanted is None:
        return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible] or names
    found = [name for name in names if name.strip().casefold() == wanted.strip().casefold()]
    if not found:
        raise StarTrackError(f"There is no sheet {quoted(wanted)}. The sheets are {listed(names)}.")
    return found[:1]


def _check_extent(archive: zipfile.ZipFile) -> None:
    """Calamine sets memory aside for every cell up to the last filled one, and ends the process if it can't.

    Reading each part here also proves that it is whole, and no larger than the archive claims.
    """
    for member in archive.infolist():
        rows, columns = 0, 1
        with archive.open(member) as part:
            while block := part.read(2**22):
                if "worksheets/" not in member.filename:
                    continue
                for letters in set(_FAR_CELL.findall(block)):
                    columns = max(columns, sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1])))
                last_value = max(block.rfind(b"</v>"), block.rfind(b"</is>"), 0)
                if cell := _CELL_ROW.match(block, max(block.rfind(b'<c r="', 0, last_value), 0)):
                    rows = max(rows, int(cell[1]))
        if rows * columns > MOST_SHEET_CELLS:
            raise StarTrackError(
                f"A sheet reaches to row {rows:,} and column {columns:,}, past the limit of {MOST_SHEET_CELLS:,} "
                "cells. Delete any stray cells far from the table, or save the sheet as CSV."
            )


def _grid(sheet: Any, merges: bool) -> Grid:
    check_column_count(sheet.width)
    merged = sorted(sheet.merged_cell_ranges) if merges else []
    return Grid(lambda: _batches(sheet, merged), sheet=sheet.name)


def _batches(sheet: Any, merged: list[Any]) -> Iterator[pd.DataFrame]:
    if not sheet.height:
        return
    rows, done = _filled_down(sheet, merged) if merged else sheet.iter_rows(), 0
    while some := list(islice(rows, BATCH_ROWS)):
        yield batch_of([as_texts(column) for column in zip(*some, strict=True)], np.arange(len(some)) + done + 1)
        done += len(some)


def _filled_down(sheet: Any, merged: list[Any]) -> Iterator[list[Any]]:
    """A cell merged over several rows, such as a product beside its reviews, belongs to each of them."""
    last_rows = {(top, left - sheet.start[1]): bottom for (top, left), (bottom, _) in merged if bottom > top}
    merged_columns = {column for _, column in last_rows if 0 <= column < sheet.width}
    open_cells: dict[int, tuple[Any, int]] = {}
    for number, row in enumerate(sheet.iter_rows()):
        if any(cell != "" for cell in row):
            for column in merged_columns:
                if (number, column) in last_rows:
                    open_cells[column] = row[column], last_rows[number, column]
                elif column in open_cells and number <= open_cells[column][1]:
                    row[column] = open_cells[column][0]
        yield row
