import numpy as np
import pandas as pd
import pytest

from startrack_core.reviews.values.numbers import as_numbers


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["$1,299.00", "$35", "US$ 4.5", ""], [1299, 35, 4.5, np.nan]),
        (["1.299,00 €", "34,90 €", "1.299", "12,-"], [1299, 34.9, 1299, 12]),
        (["1 299,50", "CHF 1’299.50", "₹1,29,999", "N/A"], [1299.5, 1299.5, 129999, np.nan]),
        (["1,299", "15"], [1299, 15]),
        (["-$5.50", "2.95E+02", "２９５"], [-5.5, 295, 295]),
    ],
)
def test_prices(cells, numbers):
    np.testing.assert_array_equal(as_numbers(pd.Series(cells), "price", False), numbers)


def test_the_files_own_habit_settles_what_the_column_leaves_open():
    assert as_numbers(pd.Series(["1.299", "15"]), "price", True).tolist() == [1299, 15]


@pytest.mark.parametrize(
    ("name", "cells"),
    [("room", ["007", "12"]), ("store id", ["12"]), ("size", ["12", "XL"]), ("order", ["12345678901234567890"])],
)
def test_codes_stay_text(name, cells):
    assert as_numbers(pd.Series(cells), name, False) is None
