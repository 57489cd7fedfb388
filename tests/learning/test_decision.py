import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from startrack_core.learning.decision import Decision

VALUES = np.arange(1.0, 6)


def honest_probabilities(seed, count=3000):
    random = np.random.default_rng(seed)
    probabilities = random.dirichlet([0.2, 0.2, 0.4, 0.8, 1.6], count)
    return probabilities, (probabilities.cumsum(axis=1) < random.random((count, 1))).sum(axis=1).clip(max=4)


@given(st.integers(0, 1000))
def test_unbiased_stars_average_to_the_true_mean(seed):
    probabilities, levels = honest_probabilities(seed, 300)
    chosen = Decision.fit("unbiased", probabilities, levels, VALUES).choose(probabilities)
    assert chosen.mean() == pytest.approx(levels.mean(), abs=0.005)


def test_each_rule_is_best_at_its_own_aim():
    probabilities, levels = honest_probabilities(0)
    misses = {
        rule: np.abs(Decision.fit(rule, probabilities, levels, VALUES).choose(probabilities) - levels)
        for rule in ("unbiased", "balanced", "most-likely")
    }
    assert min(misses, key=lambda rule: (np.bincount(levels, misses[rule]) / np.bincount(levels)).mean()) == "balanced"
    assert max(misses, key=lambda rule: (misses[rule] == 0).mean()) == "most-likely"
