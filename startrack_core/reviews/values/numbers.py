"""Numbers as people write them: with a currency sign, a decimal comma or grouped thousands."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from startrack_core.reviews.columns import arrow, matches, series, spread
from startrack_core.reviews.values.blanks import NO_VALUE

_CURRENCY = r"(?:[A-Z]{0,3}\p{Sc}|USD|EUR|GBP|CHF|CAD|AUD|NZD|JPY|CNY|INR|SEK|NOK|DKK|PLN|BRL|MXN|kr\.?|zł|Rs\.?)"
_GROUPING = r"[ \x{202f}'’]"
_DIGITS = (
    rf"(?:\d{{1,3}}(?:(?:[.,]|{_GROUPING})\d{{2,3}})*(?:[.,]|{_GROUPING})\d{{3}}|\d{{1,15}})(?:[.,](?:\d+|-))?|\.\d+"
)
_AMOUNT = rf"^[-+−]?(?:{_CURRENCY} ?)?-?(?:{_DIGITS})(?:[eE][-+]\d\d?)?(?: ?{_CURRENCY})?$"
_COMMA_IS_DECIMAL = r",(\d{1,2}|\d{4,}|-|\d+[eE].*)$|\.\d{3}[.,]|^-?0,"
_POINT_IS_DECIMAL = r"\.(\d{1,2}|\d{4,}|-|\d+[eE].*)$|,\d{3}[.,]|^-?0?\."
_CODE_NAME = re.compile(r"\b(ids?|uuid|code|zip|postcode|postal|phone|version|sku|asin|ean|upc|gtin|isbn|model|no)\b")
_MONEY_NAME = re.compile(r"\b(price|cost|amount|spend|paid|preis|prix|precio|prezzo)\b")


def as_numbers(column: pd.Series, name: str, decimal_comma: bool) -> NDArray[np.float64] | None:
    """The column as numbers, or None if it holds something else. `name` is in plain lower-case words.

    >>> as_numbers(pd.Series(["1.299,00 €", "34,9", ""]), "price", False).tolist()
    [1299.0, 34.9, nan]
    >>> as_numbers(pd.Series(["007", "12"]), "room", False)
    """
    if _CODE_NAME.search(name) or not matches(spread(column, 50), _AMOUNT).any():
        return None
    codes, distinct = column.factorize()
    cells = series(pc.utf8_normalize(arrow(pd.Series(distinct)), "NFKC"), pd.RangeIndex(len(distinct)))
    amounts, blank = matches(cells, _AMOUNT), matches(cells, f"(?i)^(?:{NO_VALUE})$")
    allowed = 0.1 * amounts[codes].sum() if _MONEY_NAME.search(name) else 0  # the odd "on request"
    if (~amounts & ~blank)[codes].sum() > allowed or matches(cells, r"^(0\d|\+\d{7})").any():
        return None
    values = np.full(len(cells), np.nan)
    values[amounts] = _values(cells[amounts], decimal_comma)
    return values[codes]


def _values(amounts: pd.Series, decimal_comma: bool) -> NDArray[np.float64]:
    """A cell that shows its own decimal mark is read by it; `1,299` follows the rest of the column."""
    signed = pc.replace_substring(arrow(amounts), "−", "-")
    bare = series(pc.replace_substring_regex(signed, rf"{_CURRENCY}|{_GROUPING}|\+", ""), amounts.index)
    comma, point = matches(bare, _COMMA_IS_DECIMAL), matches(bare, _POINT_IS_DECIMAL)
    usual = comma.sum() > point.sum() if comma.any() or point.any() else decimal_comma
    with_comma = comma | (~point & usual)
    plain = pc.if_else(
        pa.array(with_comma),
        pc.replace_substring(pc.replace_substring(arrow(bare), ".", ""), ",", "."),
        pc.replace_substring(arrow(bare), ",", ""),
    )
    return pd.to_numeric(series(plain, amounts.index).str.removesuffix(".-"), errors="coerce").to_numpy(float)
