import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from startrack_core.learning.folds import N_FOLDS, assign_folds, fingerprints
from tests.learning.made_up import made_up

REVIEWS = made_up(160)


@given(st.lists(st.integers(0, 159), max_size=40), st.integers(0, 99))
def test_copies_share_a_fold_whatever_their_case_spacing_or_rating(copied, seed):
    texts = [*REVIEWS["text"], *(REVIEWS["text"][row].upper().replace(".", " ! ") for row in copied)]
    fold = assign_folds(fingerprints(texts), np.r_[REVIEWS["rating"], np.ones(len(copied))], seed)
    np.testing.assert_array_equal(fold[160:], fold[copied])


def test_levels_are_spread_evenly_in_any_row_order():
    prints, levels = fingerprints(REVIEWS), REVIEWS["rating"].to_numpy()
    fold = assign_folds(prints, levels, 0)
    assert all(np.ptp(np.bincount(fold[levels == level], minlength=N_FOLDS)) <= 1 for level in range(1, 6))
    np.testing.assert_array_equal(assign_folds(prints[::-1], levels[::-1], 0), fold[::-1])
