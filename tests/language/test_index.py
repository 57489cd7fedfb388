import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from startrack_core.language import texts
from startrack_core.language.index import PhraseIndex, index_reviews
from tests.language.wording import any_text

REVIEWS = ["One of the best. Very nice room.", "", "The room was very nice, one of the few.", "Rude staff."]


def assert_same(one, other):
    np.testing.assert_array_equal(one.matrix.toarray(), other.matrix.toarray())
    np.testing.assert_array_equal(one.tone, other.tone)
    pd.testing.assert_frame_equal(one.features, other.features)
    pd.testing.assert_frame_equal(
        *(
            index.mentions.astype(dict.fromkeys(("opinion", "modifier", "noun", "field"), "str"))
            for index in (one, other)
        )
    )


def test_it_holds_readable_features_of_two_reviews_or_more():
    index = index_reviews(REVIEWS)
    columns = {name: column for column, name in enumerate(index.features["name"])}
    assert index.matrix[:, [columns["[Increase] [Positive] room"]]].toarray().ravel().tolist() == [1, 0, 1, 0]
    assert "very nice room" in columns
    assert not {"of the", "the", ".", "rude staff"} & set(columns)
    assert index.mentions[["review", "noun"]].to_numpy().tolist() == [[0, "room"], [2, "room"], [3, "staff"]]


@pytest.mark.parametrize("reviews", [REVIEWS, [""], []])
def test_it_survives_saving(reviews, tmp_path):
    index = index_reviews(reviews)
    index.save(tmp_path / "index.npz")
    assert_same(PhraseIndex.load(tmp_path / "index.npz"), index)


@settings(max_examples=20)
@given(st.lists(any_text, max_size=6), st.integers(1, 200), st.integers(1, 4))
def test_it_is_the_same_whatever_the_batches_and_threads(reviews, batch_bytes, threads):
    whole = index_reviews(REVIEWS + reviews)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(texts, "BATCH_BYTES", batch_bytes)
        patch.setenv("STARTRACK_THREADS", str(threads))
        assert_same(index_reviews(REVIEWS + reviews), whole)
