"""The pros-and-cons paper's three feature types: word counts, opinion counts, and the opinion phrases themselves."""

from typing import NamedTuple

import numpy as np

from startrack_core.language.compiled import Array, kernel
from startrack_core.language.corpus import N_FIELDS
from startrack_core.language.features import Occurrences
from startrack_core.language.keys import SEED, extend
from startrack_core.language.opinions import POLARITIES, shipped_crf
from startrack_core.language.tokens import Tokens
from startrack_core.language.vocabulary import MARK
from startrack_core.reviews.schema import TEXT_FIELDS

_COUNTED_FIELDS = ("pros", "cons")
_COUNTED_POLARITIES = ("positive", "negative")
TOTALS = [
    f"{name} in the {field}"
    for field in _COUNTED_FIELDS
    for name in ("words", *(f"{polarity} phrases" for polarity in _COUNTED_POLARITIES))
]


class Opinions(NamedTuple):
    totals: Array  # reviews x TOTALS
    phrases: Occurrences  # the same words make another feature in another field
    places: Array  # for each phrase: its field, its first character, and the one after its last


def read_opinions(tokens: Tokens) -> Opinions:
    """`tokens` are those of a batch's passages."""
    found, n_reviews = shipped_crf().phrases(tokens), len(tokens.bounds) // N_FIELDS
    first, stop, polarity, passage = found[["first", "stop", "polarity", "passage"]].to_numpy().T
    words_before = np.r_[0, np.cumsum(tokens.vocabulary.shapes[tokens.words] != MARK)]
    by_passage = [np.diff(words_before[tokens.bounds])] + [
        np.bincount(passage[polarity == POLARITIES.index(name)], minlength=N_FIELDS * n_reviews)
        for name in _COUNTED_POLARITIES
    ]
    by_field = np.column_stack(by_passage).reshape(N_FIELDS, n_reviews, len(by_passage))
    totals = np.hstack([by_field[TEXT_FIELDS.index(field)] for field in _COUNTED_FIELDS])

    field, review = np.divmod(passage, max(n_reviews, 1))
    order = np.argsort(review, kind="stable")
    first, stop, field = first[order], stop[order], field[order]
    keys = _phrase_keys(tokens.vocabulary.keys[tokens.words], first, stop, field)
    bounds = np.searchsorted(review[order], np.arange(n_reviews + 1))
    phrases = Occurrences(keys, bounds, np.zeros(len(keys), np.uint8), np.empty(0, np.int32))
    return Opinions(totals, phrases, np.column_stack([field, tokens.places[first, 0], tokens.places[stop - 1, 1]]))


@kernel
def _phrase_keys(words: Array, first: Array, stop: Array, field: Array) -> Array:
    keys = np.empty(len(first), np.uint64)
    for phrase in range(len(keys)):
        key = extend(SEED, field[phrase])
        for word in words[first[phrase] : stop[phrase]]:
            key = extend(key, word)
        keys[phrase] = key
    return keys
