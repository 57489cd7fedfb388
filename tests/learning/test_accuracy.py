"""The promised accuracy, on real reviews."""

import pytest

from benchmarks.common import load_split
from startrack_core import StarRater
from startrack_core.analysis.measures import measure_table


@pytest.mark.parametrize(
    ("method", "name", "most"),
    [
        ("standard", "hotels", 0.42),
        ("standard", "cameras", 0.52),
        ("standard", "clothing", 0.54),
        ("standard", "employers", 0.695),
        ("standard", "airlines", 1.11),
        ("svorim", "hotels", 0.663),
        ("svorim", "cameras", 0.757),
    ],
)
def test_macro_error_on_the_test_file(data_folder, method, name, most):
    train, test = load_split(data_folder, name)
    rater = StarRater(method).fit(train, train["rating"])
    assert measure_table(test.join(rater.rate(test)), rater.scale_).macro_mae <= most
