import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from startrack_core.language import texts
from startrack_core.language.features import FAMILIES
from startrack_core.language.places import feature_names, locate
from tests.language.wording import any_text, names

any_reviews = st.lists(st.tuples(any_text, any_text), min_size=1, max_size=5).map(
    lambda rows: pd.DataFrame(rows, columns=["text", "cons"])
)


def test_words_ignore_case_and_spell_out_contractions():
    assert names("Can’t STAY", "words") == ["can", "not", "stay"]


def test_n_grams_hold_punctuation():
    assert sorted(names("so good!", "n-grams")) == ["good !", "so good", "so good !"]


@pytest.mark.parametrize(
    ("text", "negated"),
    [
        ("not one two three four five six", "one two three four five"),
        ("wasn't big, quiet", "big"),
        ("no view but quiet", "view"),
        ("no view\nquiet", "view"),
    ],
)
def test_the_reach_of_a_negation(text, negated):
    assert names(text, "negation") == [f"not … {word}" for word in negated.split()]


def test_position_marks_the_first_eight_and_last_twelve_tokens():
    found = names(" ".join(f"w{number}" for number in range(30)), "position")
    assert found == [f"w{n} (at the start)" for n in range(8)] + [f"w{n} (at the end)" for n in range(18, 30)]


def test_pros_and_cons_share_a_feature_and_each_have_their_own():
    found = feature_names(pd.DataFrame({"pros": ["nothing"], "cons": ["nothing"]}), ["words", "fields"])
    pros, cons = (set(found.loc[found["field"] == field, "key"]) for field in ("pros", "cons"))
    assert (len(pros), len(cons), len(pros & cons)) == (2, 2, 1)


def test_an_lm_feature_leads_back_to_its_wordings():
    reviews, name = ["A very nice room.", "Bad food.", "The room was really good"], "[Increase] [Positive] room"
    key = feature_names(reviews[:1], ["lm"]).set_index("name")["key"][name]
    found = locate(reviews, key, name)
    assert found["wording"].tolist() == ["very nice room", "really good room"]
    assert [reviews[row.review][row.start : row.end] for row in found.itertuples()] == [
        "very nice room",
        "room was really good",
    ]


@given(any_reviews)
def test_every_occurrence_has_a_place_in_its_field(reviews):
    for row in feature_names(reviews, FAMILIES).itertuples():
        text = reviews[row.field][row.review]
        assert 0 <= row.start < row.end <= len(text)
        assert text[row.start : row.end] == text[row.start : row.end].strip()


@given(any_reviews)
def test_features_do_not_depend_on_the_batch_size(reviews):
    whole = feature_names(reviews, FAMILIES)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(texts, "BATCH_BYTES", 1)
        pd.testing.assert_frame_equal(feature_names(reviews, FAMILIES), whole)
