"""Opinion phrases and their polarity, found by a linear-chain CRF with IOB2 tags."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from startrack_core.language.compiled import Array, kernel
from startrack_core.language.keys import SEED, KeyTable, extend
from startrack_core.language.tagger import tag
from startrack_core.language.tokens import Tokens
from startrack_core.language.vocabulary import LOWER_SUFFIX

CRF_FILE = Path(__file__).with_name("resources") / "opinion_crf.npz"
POLARITIES = ("positive", "negative", "neutral")
# O is label 0, and polarity p begins with label 1 + 2p and goes on with 2 + 2p.
LABELS = ("O", *(f"{place}-{polarity}" for polarity in POLARITIES for place in "BI"))
_LONGEST_PHRASE = 12

_NOTHING, _WORD, _TAG, _SUFFIX, _KIND = range(5)
# A template joins up to three things, each a property of the token that many places away.
_TEMPLATES = (
    (),
    *(((_WORD, at),) for at in (-2, -1, 0, 1, 2)),
    *(((_TAG, at),) for at in (-2, -1, 0, 1, 2)),
    *(((_KIND, at),) for at in (-3, -2, -1, 0, 1, 2, 3)),
    ((_SUFFIX, 0),),
    ((_SUFFIX, -1),),
    *(((_WORD, at), (_WORD, at + 1)) for at in (-2, -1, 0)),
    *(((_TAG, at), (_TAG, at + 1)) for at in (-2, -1, 0, 1)),
    *(((_TAG, at), (_TAG, at + 1), (_TAG, at + 2)) for at in (-2, -1, 0)),
    *(((first, at), (second, at + 1)) for at in (-1, 0) for first, second in (
        (_WORD, _TAG), (_TAG, _WORD), (_KIND, _KIND), (_KIND, _TAG), (_TAG, _KIND), (_WORD, _KIND), (_KIND, _WORD),
    )),
    ((_WORD, 0), (_TAG, 0)),
    ((_KIND, 0), (_TAG, 0)),
)  # fmt: skip
_TEMPLATE_PARTS = np.array([[*parts, *[(_NOTHING, 0)] * (3 - len(parts))] for parts in _TEMPLATES])


@dataclass(frozen=True)
class WordKinds:
    """A number for each known word, shared by words that behave alike, so that the CRF can judge unseen ones."""

    words: KeyTable
    kinds: Array  # one for each word, and a last one for the unknown

    def of(self, keys: Array) -> Array:
        return self.kinds[self.words.find(keys)]


def sentence_bounds(tokens: Tokens) -> Array:
    return np.append(np.flatnonzero(tokens.opens_sentence), len(tokens.words))


def token_features(tokens: Tokens, kinds: WordKinds) -> Iterator[Array]:
    """For each template, the key of its feature at every token."""
    vocabulary = tokens.vocabulary
    properties = np.zeros((_KIND + 1, len(tokens.words)), np.uint64)
    properties[_WORD] = vocabulary.keys[tokens.words]
    properties[_TAG] = tag(tokens)
    properties[_SUFFIX] = vocabulary.forms[tokens.words, LOWER_SUFFIX]
    properties[_KIND] = kinds.of(vocabulary.keys)[tokens.words]
    bounds = sentence_bounds(tokens)
    for number, parts in enumerate(_TEMPLATE_PARTS):
        yield _feature_keys(properties, bounds, parts, number)


@dataclass(frozen=True)
class OpinionCRF:
    kinds: WordKinds
    features: KeyTable
    weights: Array  # feature x label
    transitions: Array  # label x the label after it
    least_probability: float  # that a phrase needs to be reported

    def phrases(self, tokens: Tokens) -> pd.DataFrame:
        """One row a phrase: its `passage`, its `first` token, the one it `stop`s before, and its `polarity`.

        A phrase is judged by its probability over all taggings of the sentence. The one likeliest
        tagging would drop every phrase whose exact ends are in doubt.
        """
        scores = np.zeros((len(tokens.words), len(LABELS)))
        for keys in token_features(tokens, self.kinds):
            _add_rows(scores, self.weights, self.features.find(keys))
        factors = np.exp(scores - scores.max(axis=1, keepdims=True))
        found = _likely_phrases(factors, np.exp(self.transitions), sentence_bounds(tokens), self.least_probability)
        phrases = pd.DataFrame(found, columns=["first", "stop", "polarity"])
        return phrases.assign(passage=np.searchsorted(tokens.bounds, found[:, 0], side="right") - 1)

    def save(self, path: Path) -> None:
        np.savez_compressed(
            path,
            words=self.kinds.words.keys,
            kinds=self.kinds.kinds,
            features=self.features.keys,
            weights=self.weights.astype(np.float16),
            transitions=self.transitions,
            least_probability=self.least_probability,
        )

    @classmethod
    def load(cls, path: Path) -> "OpinionCRF":
        with np.load(path) as stored:
            return cls(
                WordKinds(KeyTable(stored["words"]), stored["kinds"]),
                KeyTable(stored["features"]),
                stored["weights"].astype(np.float32),
                stored["transitions"],
                float(stored["least_probability"]),
            )


@cache
def shipped_crf() -> OpinionCRF:
    return OpinionCRF.load(CRF_FILE)


@kernel
def _feature_keys(properties: Array, bounds: Array, parts: Array, template: int) -> Array:
    keys = np.empty(properties.shape[1], np.uint64)
    for sentence in range(len(bounds) - 1):
        start, stop = bounds[sentence], bounds[sentence + 1]
        for token in range(start, stop):
            key = extend(SEED, template)
            for part in range(len(parts)):
                at = token + parts[part, 1]
                key = extend(key, properties[parts[part, 0], at] if start <= at < stop else SEED)
            keys[token] = key
    return keys


@kernel
def _add_rows(scores: Array, weights: Array, rows: Array) -> None:
    for token in range(len(rows)):
        if rows[token] >= 0:
            for label in range(scores.shape[1]):
                scores[token, label] += weights[rows[token], label]


@kernel
def _forward_backward(factors: Array, moves: Array, bounds: Array) -> tuple[Array, Array]:
    """The forward and backward sums, scaled so that their product is a label's probability.

    `factors` is rescaled in place to match.
    """
    n_labels = len(moves)
    forward, backward = np.zeros_like(factors), np.zeros_like(factors)
    for sentence in range(len(bounds) - 1):
        start, stop = bounds[sentence], bounds[sentence + 1]
        for token in range(start, stop):
            total = 0.0
            for label in range(n_labels):
                arriving = 1.0 if token == start else 0.0
                for before in range(0 if token == start else n_labels):
                    arriving += forward[token - 1, before] * moves[before, label]
                forward[token, label] = arriving * factors[token, label]
                total += forward[token, label]
            for label in range(n_labels):
                forward[token, label] /= total
                factors[token, label] /= total
        for token in range(stop - 1, start - 1, -1):
            for label in range(n_labels):
                leaving = 1.0 if token == stop - 1 else 0.0
                for after in range(0 if token == stop - 1 else n_labels):
                    leaving += moves[label, after] * factors[token + 1, after] * backward[token + 1, after]
                backward[token, label] = leaving
    return forward, backward


@kernel
def _likely_phrases(factors: Array, moves: Array, bounds: Array, least: float) -> Array:
    """Rows of (first token, stop, polarity). Of two phrases that overlap, the likelier stays."""
    forward, backward = _forward_backward(factors, moves, bounds)
    found, count, last_probability = np.empty((len(factors), 3), np.int64), 0, 0.0
    so_far = np.empty(len(moves) // 2)
    for sentence in range(len(bounds) - 1):
        stop = bounds[sentence + 1]
        for first in range(bounds[sentence], stop):
            for last in range(first, min(first + _LONGEST_PHRASE, stop)):
                ending = going_on = best = 0.0
                best_polarity = 0
                for polarity in range(len(so_far)):
                    inside = 2 + 2 * polarity
                    label = inside - 1 if last == first else inside
                    if last == first:
                        so_far[polarity] = forward[first, label]
                    longer = 0.0
                    exactly = so_far[polarity] * backward[last, label]
                    if last + 1 < stop:
                        so_far[polarity] *= moves[label, inside] * factors[last + 1, inside]
                        longer = so_far[polarity] * backward[last + 1, inside]
                    ending, going_on = ending + exactly - longer, going_on + longer
                    if exactly - longer > best:
                        best, best_polarity = exactly - longer, polarity
                overlaps = count > 0 and found[count - 1, 1] > first
                if ending >= least and (not overlaps or ending > last_probability):
                    count += not overlaps
                    found[count - 1, 0], found[count - 1, 1], found[count - 1, 2] = first, last + 1, best_polarity
                    last_probability = ending
                if going_on < least:
                    break
    return found[:count]
