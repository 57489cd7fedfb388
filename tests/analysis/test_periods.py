from datetime import date

import pandas as pd
import pytest

from startrack_core.analysis.periods import Periods, default_periods
from startrack_core.errors import StarTrackError


def dated(*days):
    return pd.DataFrame({"date": pd.to_datetime(list(days), format="ISO8601")})


def test_a_date_belongs_to_the_later_period():
    periods = Periods.around(date(2025, 3, 1), "month")
    table = dated("2025-01-31", "2025-02-01", "2025-02-28 23:59", "2025-03-01", "2025-03-31", "2025-04-01", None)
    assert periods.sides(table).tolist() == [-1, 0, 0, 1, 1, -1, -1]


def test_overlapping_periods_are_refused():
    with pytest.raises(StarTrackError, match="must end before"):
        Periods((date(2025, 1, 1), date(2025, 3, 1)), (date(2025, 3, 1), date(2025, 4, 1)))


@pytest.mark.parametrize(("every", "start"), [("6h", date(2025, 10, 1)), ("D", date(2025, 1, 1))])
def test_the_default_is_the_shortest_latest_period_with_enough_reviews(every, start):
    table = pd.DataFrame({"date": pd.date_range("2023-01-01", "2025-12-31", freq=every)})
    assert default_periods(table).after == (start, date(2025, 12, 31))


def test_few_reviews_are_split_in_two_and_one_day_is_not():
    table = dated("2020-01-01", "2020-01-01", "2020-01-01", "2024-01-01")
    assert default_periods(table).sides(table).tolist() == [0, 0, 0, 1]
    assert default_periods(dated("2020-01-01", None)) is None
    assert default_periods(pd.DataFrame({"product": ["a"]})) is None
