"""One batch of reviews, analysed: tokens, word classes, lexicon entries and phrases."""

from typing import NamedTuple

import numpy as np

from startrack_core.language.compiled import Array, kernel, step
from startrack_core.language.keys import SEED, extend
from startrack_core.language.lexicon_tables import ADJECTIVE, APPRAISAL, APPRAISAL_VIEW, VERB, LexiconTables
from startrack_core.language.phrases import PARTICIPLE, find_phrases, word_classes
from startrack_core.language.tagger import tag
from startrack_core.language.tokens import Tokens
from startrack_core.language.vocabulary import MARK
from startrack_core.language.words import roles_of
from startrack_core.reviews.schema import TEXT_FIELDS

N_FIELDS = len(TEXT_FIELDS)


class Corpus(NamedTuple):
    """Plain arrays, so that a kernel can take it whole."""

    bounds: Array  # the tokens of passage `field * n_reviews + review`
    words: Array  # for each token: its word,
    opens: Array  # whether it opens a sentence,
    classes: Array  # and its class in the grammar
    roles: Array  # for each word: its closed classes,
    stems: Array  # the key of its stem,
    labels: Array  # its tags, by part of speech and view,
    valences: Array  # and its valence, by part of speech and lexicon
    symbol_keys: Array  # the keys of the words, and after them those of the labels
    flipped: Array
    phrases: Array
    phrase_bounds: Array


def analyse(tokens: Tokens, lexicons: LexiconTables) -> Corpus:
    vocabulary = tokens.vocabulary
    entries, roles = lexicons.words.find(vocabulary.keys), roles_of(vocabulary)
    labels, valences = lexicons.labels.take(entries, axis=0), lexicons.valences.take(entries, axis=0)
    classes = word_classes(
        tokens.words, tag(tokens), tokens.opens_sentence, roles, valences[:, ADJECTIVE, APPRAISAL] != 0
    )
    phrases = find_phrases(classes, tokens.opens_sentence, tokens.words, roles)
    return Corpus(
        tokens.bounds, tokens.words, tokens.opens_sentence, classes, roles, vocabulary.stems, labels, valences,
        np.concatenate([vocabulary.keys, lexicons.label_keys]), lexicons.flipped,
        phrases, np.searchsorted(phrases[:, 0], tokens.bounds),
    )  # fmt: skip


@step
def part_of_speech(labels: Array, word: int, word_class: int, view: int) -> int:
    """Which of a word's entries in a view applies to a token of this class, or -1."""
    if word_class > PARTICIPLE:
        return -1
    own = min(int(np.int64(word_class)), VERB)  # the first four classes are numbered as the parts of speech
    # "Disappointed" is listed as an adjective, and the appraisal lexicon's adjectives are seldom anything else.
    adjective_first = word_class == PARTICIPLE or (view >= APPRAISAL_VIEW and not labels[word, own, view])
    return ADJECTIVE if adjective_first and labels[word, ADJECTIVE, view] else own


def fingerprint(tokens: Tokens) -> Array:
    """A key for each review that letter case, spacing, punctuation and the division into fields do not change.

    Its lowest bit is set for a review of under ten words.
    """
    return _fingerprint(tokens.bounds, tokens.words, tokens.vocabulary.keys * (tokens.vocabulary.shapes != MARK))


@kernel
def _fingerprint(bounds: Array, words: Array, keys: Array) -> Array:
    n_reviews = (len(bounds) - 1) // N_FIELDS
    fingerprints = np.empty(n_reviews, np.uint64)
    for review in range(n_reviews):
        key, length = SEED, 0
        for passage in range(review, len(bounds) - 1, n_reviews):
            for word in words[bounds[passage] : bounds[passage + 1]]:
                if keys[np.uint32(word)]:
                    key, length = extend(key, keys[np.uint32(word)]), length + 1
        fingerprints[review] = key << np.uint64(2) | np.uint64(2 + (length < 10))  # never zero, which no table can hold
    return fingerprints
