import numpy as np
import pandas as pd
import pytest
from scipy.special import log_softmax

from startrack_core.analysis.measures import macro_mae
from startrack_core.language.texts import as_texts
from startrack_core.learning import bert, deep, methods
from startrack_core.learning.rater import StarRater
from startrack_core.reviews.scale import Scale

WORDS = ["awful", "poor", "average", "good", "superb"]


def made_up_reviews(count, seed=0):
    """Two noisy clues to the stars: a word, and a last number that only the stand-in for BERT understands."""
    random = np.random.default_rng(seed)
    levels = np.arange(count) % 5
    words = np.clip(np.round(levels + random.normal(0, 0.9, count)), 0, 4).astype(int)
    clues = levels + random.normal(0, 0.9, count)
    texts = [f"The room was {WORDS[word]} {clue:.6f}" for word, clue in zip(words, clues, strict=True)]
    return texts, levels + 1


@pytest.fixture
def read_by_bert(monkeypatch):
    seen = []

    def stand_in(texts, progress):
        seen.extend(texts)
        clues = np.array([float(text.split()[-1]) if text else 2 for text in texts])
        return log_softmax(-(np.subtract.outer(clues, np.arange(5)) ** 2) / 1.6, axis=1)

    monkeypatch.setattr(bert, "log_probabilities", stand_in)
    monkeypatch.setattr(methods, "find_spec", lambda package: True)
    return seen


@pytest.fixture
def rater(read_by_bert):
    return StarRater("deep", rule="balanced").fit(*made_up_reviews(1500))


def test_it_beats_both_of_its_parts(rater):
    texts, stars = made_up_reviews(2000, seed=1)
    parts = StarRater(rule="balanced").fit(*made_up_reviews(1500)), StarRater("deep").fit(texts)
    assert all(macro_mae(stars, rater.predict(texts)) < 0.9 * macro_mae(stars, part.predict(texts)) for part in parts)


def test_training_reads_a_bounded_sample_and_rates_it_out_of_fold(rater, read_by_bert):
    assert len(read_by_bert) == len(rater.held_out_) == deep.CALIBRATION_REVIEWS < rater.n_reviews_
    again = rater.rate(list(read_by_bert))
    assert again["trained_on"].all()
    np.testing.assert_allclose(again["expected_stars"], rater.held_out_["expected_stars"], atol=1e-5)


def test_the_sample_ignores_the_order_of_the_rows_and_no_stock_phrase_fills_it():
    texts = np.array(made_up_reviews(2000)[0] + ["Great"] * 2000)
    forward, backward = (sorted(each[deep.calibration_sample(as_texts(each))]) for each in (texts, texts[::-1]))
    assert forward == backward
    assert forward.count("Great") == pytest.approx(deep.CALIBRATION_REVIEWS / 2, rel=0.1)


def test_bert_decides_alone_where_the_words_are_unknown(rater):
    foreign = [f"Das Zimmer ist wirklich ganz und gar so wie erwartet awful {clue}" for clue in ("-1", "5")]
    assert rater.predict(foreign).tolist() == [1, 5]
    assert rater.explain(foreign[1]).contributions["name"].tolist() == [deep.BERT_CONTRIBUTION]


@pytest.mark.parametrize("levels", [2, 3, 10])
def test_it_works_on_any_scale(read_by_bert, levels):
    texts, stars = made_up_reviews(100)
    scale = Scale.between(1, levels)
    ratings = np.array(scale.levels)[scale.nearest(Scale.between(1, 5).convert(stars, to=scale))]
    rater = StarRater("deep", scale=scale).fit(texts, ratings)
    assert rater.predict(["The room was awful -2", "The room was superb 6"]).tolist() == [1, levels]


@pytest.mark.parametrize("rated", [0, 10, 200])
def test_with_any_number_of_ratings_it_explains_and_saves(read_by_bert, rated, tmp_path):
    texts, stars = made_up_reviews(201)
    rater = StarRater("deep").fit(texts, np.where(np.arange(201) < rated, stars, np.nan))
    for text in (texts[0], texts[-1], "The Zimmer was good 3"):
        explanation = rater.explain(text)
        total = explanation.contributions["contribution"].sum() + explanation.intercept
        assert total == pytest.approx(explanation.margin, abs=1e-4)
    rater.save(tmp_path / "model")
    loaded = StarRater.load(tmp_path / "model")
    pd.testing.assert_frame_equal(loaded.rate([*texts, ""]), rater.rate([*texts, ""]))
    pd.testing.assert_frame_equal(loaded.penetration(), rater.penetration())
    assert loaded.rate([]).empty
    assert any("unchecked" in note for note in loaded.notes_) == (rated < 200)


def test_the_real_model_rates_six_languages_with_and_without_english_training(require, tmp_path, monkeypatch):
    require(not methods.unavailable_reason("deep"), "the deep extra is not installed")
    monkeypatch.setenv("STARTRACK_CACHE", str(tmp_path))
    angry = ["Schrecklich, nie wieder.", "Une horreur, à fuir.", "Pésimo, no lo recomiendo."]
    happy = ["Bellissimo, lo consiglio a tutti!", "Geweldig, echt een aanrader!", "Superb, I love it!"]
    stars = 1 + np.arange(40) % 5
    english = [f"Room {number} was {WORDS[star - 1]}." for number, star in enumerate(stars)]
    assert deep.deep_estimate(angry)[1] > 0
    for rater in (StarRater("deep").fit(english), StarRater("deep").fit(english, stars)):
        expected = rater.expected_stars(angry + happy)
        assert expected[:3].max() < 2
        assert expected[3:].min() > 4
    assert deep.deep_estimate(angry) == (0, 0)
