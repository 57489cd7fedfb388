import numpy as np
from scipy.sparse import csr_array
from sklearn.svm import LinearSVC

from startrack_core.language.counts import Counts
from startrack_core.learning.threshold_svms import Problem, solve
from startrack_core.progress import silent


def test_every_lane_solves_its_own_problem_as_liblinear_does():
    random = np.random.default_rng(0)
    dense, kinds = (random.random((90, 12)) < 0.3).astype(float), np.arange(90) % 3
    matrix, norms = csr_array(dense), random.uniform(1, 2, 90).astype(np.float32)
    counts = Counts(matrix.indptr.astype(np.int64), matrix.indices.astype(np.uint32), np.ones(matrix.nnz, np.uint8))
    signs = np.array([-1.0, 1, 1])
    problems = [Problem(signs, np.array([1, 2, lane % 2]), random.uniform(0, 3, 12)) for lane in range(20)]
    order = np.concatenate([random.permutation(90) for _ in range(200)])
    for problem, weights in zip(problems, solve(counts, norms, kinds, order, problems, 0.5, silent), strict=True):
        scaled = dense / norms[:, None] * np.sqrt(problem.gains)
        svm = LinearSVC(C=0.5, intercept_scaling=np.sqrt(0.05), tol=1e-8).fit(
            scaled, signs[kinds], problem.costs[kinds]
        )
        np.testing.assert_allclose(weights, np.r_[svm.coef_[0] * np.sqrt(problem.gains), svm.intercept_], atol=0.01)
