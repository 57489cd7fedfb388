import json
from datetime import date

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from startrack_core.analysis.filters import BLANK, Between, Filters, Hidden, OneOf, filterable_columns, group_columns

TABLE = pd.DataFrame(
    {
        "product": ["a", "a", "b", "c", "d", "d"],
        "date": pd.to_datetime(["2024-01-31 18:30", "2024-02-01 00:00", None, "2023-05-05 00:00", None, None]),
        "brand": ["Acme", "Acme", "", "Bolt", "Acme", "Acme"],
        "price": [100.0, 100.0, 300.0, np.nan, 300.01, 300.01],
        "site": "shop",
    }
)


def kept(*conditions):
    return np.flatnonzero(Filters(conditions).mask(TABLE)).tolist()


def test_no_filter_keeps_blanks():
    assert kept() == [0, 1, 2, 3, 4, 5]
    assert not Filters()


def test_a_range_includes_its_ends_and_says_what_it_hides():
    filters = Filters((Between("price", high=300),))
    assert kept(*filters.conditions) == [0, 1, 2]
    assert filters.hidden(TABLE) == Hidden(reviews=3, products=2, blank=1)
    assert filters.hidden(TABLE).describe() == "Hides 3 reviews and 2 products (1 review with no value)."


def test_the_last_day_counts_whole():
    assert kept(Between("date", date(2024, 1, 1), date(2024, 1, 31))) == [0]


def test_blank_cells_can_be_chosen():
    assert kept(OneOf("brand", ("Bolt", BLANK))) == [2, 3]


def test_columns_are_offered_by_kind_unless_constant():
    offered = {column.column: column for column in filterable_columns(TABLE)}
    assert {name: column.kind for name, column in offered.items()} == {
        "date": "date",
        "brand": "category",
        "price": "number",
        "product": "category",
    }
    assert offered["brand"].options == ("Acme", "Bolt", BLANK)
    assert group_columns(filterable_columns(TABLE), len(TABLE)) == ["product", "brand"]


@given(st.lists(st.text(), min_size=1), st.none() | st.floats(allow_nan=False), st.dates(max_value=date(2200, 1, 1)))
def test_filters_survive_json(values, price, day):
    filters = Filters((OneOf("brand", tuple(values)), Between("price", price), Between("date", None, day)))
    assert Filters.from_json(json.loads(json.dumps(filters.to_json()))) == filters
