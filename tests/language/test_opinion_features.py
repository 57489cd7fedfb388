import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from startrack_core.language.opinion_features import TOTALS, read_opinions
from startrack_core.language.texts import as_texts
from startrack_core.language.tokens import tokenize


def read(**fields):
    return read_opinions(tokenize(as_texts(pd.DataFrame(fields)).passages()))


def test_words_and_phrases_are_counted_by_field_and_polarity():
    found = read(
        text=["The screen is great."],
        pros=["The price is great, and the colours are beautiful!"],
        cons=["The stand is flimsy."],
    )
    assert dict(zip(TOTALS, found.totals[0], strict=True)) == {
        "words in the pros": 9,
        "positive phrases in the pros": 2,
        "negative phrases in the pros": 0,
        "words in the cons": 4,
        "positive phrases in the cons": 0,
        "negative phrases in the cons": 1,
    }


def test_a_phrase_is_one_feature_in_any_letter_case_but_another_in_another_field():
    found = read(pros=["The price is great.", "Great price.", ""], cons=["", "", "The price is great."])
    first, second, third = found.phrases.keys
    assert first == second != third


sentences = st.sampled_from(["The price is great. ", "Terrible support!", "ça 😀 ", "\n"]) | st.text(max_size=8)
fields = st.lists(sentences, max_size=3).map("".join)


@given(st.lists(st.tuples(fields, fields), min_size=1, max_size=4))
def test_a_review_is_read_the_same_alone_and_in_a_batch(reviews):
    together = read(pros=[pros for pros, _ in reviews], cons=[cons for _, cons in reviews])
    for row, (pros, cons) in enumerate(reviews):
        alone, own = read(pros=[pros], cons=[cons]), slice(*together.phrases.bounds[row : row + 2])
        assert alone.totals[0].tolist() == together.totals[row].tolist()
        assert alone.phrases.keys.tolist() == together.phrases.keys[own].tolist()
        assert alone.places.tolist() == together.places[own].tolist()
