import numpy as np
import pandas as pd
import pytest

from startrack_core.analysis.readiness import PLENTY_RATED, readiness
from startrack_core.learning.rater import MIN_RATED
from startrack_core.reviews.scale import Scale

FIVE = Scale.between(1, 5)


def judged(stars, text="Fine"):
    return readiness(pd.DataFrame({"known_stars": stars, "title": "", "text": text, "pros": "", "cons": ""}), FIVE)


@pytest.mark.parametrize(
    ("stars", "advice"),
    [([np.nan] * 50, "has none"), ([1, 5, np.nan], "has 2"), ([4] * MIN_RATED, "the same rating (4)")],
)
def test_an_obstacle_names_its_cause(stars, advice):
    assert advice in judged(stars).obstacle


def test_stars_without_text_teach_nothing():
    ready = judged([1, 5] * MIN_RATED, text="")
    assert (ready.rated, ready.unrated) == (0, 0)
    assert ready.obstacle


def test_few_ratings_get_a_warning_and_plenty_none():
    few, plenty = judged(np.resize([1, 5], MIN_RATED)), judged([*np.resize([1, 5], PLENTY_RATED), np.nan])
    assert (few.obstacle, len(few.warnings)) == (None, 1)
    assert (plenty.obstacle, plenty.warnings, plenty.unrated) == (None, (), 1)
