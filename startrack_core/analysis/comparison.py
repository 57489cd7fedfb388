"""Choosing the products, or other groups, to look at side by side."""

from collections.abc import Collection

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from startrack_core.analysis.filters import Rows, as_mask
from startrack_core.analysis.stars import group_codes

MOST_COMPARED = 8
PERIODS = ("week", "month", "quarter", "year")
_STEADY_POINT, _MANY_POINTS = 15, 16
_SHOWN_AT_FIRST, _OWN_AT_FIRST = 5, 2


def groups_by_size(table: pd.DataFrame, by: str, rows: Rows = None) -> pd.Series:
    """Every group's number of reviews among the rows, largest first."""
    codes, names = group_codes(table, by, rows)
    return pd.Series(np.bincount(codes, minlength=len(names)), names).sort_values(ascending=False, kind="stable")


def default_groups(sizes: pd.Series, own: Collection[str]) -> list[str]:
    """Until the analyst chooses: all of a few, or their own largest and the largest of the rest."""
    names = sizes.index[sizes > 0]
    mine = names.isin(own)
    preferred = names[mine][:_OWN_AT_FIRST].append([names[~mine], names[mine][_OWN_AT_FIRST:]])
    return preferred[: MOST_COMPARED if len(names) <= MOST_COMPARED else _SHOWN_AT_FIRST].tolist()


def steady_period(trend: pd.DataFrame) -> str:
    """The period for a chart of several lines: one large group must not make the others' points thin and jumpy."""
    period = trend.attrs["period"]
    typical = trend.groupby(trend.columns[0])["reviews"].median().median()
    if typical >= _STEADY_POINT or period == PERIODS[-1] or trend["period"].nunique() < _MANY_POINTS:
        return period
    return PERIODS[PERIODS.index(period) + 1]


def group_rows(table: pd.DataFrame, by: str, name: str | None, rows: Rows = None) -> NDArray[np.bool_]:
    """Which of the rows are one group's; all of them for None."""
    mask = as_mask(rows, len(table))
    if name is None:
        return mask
    codes, names = group_codes(table, by)
    return mask & np.asarray(names == name)[codes]
