import pytest

from startrack_core.analysis.model_error import model_error
from startrack_core.analysis.sums import product_sums
from startrack_core.reviews.scale import Scale
from tests.analysis.simulated import FIVE, pretend_rater, simulate


@pytest.mark.parametrize(("slope", "lean"), [(0.5, 0.2), (0.8, 0.1)])
def test_recovers_the_slope_and_the_lean(slope, lean):
    error = model_error(pretend_rater(slope=slope, lean=lean), FIVE, None)
    assert error.slope == pytest.approx(slope, abs=0.06)
    assert error.lean**0.5 * error.slope == pytest.approx(lean, rel=0.2)


def test_a_model_on_another_scale_is_measured_on_ours():
    ours, doubled = (model_error(pretend_rater(), scale, None) for scale in (FIVE, Scale.between(2, 10)))
    assert doubled.slope == pytest.approx(ours.slope)
    assert (doubled.mean_stars, doubled.lean) == pytest.approx((2 * ours.mean_stars, 4 * ours.lean))


def test_with_nothing_to_measure_stars_stay_as_they_are_but_doubt_remains():
    error = model_error(None, FIVE, product_sums(simulate(hidden=1)[0], FIVE))
    assert error.restore(4.2) == 4.2
    assert error.lean > 0
