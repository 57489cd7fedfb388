from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from benchmarks.common import load
from startrack_core.analysis.likeness import unfamiliar_warning
from startrack_core.learning.rater import StarRater

FAMILIARITY = np.linspace(0.7, 1, 50)
RATER = SimpleNamespace(held_out_=pd.DataFrame({"familiarity": FAMILIARITY}), fields_=("text",))


def reviews(**unrated):
    alike = pd.DataFrame({"text": "A fine stay.", "cons": "", "expected_stars": 4.0, "familiarity": FAMILIARITY})
    return pd.concat([alike.assign(rating=4.0), alike.assign(rating=np.nan, **unrated)], ignore_index=True)


def test_reviews_like_the_training_ones_raise_no_warning():
    assert unfamiliar_warning(reviews(), RATER) is None


@pytest.mark.parametrize(
    ("difference", "sign"),
    [
        ({"familiarity": 0.3}, "100% of them use unusually many words"),
        ({"text": "A fine stay. " * 9}, "much longer"),
        ({"cons": "Noise"}, "cons"),
    ],
)
def test_each_difference_is_named_but_only_for_the_reviews_shown(difference, sign):
    table = reviews(**difference)
    assert sign in unfamiliar_warning(table, RATER)
    assert unfamiliar_warning(table, RATER, rows=np.arange(55)) is None


def test_a_small_model_warns_of_another_domain_and_not_of_its_own(data_folder):
    own, other = (load(data_folder, f"{name}-train").sample(400, random_state=0) for name in ("cameras", "airlines"))
    rater = StarRater().fit(own[:60], own["rating"][:60])

    def warning(unrated):
        table = pd.concat([own[:60], unrated.assign(rating=np.nan)], ignore_index=True)
        return unfamiliar_warning(table.join(rater.rate(table)), rater)

    assert warning(own[60:]) is None
    assert "words that it doesn't know" in warning(other)
