"""The columns that describe a product and not one of its reviews, such as its brand and price."""

import pandas as pd

from startrack_core.reviews.schema import other_columns

_MOST_EXAMINED = 12
_MOST_SHOWN = 4


def product_details(table: pd.DataFrame) -> pd.DataFrame:
    """Indexed by product: the user's first few columns that have one value for each product, but not for all."""
    columns = other_columns(table.columns)[:_MOST_EXAMINED]
    products = table[columns].replace("", None).groupby(table["product"])
    steady = products.nunique().max() == 1
    details = products.first().loc[:, steady]
    telling = [name for name in details if details[name].nunique() > 1 and not _repeats_name(details[name])]
    return details[telling[:_MOST_SHOWN]]


def _repeats_name(values: pd.Series) -> bool:
    return bool((values.astype("str") == values.index).mean() > 0.5)
