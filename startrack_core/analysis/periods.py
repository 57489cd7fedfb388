"""Stretches of time, and the two to compare when the analyst hasn't chosen."""

from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from startrack_core.analysis.filters import Between, Rows, as_mask
from startrack_core.errors import StarTrackError

LENGTHS = {
    "week": pd.DateOffset(weeks=1),
    "month": pd.DateOffset(months=1),
    "quarter": pd.DateOffset(months=3),
    "year": pd.DateOffset(years=1),
}
_DAY = timedelta(days=1)
_ENOUGH_REVIEWS = 200


@dataclass(frozen=True)
class Periods:
    """An earlier and a later period, each as its first and last day."""

    before: tuple[date, date]
    after: tuple[date, date]

    def __post_init__(self) -> None:
        if not self.before[0] <= self.before[1] < self.after[0] <= self.after[1]:
            raise StarTrackError("The earlier period must end before the later one begins. Change the dates.")

    @classmethod
    def around(cls, day: date, length: str) -> "Periods":
        """The month, say, before a day, and the month that starts with it."""
        return cls((shifted(day, length, -1), day - _DAY), (day, shifted(day, length, 1) - _DAY))

    @classmethod
    def split(cls, first: date, day: date, last: date) -> "Periods":
        """Everything before a day, and everything since."""
        return cls((min(first, day - _DAY), day - _DAY), (day, max(last, day)))

    @classmethod
    def years(cls, earlier: int, later: int, first: date, last: date) -> "Periods":
        """Two calendar years, cut to the days that the reviews span so that a part of a year shows as one."""
        return cls(*((max(date(year, 1, 1), first), min(date(year, 12, 31), last)) for year in (earlier, later)))

    def sides(self, table: pd.DataFrame, rows: Rows = None) -> NDArray[np.intp]:
        """For every review: 0 if it is in the earlier period, 1 in the later, -1 in neither or not among `rows`."""
        sides = Between("date", *self.before).mask(table) + 2 * Between("date", *self.after).mask(table) - 1
        return np.where(as_mask(rows, len(table)), sides, -1)

    def describe(self) -> str:
        return f"{self.after[0]} to {self.after[1]} against {self.before[0]} to {self.before[1]}"


def shifted(day: date, length: str, steps: int) -> date:
    if length not in LENGTHS:
        raise StarTrackError(f"A period is one of {', '.join(LENGTHS)}, not {length!r}.")
    return (pd.Timestamp(day) + steps * LENGTHS[length]).date()


def dates(table: pd.DataFrame, rows: Rows = None) -> pd.Series:
    """The dates of the reviews that have one."""
    return table["date"][as_mask(rows, len(table))].dropna() if "date" in table else pd.Series(dtype="datetime64[us]")


def date_range(table: pd.DataFrame, rows: Rows = None) -> tuple[date, date] | None:
    days = dates(table, rows)
    return (days.min().date(), days.max().date()) if len(days) else None


def default_periods(table: pd.DataFrame, rows: Rows = None) -> Periods | None:
    """The latest quarter against the one before; with few reviews the latest year, or else the two halves.

    None if there aren't two different dates.
    """
    span = date_range(table, rows)
    if span is None or span[0] == span[1]:
        return None
    first, last = span
    for length in ("quarter", "year"):
        start = shifted(last + _DAY, length, -1)
        periods = Periods((shifted(start, length, -1), start - _DAY), (start, last))
        if np.bincount(periods.sides(table, rows) + 1, minlength=3)[1:].min() >= _ENOUGH_REVIEWS:
            return periods
    return Periods.split(first, max(dates(table, rows).median().date(), first + _DAY), last)
