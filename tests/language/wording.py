"""What the language layer makes of a text, as plain lists."""

from hypothesis import strategies as st

from startrack_core.language.lexicon_tables import lexicon_tables
from startrack_core.language.lexicons import LEXICONS
from startrack_core.language.places import feature_names
from startrack_core.language.sentences import tagged_sentences

_PIECES = [
    *("room", "staff", "Hotel", "was", "has", "the", "a", "very", "not", "nice", "dirty", "located", "and", "but"),
    *("n't", "’s", "-", ",", ".", "!!!!", '"', ")", "\n", "3", "2014", "é", "😀", "好"),
]
# Wholly arbitrary text seldom holds a phrase or a contraction, so it is mixed with pieces of reviews.
any_text = st.lists(
    st.one_of(st.sampled_from(_PIECES), st.sampled_from([f" {piece} " for piece in _PIECES]), st.text(max_size=4)),
    max_size=40,
).map("".join)


def sentences(text):
    return [[word for word, *_ in sentence] for sentence in tagged_sentences([text])[0]]


def words(text):
    return [word for sentence in sentences(text) for word in sentence]


def names(text, family, lexicons=tuple(LEXICONS), appraisal=None):
    return feature_names([text], [family], lexicon_tables(lexicons, appraisal))["name"].tolist()
