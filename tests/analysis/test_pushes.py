import pandas as pd
import pytest

from startrack_core.analysis.pushes import WHOLE_TEXT, strongest_pushes, word_pushes
from startrack_core.learning.rater import StarRater
from tests.analysis.written import planted, table_of


def test_the_words_the_totals_and_the_intercept_add_up_to_the_margin():
    table, _ = planted()
    rater = StarRater().fit(table, table["rating"])
    typed = table_of(["😀 The staff weren't rude; a very nice room!"], title="Poor breakfast")
    for review in (table.iloc[[0]], table.iloc[[4]], typed):
        explanation = rater.explain(review)
        parts = explanation.contributions
        words = word_pushes(review.iloc[0], parts)["push"].sum()
        totals = parts.loc[parts["start"] < 0, "contribution"].sum()
        assert words + totals + explanation.intercept == pytest.approx(explanation.margin, abs=1e-4)


def test_overlapping_features_become_runs_of_the_reviews_own_words():
    review = {"text": "Would NOT recommend, but the view is great. Great!"}
    rows = [(6, 9, -0.2), (6, 19, -0.8), (25, 33, 0.01), (37, 42, 0.3), (44, 49, 0.2), (-1, -1, -0.1)]
    contributions = pd.DataFrame(rows, columns=["start", "end", "contribution"]).assign(field="text", name="anything")
    found = strongest_pushes(review, contributions)
    assert found["words"].tolist() == ["great", "NOT recommend", WHOLE_TEXT]
    assert found["push"].tolist() == pytest.approx([0.5, -1, -0.1])


def test_a_negation_stays_with_what_it_negates():
    contributions = pd.DataFrame({"field": "text", "start": [5, 16], "end": [10, 20], "contribution": [-0.5, 0.2]})
    found = strongest_pushes({"text": "Zoom isn’t very good."}, contributions)
    assert found["words"].tolist() == ["isn’t very good"] and found["push"].tolist() == pytest.approx([-0.3])


def test_a_model_that_names_no_words_still_has_its_push():
    contributions = pd.DataFrame({"field": [""], "start": -1, "end": -1, "contribution": 2.0})
    assert strongest_pushes({"text": "Gut."}, contributions).to_numpy().tolist() == [[WHOLE_TEXT, 2]]
