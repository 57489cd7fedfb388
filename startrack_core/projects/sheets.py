"""Tables into an Excel file, row by row in little memory. Text stays text, and nothing is cut off silently."""

import math
import tempfile
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import pandas as pd
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from startrack_core.files import replacing
from startrack_core.palette import HIGH, OWN_BRAND
from startrack_core.projects.faults import explaining_faults
from startrack_core.reviews.wording import counted
from startrack_core.reviews.writing import EXCEL_CELL_CHARACTERS, EXCEL_ROWS

LONG_TEXTS = "Long texts"
_PIECE = 16_000  # Excel counts an emoji as two characters, so this many always fit
_ROWS_AT_ONCE = 5_000
_NOTE_WIDTH = 150
_DAY_ZERO, _FIRST_DAY = pd.Timestamp("1899-12-30"), pd.Timestamp("1900-03-01")
_HEADER = {"bold": True, "font_color": "white", "bg_color": HIGH, "text_wrap": True, "valign": "vcenter"}
_LEFT, _RIGHT = {"align": "left", "indent": 1}, {"align": "right", "indent": 2}  # room for the filter's button
_STYLES: dict[str, dict[str, Any]] = {
    "title": {"bold": True, "font_size": 14},
    "note": {"font_color": "#555555"},
    "header": _HEADER | _LEFT,
    "number header": _HEADER | _RIGHT,
    "text": _LEFT | {"num_format": "@"},  # so that it stays text when the cell is edited, too
    "own": _LEFT | {"num_format": "@", "bold": True, "font_color": OWN_BRAND},
    "date": _LEFT | {"num_format": "yyyy-mm-dd"},
    "label": {"bold": True, "valign": "top"},
    "paragraph": {"text_wrap": True, "valign": "top"},
}


class Book:
    """`notes` gathers what had to be moved to fit Excel's limits, for the caller to pass on."""

    def __init__(self, workbook: xlsxwriter.Workbook) -> None:
        self.workbook = workbook
        self.row_notes: list[str] = []
        self._formats: dict[str, Any] = {}
        self._long_texts: Sheet | None = None
        self._moved = 0

    @property
    def notes(self) -> list[str]:
        moved = (
            f"{counted(self._moved, 'text')} too long for an Excel cell can be read whole on the sheet “{LONG_TEXTS}”."
        )
        return self.row_notes + [moved] * bool(self._moved)

    def sheet(self, name: str) -> "Sheet":
        return Sheet(self, name)

    def style(self, name: str) -> Any:
        """One of the named styles, or else a number format."""
        if name not in self._formats:
            self._formats[name] = self.workbook.add_format(_STYLES.get(name, _RIGHT | {"num_format": name}))
        return self._formats[name]

    def fitted(self, text: str) -> str:
        """The text; or if no cell can hold it, its start and where all of it is."""
        if len(text) <= _PIECE or len(text.encode("utf-16-le")) // 2 <= EXCEL_CELL_CHARACTERS:
            return text
        if self._long_texts is None:
            self._long_texts = self.sheet(LONG_TEXTS)
            self._long_texts.heading(LONG_TEXTS, "Each row is one text, in pieces from left to right.")
        self._moved += 1
        sheet = self._long_texts
        sheet.cells([text[start : start + _PIECE] for start in range(0, len(text), _PIECE)], "text")
        return f"[Too long for one cell: see the sheet “{LONG_TEXTS}”, row {sheet.row}] {text[:_PIECE]}…"


