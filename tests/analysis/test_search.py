import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from startrack_core.analysis.search import LONGEST_QUERY, search_places, search_reviews
from startrack_core.errors import StarTrackError
from tests.analysis.written import table_of

TABLE = table_of(
    ["The FRONT  desk was noisy", "A desk in front", "Don’t pay $5 (a.k.a. rip-off)", "Das CAFÉ 很好吃", "annoise"],
    title=["", "Noise", "", "", ""],
    product=["Alder", "Alder", "Birch", "Birch", "Birch"],
)


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        (" ", [0, 1, 2, 3, 4]),
        ("nois", [0, 1]),
        ('"nois"', []),
        ("front desk", [0, 1]),
        ("“front desk”", [0]),
        ("don't $5 (a.k", [2]),
        (".*", []),
        ("café 好吃", [3]),
        ("birch pay", [2]),
    ],
)
def test_search(query, rows):
    assert np.flatnonzero(search_reviews(TABLE, query)).tolist() == rows


def test_search_keeps_to_the_rows_and_refuses_an_essay():
    assert np.flatnonzero(search_reviews(TABLE, "desk", np.array([1, 2]))).tolist() == [1]
    with pytest.raises(StarTrackError, match="at most"):
        search_reviews(TABLE, "a" * (LONGEST_QUERY + 1))


@given(st.text(st.characters(codec="utf-8", exclude_characters='"“”„'), min_size=1, max_size=30).filter(str.split))
def test_any_text_finds_and_marks_itself(text):
    table = table_of([text])
    assert search_reviews(table, text).all()
    assert len(search_places(table, text, np.array([0]))) >= len(text.split())
