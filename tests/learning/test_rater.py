import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone

from startrack_core import Scale, StarRater, StarTrackError
from startrack_core.language import texts as texts_module
from startrack_core.learning import lessons
from tests.learning.made_up import made_up

LINEAR_METHODS = ["standard", "svorim", "svr", "multiclass"]
TRAIN, TEST = made_up(), made_up(300, seed=1)


@pytest.fixture(scope="module", params=LINEAR_METHODS)
def rater(request):
    return StarRater(request.param).fit(TRAIN, TRAIN["rating"])


@pytest.fixture(scope="module")
def standard():
    return StarRater().fit(TRAIN, TRAIN["rating"])


def test_it_learns_and_its_columns_agree(rater):
    stars, probabilities, table = rater.predict(TEST), rater.predict_proba(TEST), rater.rate(TEST)
    assert np.abs(stars - TEST["rating"]).mean() < 0.35
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    np.testing.assert_allclose(rater.expected_stars(TEST), probabilities @ rater.classes_)
    np.testing.assert_array_equal(table["confidence"], probabilities[np.arange(len(stars)), stars.astype(int) - 1])
    assert not table["trained_on"].any()


def test_training_reviews_and_their_copies_are_rated_out_of_fold(rater):
    table = rater.rate(TRAIN)
    pd.testing.assert_frame_equal(table, rater.held_out_[table.columns])
    assert rater.rate(TRAIN["text"].str.upper())["trained_on"].all()


@pytest.mark.parametrize("method", LINEAR_METHODS)
def test_random_ratings_cannot_be_learned_even_from_copies(method):
    shuffled = TRAIN.assign(rating=np.random.default_rng(0).integers(1, 6, len(TRAIN)))
    thrice = pd.concat([shuffled] * 3)
    expected = StarRater(method).fit(thrice, thrice["rating"]).expected_stars(shuffled)
    assert np.corrcoef(expected, shuffled["rating"])[0, 1] < 0.15


@pytest.mark.parametrize(
    "review", [TRAIN[:1], TEST[:1], pd.DataFrame({"title": ["Superb!"], "cons": ["poor poor bed"]})]
)
def test_contributions_add_up_to_the_mean_threshold_margin_of_the_prediction(rater, review):
    explanation = rater.explain(review)
    margin = np.diff(np.log(rater.predict_proba(review)[0])).mean()
    assert explanation.contributions["contribution"].sum() + explanation.intercept == pytest.approx(margin, abs=1e-4)
    assert explanation.margin == pytest.approx(margin)


def test_contributions_point_at_their_words(standard):
    text = "The bed was superb. The pool was terrible."
    rows = standard.explain(text).contributions.query("start >= 0")
    by_words = rows.groupby([text[start:end] for start, end in zip(rows["start"], rows["end"], strict=True)])
    assert by_words["contribution"].sum()["superb"] > 0 > by_words["contribution"].sum()["terrible"]


def test_neither_batch_size_nor_thread_count_changes_the_model(rater, monkeypatch, tmp_path):
    monkeypatch.setattr(texts_module, "BATCH_BYTES", 3000)
    monkeypatch.setenv("STARTRACK_THREADS", "1")
    clone(rater).fit(TRAIN, TRAIN["rating"]).save(tmp_path / "again")
    rater.save(tmp_path / "first")
    assert (tmp_path / "again").read_bytes() == (tmp_path / "first").read_bytes()


@given(st.lists(st.text(), max_size=5))
def test_any_text_gets_a_rating_that_its_neighbours_do_not_change(standard, reviews):
    table = standard.rate(reviews)
    assert len(table) == len(reviews)
    assert table["predicted_stars"].dropna().isin(standard.classes_).all()
    assert not table["predicted_stars"][[any(map(str.isalnum, text)) for text in reviews]].isna().any()
    pd.testing.assert_frame_equal(standard.rate([*reviews, "A good bed."])[:-1], table, check_exact=True)


@given(st.lists(st.tuples(st.text(max_size=20), st.sampled_from([1, 2, 5, None])), max_size=12), st.integers(1, 8))
def test_any_training_set_gives_a_model_or_a_clear_refusal(rows, repeats):
    reviews = [f"{text} {number}" * bool(text) for number, (text, _) in enumerate(rows * repeats)]
    try:
        fitted = StarRater().fit(reviews, [stars for _, stars in rows * repeats])
    except StarTrackError as refusal:
        assert any(advice in str(refusal) for advice in ("Add ", "Check "))
    else:
        assert np.isfinite(fitted.expected_stars(["good"])).all()


def test_reviews_without_text_get_no_stars(standard):
    assert np.isnan(standard.predict(["", None, "  "])).all()


