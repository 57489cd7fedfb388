"""Which reviews the analyst is looking at."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from startrack_core.reviews.schema import PRODUCT_ID, other_columns
from startrack_core.reviews.wording import counted

BLANK = "(blank)"
MOST_OPTIONS = 5_000

Mask = NDArray[np.bool_]
Rows = NDArray[np.bool_] | NDArray[np.intp] | None
"""A boolean mask or row positions; None is every row."""


@dataclass(frozen=True)
class OneOf:
    """Keep the reviews with one of these values; `BLANK` stands for an empty cell."""

    column: str
    values: tuple[str, ...]

    def mask(self, table: pd.DataFrame) -> Mask:
        cells = table[self.column]
        kept = cells.isin(self.values).to_numpy(dtype=bool)
        return kept | is_blank(cells) if BLANK in self.values else kept

    def describe(self) -> str:
        return f"{self.column} is {' or '.join(self.values)}"


@dataclass(frozen=True)
class Between:
    """Keep the reviews in a range of numbers or days. Both ends are included, and either may be open."""

    column: str
    low: float | date | None = None
    high: float | date | None = None

    def mask(self, table: pd.DataFrame) -> Mask:
        cells = table[self.column]
        kept = cells.notna()
        if self.low is not None:
            kept &= cells >= (pd.Timestamp(self.low) if isinstance(self.low, date) else self.low)
        if isinstance(self.high, date):
            kept &= cells < pd.Timestamp(self.high + timedelta(days=1))
        elif self.high is not None:
            kept &= cells <= self.high
        return kept.to_numpy(dtype=bool)

    def describe(self) -> str:
        ends = (("from", self.low), ("to" if self.low is not None else "up to", self.high))
        words = [
            f"{word} {end}" if isinstance(end, date) else f"{word} {end:.12g}" for word, end in ends if end is not None
        ]
        return " ".join([self.column, *words])


@dataclass(frozen=True)
class Hidden:
    """What a filter takes out of view. `blank` counts the reviews that go only for having no value."""

    reviews: int
    products: int
    blank: int = 0

    def describe(self) -> str:
        if not self.reviews:
            return "Hides nothing."
        text = f"Hides {counted(self.reviews, 'review')}"
        if self.products:
            text += f" and {counted(self.products, 'product')}"
        return f"{text} ({counted(self.blank, 'review')} with no value)." if self.blank else f"{text}."


@dataclass(frozen=True)
class Filters:
    """The active filters. A column with no filter hides nothing, not even its blanks.

    >>> Filters((OneOf("brand", ("Canon", "Nikon")), Between("price", high=300))).describe()
    'brand is Canon or Nikon; price up to 300'
    """

    conditions: tuple[OneOf | Between, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.conditions)

    def mask(self, table: pd.DataFrame) -> Mask:
        kept = np.ones(len(table), dtype=bool)
        for condition in self.conditions:
            kept &= condition.mask(table)
        return kept

    def without(self, column: str) -> "Filters":
        return Filters(tuple(condition for condition in self.conditions if condition.column != column))

    def hidden(self, table: pd.DataFrame) -> Hidden:
        """A product counts as hidden when none of its reviews is left."""
        kept = self.mask(table)
        blank = np.zeros(len(table), dtype=bool)
        for condition in self.conditions:
            blank |= is_blank(table[condition.column])
        codes, products = pd.factorize(table["product"], use_na_sentinel=False)
        shown = np.count_nonzero(np.bincount(codes[kept]))
        return Hidden(int((~kept).sum()), len(products) - int(shown), int((blank & ~kept).sum()))

    def describe(self) -> str:
        return "; ".join(condition.describe() for condition in self.conditions) or "All reviews"

    def to_json(self) -> list[dict[str, Any]]:
        return [
            {name: value.isoformat() if isinstance(value, date) else value for name, value in vars(condition).items()}
            for condition in self.conditions
        ]

    @classmethod
    def from_json(cls, saved: list[dict[str, Any]] | None) -> "Filters":
        def condition(item: dict[str, Any]) -> OneOf | Between:
            if "values" in item:
                return OneOf(item["column"], tuple(item["values"]))
            ends = (date.fromisoformat(end) if isinstance(end, str) else end for end in (item["low"], item["high"]))
            return Between(item["column"], *ends)

        return cls(tuple(map(condition, saved or ())))


@dataclass(frozen=True)
class Filterable:
    """A column that can be filtered: a category has `options`, a number or a date has `low` and `high`."""

    column: str
    kind: str
    options: tuple[str, ...] = ()
    distinct: int = 0
    low: Any = None
    high: Any = None


def filterable_columns(table: pd.DataFrame) -> list[Filterable]:
    """Every column that tells reviews apart. Those that describe products, such as brand and price, come first."""
    names = [name for name in ("date", *other_columns(table.columns), "product") if name in table]
    found = [column for name in names if (column := _describe_column(name, table[name]))]
    products = table["product"].nunique()

    def order(column: Filterable) -> int:
        if column.column == "product":
            return 1
        return 2 if column.kind == "category" and column.distinct > max(0.8 * products, 30) else 0

    return sorted(found, key=order)


def group_columns(columns: list[Filterable], n_reviews: int) -> list[str]:
    """What reviews can be ranked by: the product, then each category with values that repeat."""
    categories = [column for column in columns if column.kind == "category"]
    repeating = (column.column for column in categories if column.distinct <= n_reviews / 2)
    return ["product", *(name for name in repeating if name not in ("product", PRODUCT_ID))]


def _describe_column(name: str, cells: pd.Series) -> Filterable | None:
    if pd.api.types.is_datetime64_any_dtype(cells):
        return Filterable(name, "date", low=cells.min().date(), high=cells.max().date()) if cells.count() else None
    if pd.api.types.is_numeric_dtype(cells):
        varies = cells.nunique(dropna=False) > 1
        return Filterable(name, "number", low=float(cells.min()), high=float(cells.max())) if varies else None
    blank = is_blank(cells)
    counts = cells[~blank].value_counts()
    options = sorted(counts.index[:MOST_OPTIONS].astype(str), key=str.casefold)
    if blank.any() and BLANK not in options:
        options.append(BLANK)
    return Filterable(name, "category", tuple(options), len(counts)) if len(options) > 1 else None


def as_mask(rows: Rows, n_reviews: int) -> Mask:
    """A new boolean mask, whichever way the rows were given."""
    mask = np.full(n_reviews, rows is None)
    if rows is not None and np.size(rows):
        mask[np.asarray(rows)] = True
    return mask


def is_blank(cells: pd.Series) -> Mask:
    return (cells.isna() | (cells == "")).to_numpy(dtype=bool)
