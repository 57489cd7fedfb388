"""Finding a table's header below any title rows, and naming its columns."""

import re
from dataclasses import dataclass

import pandas as pd

from startrack_core.errors import StarTrackError
from startrack_core.reviews.choices import NO_HEADER
from startrack_core.reviews.formats.grid import FAULT
from startrack_core.reviews.layout.names import is_role_name, plain_name
from startrack_core.reviews.values.ratings import written_rating

_ROWS_SEARCHED = 40
_VALUE = re.compile(r"[-+$€£]?\d[\d.,:/ TZ+-]*|\S+@\S+\.\w+|https?://\S+|\w{3,9}\.? \d\d?, \d{4}|\d\d? \w{3,9} \d{4}")
_QUESTION_CODE = re.compile(r"(?i)q(id)?\d+([._]\w+)*")
_ANSWER_KINDS = ("response", "open ended response")


@dataclass(frozen=True)
class Header:
    """`row` is its number in the file, and `end` that of its last line: survey tools write two or three."""

    row: int
    end: int
    names: list[str]


def find_header(top: pd.DataFrame, chosen: int | None) -> Header:
    """`top` is the first rows of a grid."""
    cells = top.drop(columns=FAULT)
    searched = cells[cells.index >= (chosen or 0)].head(_ROWS_SEARCHED)
    rows = dict(zip(searched.index.tolist(), searched.to_numpy().tolist(), strict=True))
    row = _likeliest(rows) if chosen is None else chosen
    if row == NO_HEADER:
        return Header(NO_HEADER, NO_HEADER, unique_names([""] * cells.shape[1]))
    if row not in rows:
        raise StarTrackError(f"Row {row:,} is empty or far down the file, so it can't be the header.")
    names, end = rows[row], row
    for number in [number for number in rows if number > row][:2]:
        if any(cell.startswith('{"ImportId"') for cell in rows[number]):
            end = number
        elif end == row and (merged := _with_second_line(names, rows[number])):
            names, end = merged, number
        else:
            break
    return Header(row, end, unique_names(names))


def unique_names(names: list[str]) -> list[str]:
    found: dict[str, None] = {}
    for position, given in enumerate(names, start=1):
        name = base = " ".join(given[:500].split()) or f"Column {position}"
        copy = 1
        while name in found:
            name = f"{base} ({(copy := copy + 1)})"
        found[name] = None
    return list(found)


def _likeliest(rows: dict[int, list[str]]) -> int:
    filled = {number: [cell for cell in row if cell] for number, row in rows.items()}
    widest = max(map(len, filled.values()))
    usual = sorted(map(len, filled.values()))[len(filled) // 2]
    best, best_score = NO_HEADER, 0.0
    for number, cells in filled.items():
        if len(cells) < max(min(2, usual), usual / 2):
            continue
        values = sum(map(_is_value, cells))
        known = sum(is_role_name(cell) for cell in set(cells) if not cell.endswith((":", ".", "!")))
        if values and known <= 2 * values:
            if len(cells) > max(2, 0.6 * widest) and best:
                break  # the data has begun
            continue
        score = known + 2 * len(cells) / widest
        is_first = not any(len(earlier) >= len(cells) for at, earlier in filled.items() if at < number)
        is_plausible = known > 1 or (is_first and (known or _reads_as_names(number, rows)))
        # A later row must be clearly better: a review can look like a name.
        if is_plausible and (
            not best or (score > best_score + 0.9 and not _with_second_line(rows[best], rows[number]))
        ):
            best, best_score = number, score
    return best


def _is_value(cell: str) -> bool:
    return len(cell) > 400 or bool(_VALUE.fullmatch(cell) or (written_rating(cell) and not is_role_name(cell)))


def _reads_as_names(number: int, rows: dict[int, list[str]]) -> bool:
    """Unknown names: above a column of numbers or dates, or else short and found nowhere below."""
    below = [row for at, row in rows.items() if at > number]
    columns = list(zip(*below, strict=True))
    if any(
        name and sum(map(_is_value, column)) > len(column) / 2
        for name, column in zip(rows[number], columns, strict=False)
    ):
        return True
    repeated = any(name and name in column for name, column in zip(rows[number], columns, strict=False))
    return not repeated and all(
        name.endswith("?") or re.fullmatch(r"(\S+ ?){0,3}(?<![.!])", name[:60]) for name in rows[number]
    )


def _with_second_line(names: list[str], below: list[str]) -> list[str] | None:
    """The names that a header of two lines gives, or None if the second line is data."""
    if any(plain_name(cell) in _ANSWER_KINDS for cell in below) and not any(map(_VALUE.fullmatch, below[:4])):
        merged, question = [], ""
        for name, part in zip(names, below, strict=True):
            question = name or question  # a question with several parts is named once
            merged.append(f"{question} - {part}" if part and plain_name(part) not in _ANSWER_KINDS else name)
        return merged
    coded = [bool(_QUESTION_CODE.fullmatch(name)) for name in names]
    restated = any(
        name and plain_name(name).replace(" ", "") == plain_name(cell).replace(" ", "")
        for name, cell in zip(names, below, strict=True)
    )
    asked = sum(cell.endswith("?") for cell, code in zip(below, coded, strict=True) if code)
    is_survey = any(coded) or "responseid" in map(str.casefold, names)
    spelled_out = below != names and (restated or (asked and 2 * asked >= sum(coded)))
    if is_survey and spelled_out and not any(map(_is_value, below)):
        return [cell if code and cell else name for name, cell, code in zip(names, below, coded, strict=True)]
    return None
