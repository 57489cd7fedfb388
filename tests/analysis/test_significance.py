import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom, false_discovery_control

from startrack_core.analysis.significance import discoveries, p_values


@pytest.mark.parametrize(("trials", "chance"), [(10, 0.5), (40, 0.5), (20, 0.02), (200, 0.1), (60, 0.95)])
def test_small_p_values_are_as_rare_as_they_claim_even_when_skewed(trials, chance):
    counts = np.arange(trials + 1)
    variance = np.full(len(counts), trials * chance * (1 - chance))
    found = p_values(counts - trials * chance, variance, variance * (1 - 2 * chance), step=1)
    for level in (1e-2, 1e-4, 1e-6):
        assert binom.pmf(counts, trials, chance)[found <= level].sum() <= level
    assert found.min() < 0.01


@given(st.lists(st.floats(0, 1).map(lambda p: p**6), min_size=1, max_size=40))
def test_one_family_is_plain_benjamini_hochberg(values):
    found, none = discoveries([np.array(values), np.empty(0)], [0.5, 0.5])
    assert found.tolist() == (false_discovery_control(values) <= 0.05).tolist()
    assert not len(none)


def test_many_phrases_do_not_drown_out_a_product():
    products, phrases = discoveries([np.r_[1e-4, np.ones(99)], np.r_[1e-4, np.ones(30_000)]], [0.6, 0.4])
    assert (products.sum(), phrases.sum()) == (1, 0)


def test_many_real_phrases_do_not_carry_chance_products_with_them():
    products, phrases = np.array([1e-6, 0.04, 0.2, 0.5, 0.9]), np.full(500, 1e-9)
    real_products, real_phrases = discoveries([products, phrases], [0.7, 0.3])
    assert real_products.tolist() == [True, False, False, False, False]
    assert real_phrases.all()
