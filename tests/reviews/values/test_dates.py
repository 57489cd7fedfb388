import datetime
from collections import Counter

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from startrack_core.reviews.choices import DAY_FIRST, MONTH_FIRST, Question
from startrack_core.reviews.values.dates import day_texts, read_dates


def days(*cells, order=None):
    texts = day_texts(pd.Series(cells, dtype="str"))
    found = read_dates(Counter(texts), "Date", order)
    return [str(found.get(text, "")) for text in texts]


@pytest.mark.parametrize(
    "cell",
    ["2025-03-14", "2025-03-14T23:59:00-08:00", "2025/3/14 9:05", "20250314", "14.03.2025", "3/14/25 1:05 PM",
     "14-Mar-25", "14MAR2025",
     "March 14th, 2025", "14 March 2025", "Fri, 14 Mar 2025 10:00:00 GMT", "Fri Mar 14 10:00:00 +0000 2025",
     "Reviewed in the United Kingdom on 14 March 2025", "Rezension aus Deutschland vom 14. März 2025", "03 14, 2025",
     "14 de marzo de 2025", "2025年3月14日", "1741953600", "1741953600000", "1741953600.5", "1.7419536E+12", "45730"],
)  # fmt: skip
def test_one_day_in_many_spellings(cell):
    assert days(cell) == ["2025-03-14"]


def test_what_is_no_date():
    assert days("2 weeks ago", "", "2025-02-30", "0", "1970-01-01", "soon") == [""] * 6


def test_one_date_settles_the_order_for_all_whatever_was_chosen():
    assert days("01/02/2025", "13/02/2025", order=MONTH_FIRST) == ["2025-02-01", "2025-02-13"]
    assert days("01/02/2025", "02/13/2025") == ["2025-01-02", "2025-02-13"]


@pytest.mark.parametrize("cells", [("01/02/2025", "2025-03-14"), ("13/02/2025", "02/13/2025")])
def test_an_open_order_is_asked_about(cells):
    with pytest.raises(Question, match="--date-order"):
        days(*cells)


def test_no_question_where_the_order_makes_no_difference():
    assert days("01/01/2025", "02/02/2025") == ["2025-01-01", "2025-02-02"]


@given(
    st.lists(st.dates(datetime.date(1990, 1, 1), datetime.date(2060, 1, 1)), min_size=1, max_size=5),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%b %d, %Y", "on %d %B %Y at 10:30", "%Y-%m-%d"]),
)
def test_any_date_comes_back(dates, spelling):
    order = MONTH_FIRST if spelling.startswith("%m") else DAY_FIRST
    assert days(*(date.strftime(spelling) for date in dates), order=order) == list(map(str, dates))
