"""From the probabilities of the levels to the one level that is shown."""

from dataclasses import dataclass

import numpy as np

from startrack_core.language.compiled import Array

RULES = {
    "unbiased": "Predicted stars average out right, so they can be averaged in a spreadsheet.",
    "balanced": "Gives rare levels the same care as common ones. Averages run low where most reviews are happy.",
    "most-likely": "The star with the highest probability. Most often exactly right, but it shuns rare levels.",
}
_RARITY_POWER = 1.0
_RAREST_SHARE = 0.01  # a level with a handful of examples would otherwise outweigh all the others


@dataclass(frozen=True)
class Decision:
    """Chooses the level with the least expected error, a miss on each true level counting by its weight.

    `lift` is a reward for each step up the scale: the Lagrange multiplier of "the mean must come out right".
    """

    rule: str
    weights: Array
    lift: float = 0.0

    @classmethod
    def fit(cls, rule: str, probabilities: Array, levels: Array, values: Array) -> "Decision":
        """From held-out probabilities and the true levels; `values` are the levels' places on the scale."""
        counts = np.bincount(levels, minlength=probabilities.shape[1])
        shares = (counts + 1) / (counts + 1).sum()
        weights = np.maximum(shares, _RAREST_SHARE) ** -(_RARITY_POWER if rule == "unbiased" else 1.0)
        if rule != "unbiased":
            return cls(rule, weights)
        # Each step up is taken once the lift passes its cost; take the cheapest until the stars add up.
        costs = _step_costs(probabilities, weights).ravel()
        order = np.argsort(costs)
        gained = np.cumsum(np.tile(np.diff(values), len(levels))[order])
        last = min(int(np.searchsorted(gained, (values[levels] - values[0]).sum() - 1e-6)), len(order) - 2)
        return cls(rule, weights, float(costs[order[max(last, 0) : last + 2]].mean()))

    def choose(self, probabilities: Array) -> Array:
        if self.rule == "most-likely":
            return np.asarray(probabilities.argmax(axis=1))
        return np.asarray((_step_costs(probabilities, self.weights) < self.lift).sum(axis=1))


def _step_costs(probabilities: Array, weights: Array) -> Array:
    """How much the expected weighted error grows by going from each level to the next."""
    at_or_below = np.cumsum(probabilities * weights, axis=1)
    return np.asarray(2 * at_or_below[:, :-1] - at_or_below[:, -1:])
