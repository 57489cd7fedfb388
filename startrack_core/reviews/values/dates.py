"""Dates in any usual spelling, to the day. One order of day and month holds for a whole column."""

import datetime
import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from startrack_core.reviews.choices import DAY_FIRST, MONTH_FIRST, Question
from startrack_core.reviews.columns import amended, arrow, matches, series
from startrack_core.reviews.wording import quoted

# English, German, French, Spanish, Italian, Dutch and Portuguese. Any start of three letters or more is taken.
_MONTH_NAMES = (
    "january januar jänner janvier enero gennaio januari janeiro",
    "february februar février fevrier febrero febbraio februari fevereiro",
    "march märz mrz mars marzo maart mrt março",
    "april avril abril aprile",
    "may mai mayo maggio mei maio",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
)
_MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, start=1)
    for name in names.split()
    for length in range(3, len(name) + 1)
}
_TIME = r"(?i)(T|\b)\d{1,2}:\d\d(:\d\d([.,]\d+)?)?( ?[ap]\.?m\b\.?)?( ?(Z|UTC|GMT))?( ?[+-]\d\d(:?\d\d)?\b)?"
_EPOCH = r"^(\d{9,10}|\d{12,13}|\d{15,16}|\d{18,19})(\.\d*)?$|^1\.\d{5,}[eE]\+?(09|12)$"
_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)(?!\d)|^(\d{4})(\d\d)(\d\d)(?:t\d{6}z?)?$")
_YEAR_LAST = re.compile(r"(?<![\d.])(\d\d?)(?:[-/.] ?| )(\d\d?)(?:[-/.,] ?| )(\d{4}|\d\d)(?!\.?\d)")
_DAY, _NAME, _YEAR = (
    r"(?<!\d)(?P<day>\d\d?)(?:st|nd|rd|th|er)?",
    r"(?P<month>[^\W\d]{3,})",
    r"(?P<year>\d{4}|\d\d)(?!\d)",
)
_GAP = r"(?:[-/., ']+(?:de |of )?)"
_WORDED = tuple(
    re.compile(f"(?=(?<![^\\W\\d]){pattern})")
    for pattern in (
        rf"(?P<year>\d{{4}}){_GAP}{_NAME}{_GAP}{_DAY}(?!\d)",
        f"{_DAY}{_GAP}?{_NAME}{_GAP}?{_YEAR}",
        f"{_NAME}{_GAP}{_DAY}{_GAP}{_YEAR}",
        rf"{_NAME}{_GAP}(?P<year>\d{{4}})(?!\d)",
    )
)
_MONTH_ONLY = re.compile(r"(\d{4})[-/](\d\d)|(\d\d?)[-/](\d{4})")
_EXCEL_DAY_ZERO = datetime.date(1899, 12, 30)


class Day(NamedTuple):
    """What a cell means if the day comes first, and if the month does."""

    day_first: datetime.date | None = None
    month_first: datetime.date | None = None


def day_texts(column: pd.Series) -> pd.Series:
    """The cells without their time of day, which leaves few distinct ones to read."""
    codes, distinct = column.factorize()
    texts = pd.Series(distinct)
    cells = arrow(texts).combine_chunks()
    iso, epoch = matches(texts, r"^\d{4}-\d\d-\d\d(\D|$)"), matches(texts, _EPOCH)
    cells = amended(cells, iso, lambda some: pc.utf8_slice_codeunits(some, 0, 10))
    cells = amended(cells, epoch, _epoch_days)
    cells = amended(cells, ~iso & ~epoch, lambda some: pc.replace_substring_regex(some, _TIME, " "))
    return series(cells.take(codes), column.index)


def _epoch_days(cells: pa.Array) -> pa.Array:
    """Seconds since 1970, or thousandths, millionths or billionths of them."""
    counts = cells.cast(pa.float64()).to_numpy()
    seconds = counts / 1000 ** np.searchsorted([1e11, 1e14, 1e17], counts)
    return pa.array((seconds // 86_400).astype(np.int32)).cast(pa.date32()).cast(pa.large_string())


def read_day(text: str) -> Day:
    """Read one of `day_texts`.

    >>> str(read_day("Reviewed in the United States on March 4, 2025").day_first)
    '2025-03-04'
    """
    text = " ".join(text[:200].casefold().split())
    if found := _YEAR_FIRST.search(text):
        return _either(*(part for part in found.groups() if part))
    for pattern in _WORDED:
        for found in pattern.finditer(text):
            if month := _MONTHS.get(found["month"]):
                return _either(found["year"], month, found.groupdict().get("day", 1))
    if found := _YEAR_LAST.search(text):
        return Day(_date(found[3], found[2], found[1]), _date(found[3], found[1], found[2]))
    if found := _MONTH_ONLY.fullmatch(text):
        return _either(found[1] or found[4], found[2] or found[3], 1)
    if re.fullmatch(r"[3-5]\d{4}([.,]\d+)?", text):
        return Day(*[_EXCEL_DAY_ZERO + datetime.timedelta(int(text[:5]))] * 2)
    return Day()


def _either(year: str, month: str | int, day: str | int) -> Day:
    return Day(*[_date(year, month, day)] * 2)


def _date(year: str, month: str | int, day: str | int) -> datetime.date | None:
    full = int(year) if len(year) == 4 else int(year) + (2000 if int(year) < 70 else 1900)
    try:
        return datetime.date(full, int(month), int(day)) if 1970 < full < 2100 else None
    except ValueError:
        return None


def read_dates(texts: Mapping[str, int], name: str, order: str | None) -> dict[str, datetime.date]:
    """The date of each readable text. `texts` counts them, and `order` settles what they leave open."""
    days = {text: read_day(text) for text in texts}
    only_day_first = sum(texts[text] for text, day in days.items() if day.day_first and not day.month_first)
    only_month_first = sum(texts[text] for text, day in days.items() if day.month_first and not day.day_first)
    if min(only_day_first, only_month_first) < 0.1 * max(only_day_first, only_month_first):
        order = DAY_FIRST if only_day_first > only_month_first else MONTH_FIRST
    doubtful = [text for text, day in days.items() if day.day_first != day.month_first]
    if order is None and doubtful:
        example = next((text for text in doubtful if all(days[text])), doubtful[0])
        problem = "has dates in both orders" if only_day_first else "could be read either way"
        early, late = (f": {day.day} {day:%B %Y}" if day else "" for day in days[example])
        raise Question(
            f"Does the day or the month come first in the date {quoted(example)}? The column {quoted(name)} {problem}.",
            f"Give --date-order {DAY_FIRST} or --date-order {MONTH_FIRST}.",
            "date_order",
            {f"Day first{early}": DAY_FIRST, f"Month first{late}": MONTH_FIRST},
        )
    return {text: date for text, day in days.items() if (date := day[order == MONTH_FIRST])}


def dates_of(texts: pd.Series, dates: Mapping[str, datetime.date]) -> NDArray[np.datetime64]:
    codes, distinct = texts.factorize()
    found = pa.array([dates.get(text) for text in distinct.tolist()], pa.date32())
    return found.to_numpy(zero_copy_only=False).astype("datetime64[us]")[codes]
