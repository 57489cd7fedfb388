import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from startrack_core import StarRater
from tests.command_line import RATED, UNRATED

TEXTS = ["Lovely room, friendly staff.", "Filthy bathroom and rude staff."]


def test_it_gives_the_model_that_python_gives(startrack, model):
    outcome = startrack("train", RATED, UNRATED, "--model", "new.startrack")
    assert "unrated" in outcome.out
    assert "exactly right" in outcome.out
    assert [path.name for path in Path().iterdir()] == ["new.startrack"]
    np.testing.assert_array_equal(*(StarRater.load(path).predict_proba(TEXTS) for path in ("new.startrack", model)))


def test_the_settings_reach_the_model(startrack):
    Path("own.csv").write_text("word,pos,orientation,force,attitude\nlovely,adj,positive,high,charm\n")
    settings = "--method svorim --rule balanced --without inquirer --reduction 0.1 --appraisal-file own.csv"
    startrack("train", RATED, "--model", "m", *settings.split())
    rater = StarRater.load("m")
    assert (rater.method, rater.rule, rater.reduction) == ("svorim", "balanced", 0.1)
    assert rater.lexicons == ("sentiwordnet", "appraisal")
    assert "charm" in rater.settings_.appraisal


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--method best", "no method “best”"),
        ("--method pros-cons", "separate pros and cons"),
        ("--rule fair", "no rule “fair”"),
        ("--without vader", "no lexicon “vader”"),
        ("--reduction 2", "share"),
        ("--appraisal-file absent.tsv", "no appraisal file"),
    ],
)
def test_a_bad_setting_keeps_the_earlier_model(startrack, model, option, message):
    shutil.copy(model, "m")
    assert message in startrack.refusal("train", RATED, "--model", "m", *option.split())
    assert Path("m").read_bytes() == model.read_bytes()


@pytest.mark.parametrize(("ratings", "message"), [([5] * 60, "same rating"), ([1, 5] * 5, "at least 30")])
def test_too_little_to_learn_from(startrack, ratings, message):
    texts = [f"{TEXTS[number % 2]} Night {number}." for number in range(len(ratings))]
    pd.DataFrame({"rating": ratings, "text": texts}).to_csv("few.csv", index=False)
    assert message in startrack.refusal("train", "few.csv", "--model", "m")
    assert "at least 30" in startrack.refusal("train", UNRATED, "--model", "m")


def test_reviews_given_as_the_model_by_mistake_are_kept(startrack, model):
    shutil.copy(UNRATED, "a.csv")
    assert "not a model" in startrack.refusal("train", "--model", "a.csv", RATED)
    assert Path("a.csv").read_bytes() == UNRATED.read_bytes()
    shutil.copy(model, "model.zip")
    assert "Saved" in startrack("train", "--model", "model.zip", RATED).out
