import pytest

from startrack_core.analysis.folding import fold_features, is_fragment
from tests.analysis.written import indexed


@pytest.mark.parametrize(
    ("name", "kind", "fragment"),
    [
        ("of the", "word group", True),
        ("room was", "word group", True),
        ("five stars", "word group", True),
        ("[Neutral] room", "lm", True),
        ("[Positive] bit", "lm", True),
        ("not recommend", "word group", False),
        ("[Negative] experience", "lm", False),
        ("dirty", "word", False),
    ],
)
def test_fragments(name, kind, fragment):
    assert is_fragment(name, kind) == fragment


def folded(phrases, **options):
    table, index = indexed(
        [f"We had a {phrase}." for phrase in phrases for _ in range(4)], **options.pop("columns", {})
    )
    names = index.features["name"].tolist()
    found = fold_features(table, index, [names.index(phrase) for phrase in phrases], **options)
    return {names[each.column]: [names[column] for column in each.similar] for each in found}


def test_equal_verdicts_and_word_forms_fold_but_different_faults_do_not():
    assert folded(["terrible room", "awful rooms", "dirty room", "great room"]) == {
        "terrible room": ["awful rooms"],
        "dirty room": [],
        "great room": [],
    }


def test_what_only_one_of_many_products_gets_can_be_left_out():
    phrases = ["dirty room", "noisy street", "rude staff", "great view", "poor food", "lovely garden"]
    products = ["A"] * 4 + list("BCDEFGHIJKLMNOPQRSTU")
    assert list(folded(phrases, columns={"product": products}, one_product=False)) == phrases[1:]
