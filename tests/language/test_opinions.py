from dataclasses import replace
from itertools import product

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.opinion_spans import load_spans, span_scores
from startrack_core.language.opinions import CRF_FILE, LABELS, POLARITIES, shipped_crf, token_features
from startrack_core.language.tokens import tokenize


def tokens_of(texts):
    return tokenize(pa.array(texts, pa.large_string()))


def phrases_in(texts, crf=None):
    tokens = tokens_of(texts)
    found = [[] for _ in texts]
    for row in (crf or shipped_crf()).phrases(tokens).itertuples():
        words = texts[row.passage][tokens.places[row.first, 0] : tokens.places[row.stop - 1, 1]]
        found[row.passage].append((words, POLARITIES[row.polarity]))
    return found


def test_finds_phrases_with_their_polarity():
    assert phrases_in(["The screen is very bright. The stand is flimsy.", "", "I ordered it on Monday."]) == [
        [("very bright", "positive"), ("flimsy", "negative")],
        [],
        [],
    ]


def test_a_phrase_is_reported_by_its_probability_over_all_taggings():
    crf, text = shipped_crf(), "not very good value"
    rows = [crf.features.find(keys) for keys in token_features(tokens_of([text]), crf.kinds)]
    scores = sum(np.where(found[:, None] < 0, 0, crf.weights[found]) for found in rows)
    probabilities, total = {}, 0.0
    for tagging in product(range(len(LABELS)), repeat=4):
        weight = np.exp(scores[range(4), tagging].sum() + crf.transitions[tagging[:-1], tagging[1:]].sum())
        total += weight
        for first in (at for at in range(4) if LABELS[tagging[at]][0] == "B"):
            stop = next((at for at in range(first + 1, 4) if tagging[at] != tagging[first] + 1), 4)
            phrase = " ".join(text.split()[first:stop])
            probabilities[phrase] = probabilities.get(phrase, 0) + weight
    likeliest = max(probabilities, key=probabilities.get)
    probability = probabilities[likeliest] / total

    assert phrases_in([text], replace(crf, least_probability=probability - 1e-4)) == [[(likeliest, "negative")]]
    assert phrases_in([text], replace(crf, least_probability=probability + 1e-4)) == [[]]


WORDS = st.sampled_from(["great", "not", "very", "bad", "screen", "is", "too", "small", ".", "\n", "😀", "didn't"])


@given(st.lists(st.one_of(st.text(), st.lists(WORDS).map(" ".join)), max_size=5))
def test_phrases_never_overlap_or_depend_on_the_batch(texts):
    found = shipped_crf().phrases(tokens_of(texts))
    assert (found["first"] < found["stop"]).all()
    assert (found["first"].to_numpy()[1:] >= found["stop"].to_numpy()[:-1]).all()
    assert phrases_in(texts) == [phrases_in([text])[0] for text in texts]


def test_the_shipped_model_is_small():
    assert CRF_FILE.stat().st_size < 2_000_000


def test_exact_span_f1_on_the_annotated_test_file(data_folder):
    scores = span_scores(shipped_crf(), *load_spans(data_folder, "test"))
    assert scores["F1"] >= 0.50
    assert scores["polarity right"] == pytest.approx(1, abs=0.1)
