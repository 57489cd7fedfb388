import json

import pandas as pd
import pytest

from startrack_core import StarRater, read_reviews
from startrack_core.analysis.measures import macro_mae
from tests.command_line import RATED, UNRATED


def test_training_reviews_are_left_out_and_counted(startrack):
    table = read_reviews(RATED).table.query("status == 'rated'")[["product", "rating", "title", "text"]]
    table = table.drop_duplicates("text").query("text.str.len() > 100")
    learned, unseen = table[:600], table[600:1000]
    learned.to_csv("learned.csv", index=False)
    pd.concat([learned[:50], unseen, table[1000:1007].assign(rating=None)]).to_csv("mixed.csv", index=False)
    startrack("train", "learned.csv", "--model", "m")

    figures = json.loads(startrack("evaluate", "mixed.csv", "--model", "m", "--json").out)
    assert figures["left_out"] == {"trained_on": 50, "unrated": 7, "without_text": 0}
    assert figures["reviews"] == 400
    assert figures["macro_mae"] == pytest.approx(macro_mae(unseen["rating"], StarRater.load("m").predict(unseen)))

    shown = startrack("evaluate", "mixed.csv", "--model", "m").out
    assert "50 that the model was trained on" in shown
    assert f"{figures['macro_mae']:.3f}" in shown


@pytest.mark.parametrize(("file", "message"), [(RATED, "trained on all"), (UNRATED, "Choose a rated file")])
def test_a_file_that_cannot_test_the_model(startrack, model, file, message):
    assert message in startrack.refusal("evaluate", file, "--model", model)
