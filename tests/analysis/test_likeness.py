from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from startrack_core.analysis.likeness import unfamiliar_warning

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
