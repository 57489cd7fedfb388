import errno
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from startrack_core import StarRater, read_reviews
from tests.command_line import RATED, UNRATED, cells

ADDED = ["status", "predicted_stars", "expected_stars", "confidence"]
PRAISE = "Lovely room and very friendly staff, we had an excellent stay here and will come back."
BLAME = "Filthy room and very rude staff, we had a terrible stay here and will never come back."


def rated(startrack, model, columns, *options):
    pd.DataFrame(columns).to_csv("in.csv", index=False)
    outcome = startrack("rate", "in.csv", "--model", model, "--out", "out.csv", *options)
    return cells("out.csv"), outcome


def test_all_rows_come_back_in_order_with_pythons_predictions(startrack, model):
    startrack("rate", UNRATED, "--model", model, "--out", "out.csv")
    written, original, reviews = cells("out.csv"), cells(UNRATED), read_reviews(UNRATED)
    assert list(written) == [*original, *ADDED]
    pd.testing.assert_frame_equal(written[list(original)], original)
    assert written["status"].tolist() == reviews.rows["status"].tolist()
    found = pd.read_csv("out.csv").query("status == 'unrated'")[ADDED[1:]]
    np.testing.assert_allclose(found, StarRater.load(model).rate(reviews.table)[ADDED[1:]], atol=1e-6)


def test_training_reviews_get_their_held_out_predictions(startrack, model):
    startrack("rate", RATED, "--model", model, "--out", "out.csv")
    found = pd.read_csv("out.csv").query("status == 'rated'")["expected_stars"]
    np.testing.assert_allclose(found, StarRater.load(model).held_out_["expected_stars"], atol=1e-4)


def test_the_batch_size_and_the_threads_change_nothing(startrack, model, monkeypatch):
    startrack("rate", RATED, UNRATED, "--model", model, "--out", "whole.csv")
    monkeypatch.setenv("STARTRACK_THREADS", "1")
    startrack("rate", RATED, UNRATED, "--model", model, "--out", "parts.csv", "--batch-size", 333)
    assert Path("parts.csv").read_bytes() == Path("whole.csv").read_bytes()


@pytest.mark.parametrize("name", ["out.csv", "out.parquet", "out.xlsx"])
def test_rows_that_do_not_count_stay_without_stars(startrack, model, name):
    columns = {"rating": [5, 5, 1, 44, None, 3], "text": [PRAISE, PRAISE, "", "Fine.", BLAME, "So-so."]}
    pd.DataFrame(columns).to_csv("in.csv", index=False)
    startrack("rate", "in.csv", "--model", model, "--out", name, "--batch-size", 1, "--scale", "1-5")
    readers = {".csv": pd.read_csv, ".parquet": pd.read_parquet, ".xlsx": partial(pd.read_excel, engine="calamine")}
    written = readers[Path(name).suffix](name)
    assert written["status"].tolist() == ["rated", "duplicate", "stars without text", "unreadable", "unrated", "rated"]
    assert written["predicted_stars"].notna().tolist() == [True, False, False, False, True, True]
    assert written["predicted_stars"][0] > written["predicted_stars"][4]


def test_the_users_columns_survive_a_clash_and_stay_text(startrack, model):
    columns = {"text": [PRAISE, BLAME], "Status": "approved", "confidence": ["007", "NA"], "formula": "=1+1"}
    written, _ = rated(startrack, model, columns)
    assert list(written) == ["text", "Status (original)", "confidence (original)", "formula", *ADDED]
    assert written["confidence (original)"].tolist() == ["007", "NA"]
    assert written["formula"][0] == "'=1+1"


def test_its_own_output_can_be_rated_again(startrack, model):
    first, _ = rated(startrack, model, {"text": [PRAISE, BLAME]})
    second, _ = rated(startrack, model, first)
    pd.testing.assert_frame_equal(second[ADDED], first[ADDED])


def test_files_of_different_layouts_share_one_table(startrack, model):
    pd.DataFrame({"review": [PRAISE], "brand": ["A"]}).to_csv("a.csv", index=False)
    pd.DataFrame({"comment": [BLAME], "city": ["B"]}).to_parquet("b.parquet")
    startrack("rate", "a.csv", "b.parquet", "--model", model, "--out", "out.csv", "--probabilities")
    written = pd.read_csv("out.csv")
    assert written[["brand", "city"]].fillna("").to_numpy().tolist() == [["A", ""], ["", "B"]]
    np.testing.assert_allclose(written.filter(like="probability_") @ np.arange(1, 6), written["expected_stars"], 1e-4)


def test_stars_come_on_the_files_own_scale(startrack, model):
    usual, _ = rated(startrack, model, {"text": [PRAISE, BLAME]})
    mapped, outcome = rated(startrack, model, {"text": [PRAISE, BLAME], "rating": ["10/10", "2/10"]}, "--scale", "0-10")
    assert "mapped onto the reviews' own scale, 0 to 10" in outcome.err
    usual, mapped = (table["expected_stars"].astype(float) for table in (usual, mapped))
    np.testing.assert_allclose(mapped, (usual - 1) * 2.5, atol=1e-5)


def test_named_levels_come_with_their_label(startrack, model):
    written, _ = rated(startrack, model, {"text": [PRAISE, BLAME], "rating": ["yay", "boo"]}, "--labels", "boo,meh,yay")
    assert written["predicted_label"].tolist() == ["yay", "boo"]


def test_it_says_when_the_reviews_are_unlike_those_it_learned_from(startrack, model):
    texts = [f"Firmware {number} bricked my router, packets drop constantly." for number in range(40)]
    assert "look unlike" in rated(startrack, model, {"text": texts})[1].err


@pytest.mark.parametrize("name", ["out.csv", "out.parquet", "out.xlsx"])
def test_a_failure_midway_keeps_the_earlier_output(startrack, model, monkeypatch, name):
    real, calls = StarRater.rate, iter(range(99))

    def failing(*arguments, **options):
        if next(calls) == 2:
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(*arguments, **options)

    monkeypatch.setattr(StarRater, "rate", failing)
    Path(name).write_text("earlier")
    message = startrack.refusal("rate", UNRATED, "--model", model, "--out", name, "--batch-size", 100)
    assert "space" in message or "full" in message
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [(name, "earlier")]
