import numpy as np
import pandas as pd

from startrack_core.analysis.comparison import default_groups, group_rows, groups_by_size, steady_period


def test_the_analysts_own_and_the_largest_are_compared_at_first():
    table = pd.DataFrame({"product": np.repeat(list("ABCDEFGHIJ"), np.arange(10, 0, -1))})
    assert default_groups(groups_by_size(table, "product"), {"J"}) == list("JABCD")
    rows = (table["product"] > "C").to_numpy()
    assert default_groups(groups_by_size(table, "product", rows), {"A"}) == list("DEFGHIJ")
    assert (group_rows(table, "product", "D", rows).sum(), group_rows(table, "product", "A", rows).sum()) == (7, 0)


def test_thin_points_get_a_longer_period():
    def trend(reviews):
        found = pd.DataFrame({"product": np.repeat(list("ABC"), 20), "period": np.tile(range(20), 3)})
        found = found.assign(reviews=np.repeat(reviews, 20))
        found.attrs["period"] = "month"
        return found

    assert (steady_period(trend([500, 4, 4])), steady_period(trend([40, 40, 4]))) == ("quarter", "month")
