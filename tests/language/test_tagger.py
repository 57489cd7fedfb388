import numpy as np
import pandas as pd
import pytest
from nltk.tag.perceptron import PerceptronTagger

from startrack_core.language.sentences import tag_words, tagged_sentences
from startrack_core.language.tagger import TAGS, read_weights
from startrack_core.layout import SAMPLE_FOLDER


@pytest.fixture(scope="module")
def nltk_tags():
    """NLTK's own code on the bundled weights, so that nothing is downloaded."""
    names, weights, dictionary = read_weights()
    tagger = PerceptronTagger(load=False)
    tagger.tagdict, tagger.model.classes = dictionary, set(TAGS)
    for row, column in zip(*np.nonzero(weights), strict=True):
        tagger.model.weights.setdefault(names[row], {})[TAGS[column]] = int(weights[row, column]) / 1000
    return lambda words: [tag for _, tag in tagger.tag(words)]


def agreement(texts, nltk_tags):
    same = [
        tag == theirs
        for text in tagged_sentences(texts)
        for sentence in text
        for (_, tag, *_), theirs in zip(sentence, nltk_tags([word for word, *_ in sentence]), strict=True)
    ]
    assert len(same) > 20_000
    return np.mean(same)


def test_it_agrees_with_nltk_on_the_sample(nltk_tags):
    sample = pd.read_csv(SAMPLE_FOLDER / "hotels-unrated.csv", nrows=800)
    assert agreement(sample["Review"].dropna().tolist(), nltk_tags) >= 0.999


def test_it_agrees_with_nltk_on_real_reviews(nltk_tags, data_folder):
    files = (data_folder / f"{name}-train.csv.gz" for name in ("hotels", "cameras", "clothing"))
    texts = [text for file in files for text in pd.read_csv(file, nrows=120)["text"].dropna()]
    assert agreement(texts, nltk_tags) >= 0.9999


@pytest.mark.parametrize(
    "sentence",
    [
        "The parking area was big",  # rests on the one weight that does not fit into 16 bits
        "In 2014 we paid 1,200 for a so-called 4-star suite",
        "Schönes Zimmer 😀 !!!",
        "Wow",
    ],
)
def test_rare_paths_agree_with_nltk(sentence, nltk_tags):
    assert tag_words([sentence.split()]) == [nltk_tags(sentence.split())]


def test_no_sentences_and_empty_ones():
    assert tag_words([]) == []
    assert tag_words([[], ["the", "room"], []]) == [[], ["DT", "NN"], []]
