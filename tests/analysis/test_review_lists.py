import numpy as np
import pandas as pd

from startrack_core.analysis import review_lists as lists
from startrack_core.reviews.schema import probability_columns
from tests.analysis.simulated import FIVE
from tests.analysis.written import table_of

NONE = np.nan
SURE, TORN, CLOSE = [0, 0, 0, 0, 1], [0.5, 0, 0, 0, 0.5], [0, 0, 0.1, 0.5, 0.4]


def scored(chances, **columns):
    chances = np.array(chances, dtype=float)
    return table_of(
        ["words"] * len(chances),
        predicted_stars=chances.argmax(axis=1) + 1.0,
        expected_stars=chances @ np.arange(1, 6),
        **dict(zip(probability_columns(5), chances.T, strict=True)),
        **columns,
    )


def test_the_doubtful_queue_holds_the_widest_doubts_and_empties():
    table = scored([CLOSE, TORN, TORN, *[SURE] * 8], rating=[NONE, NONE, 5, *[NONE] * 8])
    assert lists.doubtful_predictions(table, FIVE).tolist() == [1, 0]
    assert lists.doubtful_predictions(table.assign(correction=[4, 1, *[NONE] * 9]), FIVE).tolist() == []
    assert len(lists.doubtful_predictions(scored([TORN] * 2 + [CLOSE] * 8), FIVE)) == 2


def test_contradictions_go_by_the_model_or_else_by_tone():
    assert lists.contradicting_reviews(scored([SURE] * 4, rating=[3, 1, 4, NONE]), FIVE).tolist() == [1, 0]
    toned = table_of(["words"] * 4, rating=[1, 5, 3, 5], tone=[0.5, -0.9, -0.9, 0.9])
    assert lists.contradicting_reviews(toned, FIVE).tolist() == [1, 0]


def test_narrowing_uses_given_stars_before_predicted_ones():
    table = scored([SURE, SURE, CLOSE], rating=[1, NONE, NONE], correction=[NONE, NONE, 2], known_stars=[1, NONE, 2])
    assert lists.narrow_reviews(table, FIVE, levels=[4]).tolist() == [False, True, False]
    assert lists.narrow_reviews(table, FIVE, source="Rated by you").tolist() == [False, False, True]
    assert lists.count_corrections(table) == (1, 0)


def test_reviews_without_a_date_go_last_in_either_order():
    table = table_of(["a", "b", "c"], date=pd.to_datetime([None, "2024-01-01", "2025-01-01"]))
    assert [lists.sort_reviews(table, None, order).tolist() for order in ("Newest", "Oldest")] == [[2, 1, 0], [1, 2, 0]]
    assert lists.orders_for(table) == ["Newest", "Oldest", "As in the file"]


def test_an_export_leaves_out_empty_and_internal_columns():
    table = table_of(["a", "b"], review_id=["x", "y"], correction=[NONE, 2])
    assert lists.for_export(table, np.array([1])).to_dict("records") == [
        {"text": "b", "product": "Alder", "your_stars": 2}
    ]
