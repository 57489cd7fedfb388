"""Counting the reviews that hold each feature of a phrase index."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from startrack_core.language.compiled import in_place_kernel


def spread(rows: NDArray[np.intp], most: int) -> NDArray[np.intp]:
    """At most `most` of the rows, evenly spaced, so that a sample needs no seed."""
    return rows if len(rows) <= most else rows[np.linspace(0, len(rows) - 1, most).astype(np.intp)]


def feature_counts(
    matrix: csr_array, groups: ArrayLike, n_groups: int, weights: ArrayLike | None = None
) -> NDArray[np.float64]:
    """How many reviews of each group hold each feature, with shape (groups, features).

    `groups` gives each review's group, or -1 to leave it out. With `weights`, these are summed instead.
    """
    groups = np.array(groups, dtype=np.int64)
    weights = np.ones(len(groups)) if weights is None else np.array(weights, dtype=np.float64)
    if not len(groups) == len(weights) == matrix.shape[0] or groups.max(initial=-1) >= n_groups:
        raise ValueError("Each review needs one weight, and one group below n_groups.")
    totals = np.zeros((n_groups, matrix.shape[1]))
    _add_rows(matrix.indptr, matrix.indices, groups, weights, totals)
    return totals


def rows_with(matrix: csr_array, column: int) -> NDArray[np.intp]:
    """The positions of the reviews that hold one feature."""
    return np.searchsorted(matrix.indptr, np.flatnonzero(matrix.indices == column), side="right") - 1


@in_place_kernel
def _add_rows(starts: NDArray, columns: NDArray, groups: NDArray, weights: NDArray, totals: NDArray) -> None:
    for row in range(len(groups)):
        if groups[row] >= 0:
            total, weight = totals[groups[row]], weights[row]
            for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
                total[np.uint32(columns[entry])] += weight
