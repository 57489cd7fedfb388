"""How much groups truly differ, once the noise in their means is set aside."""

import numpy as np

from startrack_core.analysis.stars import Floats

_MULTIPLES = np.geomspace(1 / 16, 8, 36)


def true_variance(values: Floats, noise: Floats, typical: float) -> float:
    """The variance between groups whose `values` have these `noise` variances.

    It is a posterior mean under a log-normal prior around the `typical` standard deviation, so that a
    handful of groups gives about the typical figure, and never zero.
    """
    candidates = (typical * _MULTIPLES) ** 2
    log_posterior = -0.5 * (np.log(_MULTIPLES) / 0.6) ** 2
    if len(values) > 1:
        for position, variance in enumerate(candidates):
            weights = 1 / (noise + variance)
            misfit = weights @ (values - np.average(values, weights=weights)) ** 2
            log_posterior[position] += 0.5 * (np.log(weights).sum() - np.log(weights.sum()) - misfit)
    return float(np.average(candidates, weights=np.exp(log_posterior - log_posterior.max())))
