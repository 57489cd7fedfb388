"""The columns that describe a product and not one of its reviews, such as its brand and price."""

import numpy as np
import pandas as pd

from startrack_core.analysis.filters import is_blank
from startrack_core.reviews.schema import PRODUCT_ID, other_columns

_MOST_EXAMINED = 12
_MOST_SHOWN = 4


def product_details(table: pd.DataFrame) -> pd.DataFrame:
    """Indexed by product: the user's first few columns that have one value for each product, but not for all."""
    codes, products = pd.factorize(table["product"], use_na_sentinel=False)
    details = pd.DataFrame(index=products)
    for name in other_columns(table.columns)[:_MOST_EXAMINED]:
        filled = np.flatnonzero(~is_blank(table[name]))
        kinds, values = pd.factorize(table[name].iloc[filled])
        kind_of = np.full(len(products), -1)
        kind_of[codes[filled]] = kinds
        if len(values) > 1 and name != PRODUCT_ID and (kind_of[codes[filled]] == kinds).all():
            column = pd.Series(values).reindex(kind_of).set_axis(products)
            if not _repeats_name(column):
                details[name] = column
    return details.iloc[:, :_MOST_SHOWN]


def with_details(ranking: pd.DataFrame, details: pd.DataFrame) -> pd.DataFrame:
    """The ranking with its products' details after it. One that is named like a column of the ranking is marked."""
    aligned = details.reindex(ranking.iloc[:, 1]).set_axis(ranking.index)
    return ranking.join(aligned.rename(columns=lambda name: f"{name} (yours)" if name in ranking else name))


def _repeats_name(values: pd.Series) -> bool:
    return bool((values.astype("str") == values.index).mean() > 0.5)
