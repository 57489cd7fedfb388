import pytest

from startrack_core.analysis.word_forms import rough_stem, singular

KNOWN = {"battery", "glass", "busy", "lens", "lense", "shelf", "new", "bu"}


@pytest.mark.parametrize(
    ("noun", "expected"),
    {
        "batteries": "battery",
        "lenses": "lens",
        "shelves": "shelf",
        "feet": "foot",
        "news": "news",
        "bus": "bus",
    }.items(),
)
def test_singular(noun, expected):
    assert singular(noun, KNOWN) == expected


def test_forms_of_one_word_share_a_stem():
    assert len({rough_stem(word) for word in ("disappointed", "disappointing", "disappointment", "disabled")}) == 2
