import pandas as pd
import pytest

from startrack_core.language.inflection import inflections, with_inflections


@pytest.mark.parametrize(
    ("word", "part_of_speech", "expected"),
    [
        ("love", "verb", "loves loved loving"),
        ("worry", "verb", "worries worried worrying"),
        ("enjoy", "verb", "enjoys enjoyed enjoying"),
        ("rob", "verb", "robs robbed robbing"),
        ("agree", "verb", "agrees agreed agreeing"),
        ("lie", "verb", "lies lied lying"),
        ("crash", "noun", "crashes"),
        ("big", "adj", "bigger biggest"),
        ("beautiful", "adj", ""),
    ],
)
def test_regular_forms(word, part_of_speech, expected):
    assert inflections(word, part_of_speech) == expected.split()


def test_a_listed_form_keeps_its_own_entry():
    table = with_inflections(pd.DataFrame({"word": ["mean", "meaner"], "pos": "adj", "valence": [-1, -2]}))
    assert table.set_index("word")["valence"].to_dict() == {"mean": -1, "meaner": -2, "meanest": -1}
