import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.sparse import csr_array

from startrack_core.analysis.feature_counts import feature_counts, rows_with


@given(arrays(bool, (7, 4)), arrays(int, 7, elements=st.integers(-1, 2)))
def test_counts_equal_those_of_the_dense_matrix(held, groups):
    matrix = csr_array(held)
    assert feature_counts(matrix, groups, 3).tolist() == [held[groups == group].sum(0).tolist() for group in range(3)]
    assert rows_with(matrix, 2).tolist() == np.flatnonzero(held[:, 2]).tolist()


def test_a_group_out_of_range_is_refused():
    with pytest.raises(ValueError, match="group"):
        feature_counts(csr_array(np.ones((2, 2))), [0, 2], 2)
