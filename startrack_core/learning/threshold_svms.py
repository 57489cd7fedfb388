"""The SVMs of the standard method: "more than j stars?" for every threshold and fold, 16 in one pass.

Each has a squared hinge loss and is solved by dual coordinate descent.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from startrack_core.language.compiled import Array, kernel
from startrack_core.language.counts import Counts
from startrack_core.learning.featuriser import TERM_WEIGHTS
from startrack_core.learning.lanes import LANES, filled, lane_rows, load, multiply_add, store
from startrack_core.progress import Progress
from startrack_core.threads import in_threads

_INTERCEPT_GAIN = 0.05
_STAGE = "Learning what parts each star from the next"


class Problem(NamedTuple):
    """Each of these arrays has an entry for each kind of review, or for each feature."""

    signs: Array  # on which side of the threshold a kind of review belongs
    costs: Array  # of an error on it; zero leaves it out
    gains: Array  # the square of each feature's scale; zero leaves it out


def solve(
    counts: Counts,
    norms: Array,
    kinds: Array,
    order: Array,
    problems: Sequence[Problem],
    cost: float,
    progress: Progress,
) -> Array:
    """Problem x feature: the weights of the unscaled features, and last the intercept.

    `order` lists the reviews to visit, one pass after another.
    """

    def solved(group: Sequence[Problem]) -> Array:
        used, (signs, costs) = slice(len(group)), np.zeros((2, len(group[0].signs), LANES), np.float32)
        # A feature's weights and its gains are neighbours in memory, as they are always needed together.
        rows = lane_rows(2 * len(group[0].gains) + 2)
        signs[:, used], costs[:, used], rows[1:-2:2, used] = (np.transpose(part) for part in zip(*group, strict=True))
        rows[-1] = _INTERCEPT_GAIN
        _descend(*counts, TERM_WEIGHTS, norms, kinds, order, signs, costs * cost, rows)
        return rows[::2, used].astype(np.float16).T  # three digits are enough, and halve the model file

    groups, parts = [problems[start : start + LANES] for start in range(0, len(problems), LANES)], []
    progress(_STAGE, 0)
    for part in in_threads(solved, groups):
        parts.append(part)
        progress(_STAGE, len(parts) / len(groups))
    return np.concatenate(parts)


@kernel
def _descend(
    bounds: Array, columns: Array, repeats: Array, term_weights: Array, norms: Array,
    kinds: Array, order: Array, signs: Array, costs: Array, rows: Array,
) -> None:  # fmt: skip
    duals, work = np.zeros((len(norms), LANES), np.float32), np.empty((3, LANES), np.float32)
    intercept, zero = len(rows) - 2, filled(np.float32(0))
    for review in order:
        start, stop = np.uint64(bounds[review]), np.uint64(bounds[review + 1])
        product = square = zero
        for entry in range(start, stop):
            row, value = 2 * np.int64(columns[entry]), term_weights[repeats[entry]]
            product = multiply_add(filled(value), load(rows, row), product)
            square = multiply_add(filled(value * value), load(rows, row + 1), square)
        store(work, 0, product)
        store(work, 1, square)
        kind, norm, moved = kinds[review], norms[review], False
        for lane in range(LANES):
            change, cost, sign = np.float32(0), costs[kind, lane], signs[kind, lane]
            if cost > 0:
                margin = sign * (work[0, lane] / norm + rows[intercept, lane])
                curvature = work[1, lane] / (norm * norm) + rows[intercept + 1, lane] + 0.5 / cost
                change = max((1 - margin - duals[review, lane] * 0.5 / cost) / curvature, -duals[review, lane])
                duals[review, lane] += change
                rows[intercept, lane] += change * sign * rows[intercept + 1, lane]
                moved |= change != 0
            work[2, lane] = change * sign / norm
        if moved:
            changes = load(work, 2)
            for entry in range(start, stop):
                row = 2 * np.int64(columns[entry])
                pushes = multiply_add(changes, filled(term_weights[repeats[entry]]), zero)
                store(rows, row, multiply_add(pushes, load(rows, row + 1), load(rows, row)))
