from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from startrack_core import StarRater, rank_products, read_reviews
from startrack_core.learning import bert
from tests.command_line import RATED, UNRATED

COLUMNS = ["rank", "product", "reviews", "rated", "mean_stars", "score", "low", "high"]


def assert_written(expected):
    written = pd.read_csv("out.csv")
    pd.testing.assert_frame_equal(written, expected[list(written)], check_dtype=False, atol=1e-6)
    return written


def test_it_ranks_as_python_does_whatever_the_batches(startrack, model):
    startrack("rank", RATED, UNRATED, "--model", model, "--out", "out.csv", "--batch-size", 400)
    assert list(assert_written(rank_products(read_reviews([RATED, UNRATED]), StarRater.load(model)))) == COLUMNS


def test_by_another_column_with_details(startrack, model):
    startrack("rank", UNRATED, "--model", model, "--out", "out.csv", "--by", "BRAND", "--details", "--min-reviews", 200)
    expected = rank_products(read_reviews(UNRATED), StarRater.load(model), by="Brand", min_reviews=200)
    assert {"Brand", "too_close_to_call", "share_5"} <= set(assert_written(expected))


def test_without_a_model_it_uses_the_customers_stars_and_says_so(startrack):
    outcome = startrack("rank", RATED, UNRATED, "--out", "out.csv")
    assert "unrated reviews" in outcome.err
    assert_written(rank_products(read_reviews([RATED, UNRATED])))


@pytest.mark.parametrize(("file", "options"), [(UNRATED, []), (RATED, ["--tone"])])
def test_tone_is_labelled_as_tone(startrack, file, options):
    assert "Tone is not stars" in startrack("rank", file, "--out", "out.csv", *options).err
    assert "mean_tone" in assert_written(rank_products(read_reviews(file), tone=True))


def test_deep_needs_no_rated_reviews(startrack, monkeypatch):
    pytest.importorskip("transformers")
    reading = {"Génial": [0.01, 0.01, 0.03, 0.15, 0.8], "Affreux": [0.8, 0.15, 0.03, 0.01, 0.01]}
    monkeypatch.setattr(bert, "log_probabilities", lambda texts, *_: np.log([reading[text] for text in texts]))
    monkeypatch.setattr("startrack_core.learning.deep.deep_estimate", lambda _: (670e6, 600))
    pd.DataFrame({"product": ["A", "B"] * 5, "text": ["Affreux", "Génial"] * 5}).to_csv("in.csv", index=False)
    notes = startrack("rank", "in.csv", "--deep", "--out", "out.csv").err
    written = pd.read_csv("out.csv")
    assert written["product"].tolist() == ["B", "A"]
    assert written["mean_stars"][0] > 4 > 2 > written["mean_stars"][1]
    assert all(words in notes for words in ("670 MB", "about 10 min"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--by colour", "Choose among: “product”"),
        ("--min-reviews 9999", "Lower --min-reviews"),
        ("--deep --tone", "only one of"),
        ("--scheduler 127.0.0.1:1", "Give --model"),
    ],
)
def test_refusals(startrack, options, message):
    assert message in startrack.refusal("rank", UNRATED, "--out", "out.csv", *options.split())
    assert not Path("out.csv").exists()
