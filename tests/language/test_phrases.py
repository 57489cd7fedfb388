import pytest
from hypothesis import given

from startrack_core.language.phrases import LONGEST_PHRASE
from startrack_core.language.places import opinion_phrases
from tests.language.wording import any_text, names


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("hotel was very nice and good located", ["very nice hotel", "good located hotel"]),  # the paper's example
        ("a clean and quiet room", ["clean room", "quiet room"]),
        ("The rooms were clean, quiet, and spacious", ["clean rooms", "quiet rooms", "spacious rooms"]),
        ("They have a lovely pool", ["lovely pool"]),
        ("The breakfast room was lovely", ["lovely breakfast room"]),
        ("The room has been dirty", ["dirty room"]),
        ("The room wasn’t clean", ["not clean room"]),
        ("It is not a good hotel", ["not good hotel"]),
        ("staff gave poor advice", ["poor advice"]),
        ("Very Nice Hotel", ["very nice hotel"]),
        ("The staff were friendly", ["friendly staff"]),  # the tagger alone takes it for an adverb
        ("The bed was very comfy", ["very comfy bed"]),
        ("The food was pretty good", ["pretty good food"]),
        ("The room was kind of upstairs", []),
        ("The safe was broken", ["broken safe"]),
        ("It was nice. Staff left", []),
        ("It was nice\nStaff left", []),
    ],
)
def test_canonical_phrases(text, expected):
    assert names(text, "phrases") == expected


def test_the_review_in_the_papers_second_figure():
    review = (
        "Great location! Do not overlook the lovely church next door. The basic twin rooms were fine and small. "
        "It was not worth the price, poor heater and horrible shower. The breakfast was fine."
    )
    expected = {"great location", "lovely church", "poor heater", "horrible shower", "fine breakfast"}
    assert expected <= set(names(review, "phrases"))


def test_a_phrase_keeps_its_place_noun_and_tone():
    texts = ["", "Café 😀! The hotel staff were not friendly. Lovely pool."]
    found = opinion_phrases(texts)
    wordings = [texts[row.review][row.start : row.end] for row in found.itertuples()]
    assert wordings == ["hotel staff were not friendly", "Lovely pool"]
    assert found["noun"].tolist() == ["staff", "pool"]
    assert found["tone"][0] < 0 < found["tone"][1]


@pytest.mark.parametrize("repeated", ["very ", "nice and ", "not ", "nice room "])
def test_endless_repetition_gives_bounded_phrases(repeated):
    found = names(repeated * 5000 + "nice room", "phrases")
    assert found[-1].endswith("room")
    assert max(len(phrase.split()) for phrase in found) <= LONGEST_PHRASE


@given(any_text)
def test_every_phrase_lies_within_one_line_of_its_text(text):
    for row in opinion_phrases([text]).itertuples():
        assert 0 <= row.start < row.end <= len(text)
        assert "\n" not in text[row.start : row.end]
        assert -1 <= row.tone <= 1
