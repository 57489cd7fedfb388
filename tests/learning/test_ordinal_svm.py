import numpy as np
import pytest
from scipy.optimize import LinearConstraint, minimize
from scipy.sparse import csr_array
from sklearn.utils.estimator_checks import parametrize_with_checks

from startrack_core import OrdinalSVM


@parametrize_with_checks([OrdinalSVM()])
def test_it_is_a_scikit_learn_estimator(estimator, check):
    check(estimator)


def problem(seed, n_levels=4, count=28):
    random = np.random.default_rng(seed)
    samples = random.normal(size=(count, 3)) + 2
    scores = samples @ [1.0, -0.5, 0.3] + random.normal(0, 0.6, count)
    return samples, np.argsort(np.argsort(scores)) * n_levels // count


def objective(weights, thresholds, samples, levels, cost):
    signs = np.where(levels[:, None] > np.arange(len(thresholds)), 1, -1)
    return weights @ weights / 2 + cost * np.maximum(0, 1 - signs * ((samples @ weights)[:, None] - thresholds)).sum()


def general_optimum(samples, levels, cost):
    """The primal as a quadratic programme in the weights, the thresholds and the slacks."""
    width, n_thresholds = samples.shape[1], levels.max()
    signs = np.where(levels[:, None] > np.arange(n_thresholds), 1, -1).reshape(-1, 1)
    terms = np.hstack([np.repeat(samples, n_thresholds, axis=0), -np.tile(np.eye(n_thresholds), (len(levels), 1))])
    free = terms.shape[1]
    found = minimize(
        lambda x: x[:width] @ x[:width] / 2 + cost * x[free:].sum(),
        np.r_[np.zeros(free), np.ones(len(signs))],
        jac=lambda x: np.r_[x[:width], np.zeros(n_thresholds), np.full(len(signs), cost)],
        bounds=[(None, None)] * free + [(0, None)] * len(signs),
        constraints=LinearConstraint(np.hstack([signs * terms, np.eye(len(signs))]), lb=1),
        method="SLSQP",
        options={"maxiter": 500},
    )
    assert found.success
    return found.fun


@pytest.mark.parametrize("layout", [np.asarray, csr_array])
@pytest.mark.parametrize(("seed", "cost"), [(0, 0.1), (1, 1.0), (2, 10.0)])
def test_the_objective_is_within_one_percent_of_a_general_solvers(seed, cost, layout):
    samples, levels = problem(seed)
    svm = OrdinalSVM(cost).fit(layout(samples), levels)
    reached = objective(svm.coef_, svm.thresholds_, samples, levels, cost)
    assert reached == pytest.approx(general_optimum(samples, levels, cost), rel=0.01)


def test_it_predicts_by_counting_ordered_thresholds_also_for_half_stars():
    samples, levels = problem(3, n_levels=5, count=60)
    svm = OrdinalSVM().fit(samples, 1 + levels / 2)
    assert np.all(np.diff(svm.thresholds_) >= 0)
    np.testing.assert_array_equal(svm.predict(samples), 1 + np.searchsorted(svm.thresholds_, samples @ svm.coef_) / 2)