class Sheet:
    """Written from top to bottom. `row` is the next free one, counted from 0."""

    def __init__(self, book: Book, name: str) -> None:
        self.book, self.name = book, name
        self._parts = 0
        self._begin_part()

    def heading(self, title: str, *notes: str) -> None:
        self.row += bool(self.row)
        self.cells([title], "title")
        for note in notes:
            for line in textwrap.wrap(note, _NOTE_WIDTH):
                self.cells([line], "note")

    def cells(self, texts: Iterable[str], *styles: str) -> None:
        """A row of texts. The last style goes for all the remaining cells."""
        for column, text in enumerate(texts):
            style = self.book.style(styles[min(column, len(styles) - 1)])
            self.worksheet.write_string(self.row, column, self.book.fitted(text), style)
        self.row += 1

    def table(
        self,
        frames: pd.DataFrame | Iterable[pd.DataFrame],
        formats: Mapping[str, str] | None = None,
        *,
        own: Iterable[str] = (),
        sortable: bool = True,
        frozen: bool = True,
    ) -> None:
        """Write one table, whole or in batches. It goes on to further sheets when this one is full.

        `formats` holds Excel number formats by column name. Cells that equal one of `own` stand out.
        """
        top, width, standing_out = None, 0, dict.fromkeys(own, self.book.style("own"))
        for frame in _batches(frames):
            width = frame.shape[1]
            styles = [self._style(column, (formats or {}).get(str(name))) for name, column in frame.items()]
            if top is None:
                top = self._header(frame, frozen)
            for values in zip(*(_values(column) for _, column in frame.items()), strict=True):
                if self.row >= EXCEL_ROWS:
                    self._end_table(top, width, sortable)
                    self._continue()
                    top = self._header(frame, frozen)
                self._write(values, styles, standing_out)
        if top is not None:
            self._end_table(top, width, sortable)

    def _write(self, values: tuple[Any, ...], styles: list[Any], standing_out: dict[str, Any]) -> None:
        # Never the library's `write`, which makes formulas and links out of text.
        for column, value in enumerate(values):
            if isinstance(value, str):
                if value:
                    style = standing_out.get(value, styles[column])
                    self.worksheet.write_string(self.row, column, self.book.fitted(value), style)
            elif value is not None and math.isfinite(value):
                self.worksheet.write_number(self.row, column, value, styles[column])
        self.row += 1

    def _style(self, column: pd.Series, chosen: str | None) -> Any:
        if pd.api.types.is_datetime64_any_dtype(column):
            return self.book.style("date")
        if _is_number(column):
            return self.book.style(chosen or "General")
        return self.book.style("text")

    def _header(self, frame: pd.DataFrame, frozen: bool) -> int:
        self.worksheet.set_row(self.row, 32)
        for position, (name, column) in enumerate(frame.items()):
            is_number = _is_number(column)
            typical = 7 if is_number else column[:200].astype("str").fillna("").str.len().quantile(0.95)
            longest_word = max(map(len, str(name).split()), default=0)
            width = min(60, max(0 if pd.isna(typical) else typical + 4, longest_word + 6, len(str(name)) / 2 + 7))
            self._widths[position] = max(width, self._widths.get(position, 0))
            self.worksheet.set_column(position, position, self._widths[position])
            style = self.book.style("number header" if is_number else "header")
            self.worksheet.write_string(self.row, position, self.book.fitted(str(name)), style)
        self.row += 1
        if frozen:
            self.worksheet.freeze_panes(self.row, 0)
            self.worksheet.repeat_rows(self.row - 1)
        return self.row - 1

    def _end_table(self, top: int, width: int, sortable: bool) -> None:
        if sortable and width:
            self.worksheet.autofilter(top, 0, self.row - 1, width - 1)

    def _continue(self) -> None:
        full = self.worksheet
        self._begin_part()
        self.book.row_notes.append(
            f"“{full.name}” reached Excel's limit of {EXCEL_ROWS:,} rows and goes on in “{self.worksheet.name}”."
        )

    def _begin_part(self) -> None:
        self._parts += 1
        name = self.name if self._parts == 1 else f"{self.name} (part {self._parts})"
        self.worksheet = self.book.workbook.add_worksheet(name)
        self.worksheet.set_landscape()
        self.worksheet.fit_to_pages(1, 0)
        self.worksheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        self.row = 0
        self._widths: dict[int, float] = {}


@contextmanager
def open_book(path: Path) -> Iterator[Book]:
    """A workbook that replaces `path` only once it is complete."""
    # The library's scratch files hold the reviews too, so they stay beside the result.
    with (
        explaining_faults(),
        replacing(path) as draft,
        tempfile.TemporaryDirectory(prefix=".", dir=path.parent, ignore_cleanup_errors=True) as scratch,
    ):
        workbook = xlsxwriter.Workbook(draft, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        try:
            yield Book(workbook)
            workbook.close()
        except FileCreateError as error:
            raise error.args[0] from None
        finally:
            for worksheet in workbook.worksheets():
                with suppress(OSError):  # a scratch file holds its space on a full disk for as long as it is open
                    worksheet.row_data_fh.close()


def _batches(frames: pd.DataFrame | Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    for frame in [frames] if isinstance(frames, pd.DataFrame) else frames:
        for start in range(0, max(len(frame), 1), _ROWS_AT_ONCE):
            yield frame.iloc[start : start + _ROWS_AT_ONCE]


def _is_number(column: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column)


def _values(column: pd.Series) -> list[Any]:
    """Each cell as a text, a number or None. A date is Excel's count of days, or text if it is older than Excel's."""
    if pd.api.types.is_datetime64_any_dtype(column):
        days = ((column - _DAY_ZERO) / pd.Timedelta(days=1)).astype(object)
        return days.mask(column < _FIRST_DAY, column.dt.strftime("%Y-%m-%d")).tolist()
    if pd.api.types.is_bool_dtype(column):
        column = column.map({True: "yes", False: "no"})
    elif _is_number(column):
        return column.to_numpy(dtype=float, na_value=math.nan).tolist()
    return column.astype("str").fillna("").tolist()
