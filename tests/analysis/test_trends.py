import numpy as np
import pandas as pd
import pytest

from startrack_core.analysis.trends import stars_over_time
from tests.analysis.simulated import FIVE, pretend_rater, rated, simulate


def test_a_row_for_each_chosen_product_and_period():
    days = pd.to_datetime(["2025-01-05", "2025-03-31", "2025-04-01", None, "2025-01-05"])
    trend = stars_over_time(rated(a=[5, 4, 1, 3], b=[2]).assign(date=days), FIVE, groups=["a"], period="quarter")
    assert trend[["product", "period", "reviews", "stars"]].to_numpy().tolist() == [
        ["a", pd.Timestamp("2025-01-01"), 2, 4.5],
        ["a", pd.Timestamp("2025-04-01"), 1, 1.0],
    ]


def test_the_band_holds_the_truth():
    table, truth = simulate(400, 40, hidden=0.5)
    trend = stars_over_time(table, FIVE, rater=pretend_rater(), period="year")
    assert 0.92 <= trend["product"].map(truth).between(trend["low"], trend["high"]).mean() <= 0.98


def test_losing_the_customers_stars_does_not_bend_the_line():
    table, truth = simulate(30, 4000, lean=0.0)
    table["rating"] = table["rating"].mask(table["date"].dt.year == 2025)
    trend = stars_over_time(table, FIVE, rater=pretend_rater(lean=0.0), groups=[truth.idxmin()], period="year")
    assert trend["mean_stars"].diff().iloc[1] > 0.15
    assert trend["stars"].diff().iloc[1] == pytest.approx(0, abs=0.1)


@pytest.mark.parametrize(("days", "reviews", "period"), [(60, 600, "week"), (700, 600, "month"), (3000, 100, "year")])
def test_the_period_suits_the_data(days, reviews, period):
    dates = pd.Timestamp("2015-01-01") + pd.to_timedelta(np.linspace(0, days, reviews), "D")
    assert stars_over_time(rated(a=[4] * reviews).assign(date=dates), FIVE, by=None).attrs["period"] == period


def test_no_dates_give_an_empty_table():
    assert stars_over_time(rated(a=[4]), FIVE).empty
    assert stars_over_time(rated(a=[4]).assign(date=pd.NaT), FIVE).empty
