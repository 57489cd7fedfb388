"""Every occurrence of every feature in a batch of reviews, as integer keys.

A key is a hash of the feature's symbols, with its family and its field in the lowest bits.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from startrack_core.language import phrases as grammar
from startrack_core.language import words as role
from startrack_core.language.compiled import Array, in_place_kernel, kernel, step
from startrack_core.language.corpus import N_FIELDS, Corpus, part_of_speech
from startrack_core.language.keys import SEED, KeyTable, extend
from startrack_core.language.lexicon_tables import APPRAISAL_VIEW, DECREASE, FLIP, N_VIEWS
from startrack_core.language.lexicons import LEXICONS
from startrack_core.reviews.schema import TEXT_FIELDS

FEATURES_VERSION = 1
WORD, PAIR, TRIPLE, NEGATED, OPENING, CLOSING, STEM, LINKED, TAGGED, PHRASE, LM = range(11)
FIELD_COPIES = 15  # no family of its own: title, pros and cons each repeat their features under their own keys
FAMILIES = {
    "words": (WORD,),
    "n-grams": (PAIR, TRIPLE),
    "negation": (NEGATED,),
    "position": (OPENING, CLOSING),
    "stems": (STEM, LINKED),  # of each content word, and of each two in a row, whatever stands between them
    "tagged pairs": (TAGGED,),  # word pairs with the appraisal lexicon's tags in place of its words
    "phrases": (PHRASE,),
    "lm": (LM,),
    "fields": (FIELD_COPIES,),
}
AS_WRITTEN = N_VIEWS  # the view of a canonical phrase that no lexicon has rewritten
NEGATION_REACH = 5
_OPENING_TOKENS, _CLOSING_TOKENS = 8, 12
_MOST_PER_TOKEN = 7
_APPRAISAL_BIT = LEXICONS["appraisal"].bit
TEXT = TEXT_FIELDS.index("text")
_FIELD_BITS, _LOW_BITS = np.uint64(2), np.uint64(6)


class Occurrences(NamedTuple):
    keys: Array
    bounds: Array  # review r has the occurrences from bounds[r] up to bounds[r + 1]
    lexicons: Array  # bits of the lexicons that produced each
    origins: Array  # if asked for: each one's last token or, for a phrase, `phrase * (N_VIEWS + 1) + view`

    def credit(self, sources: Array, table: KeyTable) -> None:
        """Add to the bits in `sources` of each feature of the table the lexicons that produced it here."""
        rewritten = np.flatnonzero(self.lexicons)
        columns = table.find(self.keys[rewritten])
        np.bitwise_or.at(sources, columns[columns >= 0], self.lexicons[rewritten[columns >= 0]])


def extract(corpus: Corpus, families: Iterable[str], *, origins: bool = False) -> Occurrences:
    wanted = sum(1 << family for name in families for family in FAMILIES.get(name, ()))
    most = np.diff(corpus.bounds) * _MOST_PER_TOKEN + np.diff(corpus.phrase_bounds) * (N_VIEWS + 1)
    most += np.minimum(np.diff(corpus.bounds), _CLOSING_TOKENS) * 2
    by_field = most.reshape(N_FIELDS, -1).sum(axis=1)
    room = 2 * by_field.sum() - by_field[TEXT]
    found = Occurrences(
        np.empty(room, np.uint64),
        np.zeros(len(most) // N_FIELDS + 1, np.int64),
        np.zeros(room, np.uint8),
        np.empty(room if origins else 0, np.int32),
    )
    _extract(corpus, wanted, np.empty(grammar.LONGEST_PHRASE, np.int32), *found)
    count = found.bounds[-1]
    return Occurrences(found.keys[:count], found.bounds, found.lexicons[:count], found.origins[:count])


def family_of(keys: Array) -> Array:
    return np.asarray((keys & np.uint64(63)) >> _FIELD_BITS, np.uint8)


def field_of(keys: Array) -> Array:
    """The position in `TEXT_FIELDS` of a field's own copy; a pooled feature counts as the text's."""
    return np.asarray(keys & np.uint64(3), np.uint8) ^ np.uint8(TEXT)


@step
def _finish(key: np.uint64, family: int) -> np.uint64:
    return extend(key, family + 1) >> _LOW_BITS << _LOW_BITS | np.uint64(family) << _FIELD_BITS


@step
def _emit(keys: Array, origins: Array, count: int, key: np.uint64, family: int, origin: int) -> int:
    keys[np.uint64(count)] = _finish(key, family)
    if len(origins):
        origins[count] = origin
    return count + 1


@step
def _rewrite(
    phrases: Array, phrase: int, view: int, words: Array, classes: Array, labels: Array, flipped: Array, out: Array
) -> int:
    """Put the symbols of a phrase, as one view sees it, into `out`; count them, or give zero if it sees no opinion."""
    length, flip, judged = 0, False, view == AS_WRITTEN
    start, negator = phrases[phrase, grammar.AP_START], phrases[phrase, grammar.OUTER_NEGATOR]
    for place in range(start - (negator >= 0), phrases[phrase, grammar.AP_END]):
        token = negator if place < start else place
        word, label = words[token], 0
        if view != AS_WRITTEN:
            word_class = grammar.RB if place < start else classes[token]
            label = labels[word, part_of_speech(labels, word, word_class, view), view]
        if label == FLIP and not flip:
            flip = True
        elif label:
            judged |= label > DECREASE
            if label != FLIP:  # two flips cancel
                out[length] = len(labels) + (flipped[label] if flip else label)
                length += 1
            flip = False
        else:
            out[length] = word
            length += 1
    if flip:  # nothing after it had a tag to invert
        out[length] = len(labels) + FLIP
        length += 1
    for token in range(phrases[phrase, grammar.NOUNS_START], phrases[phrase, grammar.NOUNS_END]):
        out[length] = words[token]
        length += 1
    return length if judged else 0


@kernel
def phrase_symbols(corpus: Corpus, origins: Array) -> Array:
    """For each origin, a row of positions in `corpus.symbol_keys`, padded with -1."""
    symbols = np.full((len(origins), grammar.LONGEST_PHRASE), -1, np.int32)
    for row in range(len(origins)):
        phrase, view = origins[row] // (N_VIEWS + 1), origins[row] % (N_VIEWS + 1)
        _rewrite(
            corpus.phrases, phrase, view, corpus.words, corpus.classes, corpus.labels, corpus.flipped, symbols[row]
        )
    return symbols


@in_place_kernel
def _extract(
    corpus: Corpus, wanted: int, symbols: Array, keys: Array, bounds: Array, lexicons: Array, origins: Array
) -> None:
    words, opens, roles, symbol_keys = corpus.words, corpus.opens, corpus.roles, corpus.symbol_keys
    phrases, classes, labels, flipped = corpus.phrases, corpus.classes, corpus.labels, corpus.flipped
    stems, n_reviews, count = corpus.stems, len(bounds) - 1, 0
    for review in range(n_reviews):
        for field in range(N_FIELDS):
            passage, first_of_passage = field * n_reviews + review, count
            start, stop = corpus.bounds[passage], corpus.bounds[passage + 1]
            before = pair = stem = tagged = SEED
            negated_until, was_tagged = -1, False
            for token in range(start, stop):
                word = np.uint32(words[np.uint64(token)])
                key = symbol_keys[word]
                triple, pair, before = extend(pair, key), extend(before, key), extend(SEED, key)
                if wanted >> WORD & 1:
                    count = _emit(keys, origins, count, before, WORD, token)
                if wanted >> PAIR & 1 and token > start:
                    count = _emit(keys, origins, count, pair, PAIR, token)
                if wanted >> TRIPLE & 1 and token > start + 1:
                    count = _emit(keys, origins, count, triple, TRIPLE, token)
                if token <= negated_until:
                    if roles[word] & (role.PUNCTUATION | role.CONTRAST) or opens[token]:
                        negated_until = -1
                    elif wanted >> NEGATED & 1:
                        count = _emit(keys, origins, count, before, NEGATED, token)
                if opens[token]:
                    stem = SEED
                if wanted >> STEM & 1 and not roles[word] & role.NO_CONTENT:
                    linked, stem = extend(stem, stems[word]), extend(SEED, stems[word])
                    count = _emit(keys, origins, count, extend(stem, token <= negated_until), STEM, token)
                    count = _emit(keys, origins, count, linked, LINKED, token)
                part = part_of_speech(labels, word, classes[np.uint64(token)], APPRAISAL_VIEW)
                label = labels[word, part, APPRAISAL_VIEW] if part >= 0 else 0
                symbol = symbol_keys[len(labels) + label] if label > DECREASE else key
                if wanted >> TAGGED & 1 and (was_tagged or label > DECREASE):
                    lexicons[count] = _APPRAISAL_BIT
                    count = _emit(keys, origins, count, extend(tagged, symbol), TAGGED, token)
                tagged, was_tagged = extend(SEED, symbol), label > DECREASE
                if roles[word] & role.NEGATOR:
                    negated_until = token + NEGATION_REACH
                if wanted >> OPENING & 1 and field == TEXT:
                    if token < start + _OPENING_TOKENS:
                        count = _emit(keys, origins, count, before, OPENING, token)
                    if token >= stop - _CLOSING_TOKENS:
                        count = _emit(keys, origins, count, before, CLOSING, token)
            for phrase in range(corpus.phrase_bounds[passage], corpus.phrase_bounds[passage + 1]):
                first_of_phrase = count
                for view in range(N_VIEWS + 1):
                    family = PHRASE if view == AS_WRITTEN else LM
                    if not wanted >> family & 1:
                        continue
                    length = _rewrite(phrases, phrase, view, words, classes, labels, flipped, symbols)
                    if not length:
                        continue
                    key = SEED
                    for position in range(length):
                        key = extend(key, symbol_keys[symbols[position]])
                    same = first_of_phrase  # lexicons that agree give one occurrence between them
                    while same < count and keys[same] != _finish(key, family):
                        same += 1
                    if same == count:
                        count = _emit(keys, origins, count, key, family, phrase * (N_VIEWS + 1) + view)
                    if family == LM:
                        lexicons[same] |= 1 << view // 2
            if wanted >> FIELD_COPIES & 1 and field != TEXT:
                for pooled in range(first_of_passage, count):
                    low_bits = keys[pooled] & np.uint64(63) | np.uint64(field ^ TEXT)
                    keys[count] = extend(keys[pooled], field) >> _LOW_BITS << _LOW_BITS | low_bits
                    lexicons[count] = lexicons[pooled]
                    if len(origins):
                        origins[count] = origins[pooled]
                    count += 1
        bounds[review + 1] = count
