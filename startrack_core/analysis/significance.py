"""Telling real differences from chance, when thousands are looked at together."""

from collections.abc import Sequence

import numpy as np
from scipy.special import gammaincc, ndtr

from startrack_core.analysis.filters import Mask
from startrack_core.analysis.stars import Floats

FALSE_DISCOVERY_RATE = 0.05


def p_values(excess: Floats, variance: Floats, third_moment: Floats, step: float) -> Floats:
    """Two-sided, for sums that lie `excess` from their mean and move in steps of `step`.

    Star ratings and rare phrases are skewed, and the normal curve makes their long tail look far rarer
    than it is. On that side a gamma distribution with the same three moments takes its place.
    """
    deviation = np.sqrt(np.maximum(variance, 1e-12))
    z = np.maximum(np.abs(excess) - step / 2, 0) / deviation
    skew = np.sign(excess) * third_moment / deviation**3
    tail = ndtr(-z)
    long = (skew > 1e-3) & (z > 1)
    shape = 4 / skew[long] ** 2
    tail[long] = np.maximum(tail[long], gammaincc(shape, shape + z[long] * np.sqrt(shape)))
    return np.where(variance > 1e-12, np.minimum(2 * tail, 1), 1)


def discoveries(families: Sequence[Floats], budgets: Sequence[float]) -> list[Mask]:
    """Which p-values to believe: one weighted Benjamini-Hochberg run over all the families.

    Each family has its share of the one budget, whatever its size, so that 30,000 phrases don't drown out
    100 products. An empty family leaves its share to the others. Each must also pass a run of its own, or
    hundreds of real phrases would lower the bar until any product passed.
    """
    total = sum(budget for family, budget in zip(families, budgets, strict=True) if len(family)) or 1
    costs = [family * len(family) * total / budget for family, budget in zip(families, budgets, strict=True)]
    limit = _limit(np.concatenate(costs))
    alone = [family * len(family) for family in families]
    return [(cost <= limit) & (own <= _limit(own)) for cost, own in zip(costs, alone, strict=True)]


def _limit(costs: Floats) -> float:
    ordered = np.sort(costs)
    return float(ordered[ordered <= FALSE_DISCOVERY_RATE * np.arange(1, len(ordered) + 1)].max(initial=-1))
