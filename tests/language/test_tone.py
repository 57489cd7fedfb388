import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from startrack_core.language import texts
from startrack_core.language.tone import lexicon_tone
from tests.language.wording import any_text


def test_modifiers_and_negations_order_the_tone():
    rising = ["very dirty", "dirty", "slightly dirty", "upstairs", "good", "very good"]
    assert (np.diff(lexicon_tone([f"The room was {words}." for words in rising])) > 0).all()
    negated_praise, negated_blame = lexicon_tone(["The room wasn’t good.", "The room wasn’t bad."])
    assert negated_praise < 0 < negated_blame


def test_no_text_has_no_tone():
    assert np.isnan(lexicon_tone(["", " \n", None])).all()
    assert len(lexicon_tone([])) == 0


@given(st.lists(any_text, max_size=8), st.integers(1, 200), st.integers(1, 4))
def test_tone_is_bounded_whatever_the_batches_and_threads(reviews, batch_bytes, threads):
    whole = lexicon_tone(reviews)
    assert not (np.abs(whole) > 1).any()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(texts, "BATCH_BYTES", batch_bytes)
        patch.setenv("STARTRACK_THREADS", str(threads))
        np.testing.assert_array_equal(lexicon_tone(reviews), whole)