@pytest.mark.parametrize("method", LINEAR_METHODS)
@pytest.mark.parametrize(
    ("ratings", "scale"),
    [
        ([1, 3, 5, 8, 10], None),
        ([0.5, 1.5, 3, 4.5, 5], None),
        ([2, 2, 4, 4, 4], Scale.between(1, 5)),
        ([0, 0, 0, 1, 1], None),
    ],
)
def test_any_scale_works_also_with_levels_that_have_no_example(method, ratings, scale):
    on_scale = dict(enumerate(ratings, start=1))
    fitted = StarRater(method, scale=scale).fit(TRAIN, TRAIN["rating"].map(on_scale))
    assert np.abs(fitted.predict(TEST) - TEST["rating"].map(on_scale)).mean() < 0.12 * np.ptp(ratings)
    assert fitted.predict_proba(TEST)[:, ~np.isin(fitted.classes_, ratings)].sum(axis=1).mean() < 0.03


def test_named_levels_count_from_one():
    names = ["Awful", "Poor", "Fair", "Good", "Great"]
    labels = pd.Categorical.from_codes(TRAIN["rating"].astype(int) - 1, names, ordered=True)
    fitted = StarRater().fit(TRAIN, labels)
    assert fitted.scale_.labels == tuple(names)
    assert np.abs(fitted.predict(TEST) - TEST["rating"]).mean() < 0.35


def test_another_scale_is_reached_linearly(standard):
    table, wide = standard.rate(TEST), standard.rate(TEST, scale=Scale.between(1, 10))
    np.testing.assert_allclose(wide["expected_stars"], 1 + (table["expected_stars"] - 1) * 9 / 4)
    np.testing.assert_allclose(wide.filter(like="probability_") @ np.arange(1, 11), wide["expected_stars"])


def test_the_same_word_can_mean_opposite_things_in_pros_and_cons():
    stars, other = np.tile([1, 5], 40), [f"the room on floor {number}" for number in range(80)]
    reviews = pd.DataFrame(
        {"pros": np.where(stars == 1, "nothing", other), "cons": np.where(stars == 5, "nothing", other)}
    )
    fitted = StarRater(families=("words", "fields")).fit(reviews, stars)
    assert fitted.predict(pd.DataFrame({"pros": ["nothing", "a room"], "cons": ["a room", "nothing"]})).tolist() == [
        1,
        5,
    ]


def test_a_model_rates_fields_that_it_never_saw():
    fitted = StarRater().fit(TRAIN.rename(columns={"text": "title"}), TRAIN["rating"])
    assert np.abs(fitted.predict(TEST) - TEST["rating"]).mean() < 0.5


def test_stock_phrases_are_learned():
    fitted = StarRater().fit(["Zorp blat", "Quib blat"] * 20, [5, 1] * 20)
    assert fitted.predict(["Zorp blat", "Quib blat", "zorp"]).tolist() == [5, 1, 5]


def test_a_lexicon_that_is_switched_off_has_no_features():
    shares = (
        StarRater(lexicons=["inquirer"]).fit(TRAIN, TRAIN["rating"]).penetration().groupby("lexicon")["share"].max()
    )
    assert shares["inquirer"] > 0 == shares["appraisal"] == shares["sentiwordnet"]


def test_too_many_reviews_are_sampled_in_proportion(monkeypatch):
    monkeypatch.setattr(lessons, "MOST_RATED", 100)
    fitted = StarRater().fit(TRAIN, TRAIN["rating"])
    assert "sample of 100 of the 400" in fitted.notes_[0]
    assert (fitted.held_out_["rating"].value_counts() - TRAIN["rating"].value_counts() / 4).abs().max() <= 1


@pytest.mark.parametrize(
    ("settings", "reviews", "stars", "message"),
    [
        ({}, [], [], "any text"),
        ({}, [""] * 50, [1, 2] * 25, "any text"),
        ({}, TRAIN[:10], TRAIN["rating"][:10], "at least 30"),
        ({}, TRAIN, [4] * 400, "same rating"),
        ({}, TRAIN, [4] * 3, "400 reviews but 3 ratings"),
        ({}, TRAIN, ["good", "bad"] * 200, "not a number"),
        ({}, TRAIN["text"][:2].tolist() * 20, [1, 2] * 20, "copies of only 2"),
        ({}, TRAIN[["rating"]], TRAIN["rating"], "no text"),
        ({"scale": Scale.between(1, 4)}, TRAIN, TRAIN["rating"], "outside the scale"),
        ({"method": "magic"}, TRAIN, TRAIN["rating"], "no method"),
        ({"method": "pros-cons"}, TRAIN, TRAIN["rating"], "no pros or cons"),
        ({"rule": "best"}, TRAIN, TRAIN["rating"], "no rule"),
        ({"reduction": 2}, TRAIN, TRAIN["rating"], "share"),
    ],
)
def test_bad_input_is_refused_with_the_cause(settings, reviews, stars, message):
    with pytest.raises(StarTrackError, match=message):
        StarRater(**settings).fit(reviews, stars)
