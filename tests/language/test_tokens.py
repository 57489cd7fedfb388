import pytest
from hypothesis import given
from hypothesis import strategies as st

from startrack_core.language.characters import LINE_BREAK, SPACE, characters
from startrack_core.language.sentences import tagged_sentences
from tests.language.wording import any_text, sentences, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I can't, won't; they've", "I ca n't , wo n't ; they 've"),
        ("DIDN'T it's we'll I'm he'd you're", "DID N'T it 's we 'll I 'm he 'd you 're"),
        ("o'clock rock'n'roll the guests' lounge", "o'clock rock'n'roll the guests ' lounge"),
        ("check-in, well--known -x", "check-in , well -- known - x"),
        ("$1,200.50 for 3.5/5,ok", "$ 1,200.50 for 3.5 / 5 , ok"),
        ("wow!!!!!!", "wow !!!"),
        ("café naïve Ελλάδα хорошо ממש नमस्ते", "café naïve Ελλάδα хорошо ממש नमस्ते"),
        ("good👍很好𠀀𠀁", "good 👍 很 好 𠀀 𠀁"),
        ("\ufeffa\xa0b\tc\0d ❤\ufe0f", "a b c d ❤"),
        (" \n ", ""),
    ],
)
def test_words(text, expected):
    assert words(text) == expected.split()


@pytest.mark.parametrize("apostrophe", "’‘ʼ´`′")
def test_any_apostrophe_reads_as_the_plain_one(apostrophe):
    text = "It wasn't the hotel's fault, I'd say at one o'clock"
    assert tagged_sentences([text.replace("'", apostrophe)]) == tagged_sentences([text])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Nice room. Bad food!Never again", ["Nice room .", "Bad food !", "Never again"]),
        ("Really?! Yes", ["Really ? !", "Yes"]),
        ("one\r\ntwo\u2028three", ["one", "two", "three"]),
        ("At 9 a.m. it cost 3.50 each", ["At 9 a . m . it cost 3.50 each"]),
        ("He said “fine.” We left (really.) Then", ['He said " fine . "', "We left ( really . )", "Then"]),
        ('We left. "Never again"', ["We left .", '" Never again "']),
        ("很好。再来", ["很 好 。", "再 来"]),
    ],
)
def test_sentences(text, expected):
    assert [" ".join(sentence) for sentence in sentences(text)] == expected


def test_places_count_characters_and_not_bytes():
    text = "😀 café wasn’t"
    assert [text[start:end] for *_, start, end in tagged_sentences([text])[0][0]] == ["😀", "café", "was", "n’t"]


def test_the_vocabulary_grows_past_its_first_guess():
    distinct = [f"w{number}" for number in range(5000)]
    assert words(" ".join(distinct)) == distinct


@given(st.one_of(any_text, st.text()))
def test_tokens_cover_all_but_the_white_space_in_order(text):
    kinds, plain, _ = characters()
    points = list(map(ord, text))
    covered = []
    for sentence in tagged_sentences([text])[0]:
        for word, _, start, end in sentence:
            covered += range(start, end)
            written = [plain[point] for point in points[start:end]]
            shortened_run = len(word) == 3 and len(set(written)) == 1
            assert list(map(ord, word)) == (written[:3] if shortened_run else written)
    assert covered == [at for at, point in enumerate(points) if kinds[point] not in (SPACE, LINE_BREAK)]


@given(st.lists(any_text, max_size=5))
def test_a_text_is_read_the_same_beside_any_others(texts):
    assert tagged_sentences(texts) == [tagged_sentences([text])[0] for text in texts]
