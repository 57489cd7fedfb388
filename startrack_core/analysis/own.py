"""The analyst's own brand, which stands out wherever products are shown."""

from typing import Any

import numpy as np
import pandas as pd

from startrack_core.analysis.filters import OneOf
from startrack_core.analysis.stars import group_codes


def own_groups(table: pd.DataFrame, own: dict[str, Any] | None, by: str = "product") -> set[str]:
    """The products (or brands, cities...) most of whose reviews are the analyst's own.

    `own` is the project's setting: {"column": "brand", "values": ["Acme"]}.
    """
    if not own or own["column"] not in table or not own["values"]:
        return set()
    codes, names = group_codes(table, by)
    ours = OneOf(own["column"], tuple(own["values"])).mask(table)
    return set(names[2 * np.bincount(codes, ours) > np.bincount(codes)])
