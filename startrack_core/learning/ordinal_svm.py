"""Support vector ordinal regression with implicit constraints (SVORIM), for any numeric features."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, issparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from startrack_core.language.compiled import Array, kernel


class OrdinalSVM(ClassifierMixin, BaseEstimator):
    """One weight vector and ordered thresholds; the classes are taken in their sorted order.

    It minimises ``|w|^2 / 2 + C * sum(max(0, 1 - s_ij * (w.x_i - b_j)))`` over samples i and thresholds j,
    where ``s_ij`` is 1 if the sample's class is above the threshold and -1 if not.

    Parameters
    ----------
    C : the cost of errors.
    class_weight : None, "balanced", or a dict of each class's factor on `C`.
    tol : stop once the objective is within this share of the dual's.
    max_iter : the most passes over the samples.
    random_state : seeds the order of the samples.

    Attributes
    ----------
    classes_ : (n_classes,)
    coef_ : (n_features,)
    thresholds_ : (n_classes - 1,), rising

    Examples
    --------
    >>> OrdinalSVM(C=10).fit([[0], [1], [2], [3], [4], [5]], [1, 1, 2, 2, 3, 3]).predict([[0.4], [2.5], [9]]).tolist()
    [1, 2, 3]
    """

    def __init__(
        self,
        C: float = 1.0,
        *,
        class_weight: dict[Any, float] | str | None = None,
        tol: float = 1e-3,
        max_iter: int = 5000,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.C = C
        self.class_weight = class_weight
        self.tol = tol
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """`X` is (n_samples, n_features), dense or sparse."""
        samples, y = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64)
        if not self.C > 0:
            raise ValueError(f"C must be above zero, not {self.C}.")
        values = np.asarray(y)
        check_classification_targets(2 * values if values.dtype.kind == "f" else values)  # half stars are classes too
        self.classes_, levels = np.unique(values, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("OrdinalSVM needs samples of two classes or more, and got one class.")
        costs = self.C * compute_class_weight(self.class_weight, classes=self.classes_, y=values)[levels]
        # The thresholds are free, so centring changes nothing but the speed of convergence.
        centre = np.zeros(samples.shape[1]) if issparse(samples) else samples.mean(axis=0)
        matrix = csr_array(samples if issparse(samples) else samples - centre, copy=True)
        matrix.sum_duplicates()
        self.coef_, thresholds, self.n_iter_ = self._solve(matrix, levels, costs)
        self.thresholds_ = np.maximum.accumulate(thresholds) + centre @ self.coef_
        return self

    def _solve(self, matrix: csr_array, levels: Array, costs: Array) -> tuple[Array, Array, int]:
        """Dual coordinate descent. The method of multipliers keeps the thresholds out of the penalty."""
        signs = np.where(levels[:, None] > np.arange(levels.max()), 1.0, -1.0)
        squares = np.asarray(matrix.power(2).sum(axis=1))
        stiffness = (squares.mean() or 1.0) / 10
        weights, thresholds, duals = np.zeros(matrix.shape[1]), np.zeros(signs.shape[1]), np.zeros(signs.shape)
        rows = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int64), matrix.data
        random = check_random_state(self.random_state)
        for passes in range(1, self.max_iter + 1):
            order = random.permutation(len(levels))
            _descend(*rows, squares, stiffness, signs, costs, order, duals, weights, thresholds)
            imbalance = (duals * signs).sum(axis=0)
            if passes % 5 == 0:
                hinges = np.maximum(0, 1 - signs * ((matrix @ weights)[:, None] - thresholds))
                primal = weights @ weights / 2 + (costs * hinges.sum(axis=1)).sum()
                dual = duals.sum() - weights @ weights / 2 - np.abs(imbalance) @ (1 + np.abs(thresholds))
                if primal - dual <= self.tol * primal:
                    break
            thresholds -= stiffness * imbalance
        return weights, thresholds, passes

    def margins(self, X: ArrayLike) -> Array:
        """(n_samples, n_classes - 1): how far each sample lies above each threshold."""
        check_is_fitted(self)
        samples = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False)
        return np.asarray((samples @ self.coef_)[:, None] - self.thresholds_)

    def decision_function(self, X: ArrayLike) -> Array:
        """(n_samples, n_classes), greatest for the predicted class; with two classes, (n_samples,) margins."""
        margins = self.margins(X)
        return margins[:, 0] if margins.shape[1] == 1 else np.cumsum(np.pad(margins, ((0, 0), (1, 0))), axis=1)

    def predict(self, X: ArrayLike) -> Array:
        passed = (self.margins(X) > 0).sum(axis=1)
        return np.asarray(self.classes_[passed])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.classifier_tags.poor_score = True  # on classes that have no order
        return tags


@kernel
def _descend(
    bounds: Array, columns: Array, values: Array, squares: Array, stiffness: float,
    signs: Array, costs: Array, order: Array, duals: Array, weights: Array, thresholds: Array,
) -> None:  # fmt: skip
    for sample in order:
        score = moved = 0.0
        for entry in range(bounds[sample], bounds[sample + 1]):
            score += values[entry] * weights[columns[entry]]
        for threshold in range(len(thresholds)):
            sign, dual = signs[sample, threshold], duals[sample, threshold]
            margin = sign * (score + moved * squares[sample] - thresholds[threshold])
            duals[sample, threshold] = min(max(dual + (1 - margin) / (squares[sample] + stiffness), 0), costs[sample])
            change = sign * (duals[sample, threshold] - dual)
            thresholds[threshold] -= stiffness * change
            moved += change
        if moved:
            for entry in range(bounds[sample], bounds[sample + 1]):
                weights[columns[entry]] += moved * values[entry]
