"""Text to tokens and sentences, as integer arrays with a vocabulary beside them."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from startrack_core.language.characters import DIGIT, FULL_STOP, LINE_BREAK, SPACE, characters
from startrack_core.language.compiled import Array, in_place_kernel, step
from startrack_core.language.keys import SEED, empty_slots, extend, find_slot, read_character, string_buffers
from startrack_core.language.vocabulary import Vocabulary

_APOSTROPHE, _HYPHEN, _DOT, _COMMA = (ord(mark) for mark in "'-.,")
_CLOSERS = tuple(ord(mark) for mark in "\"')]")
_N, _T = ord("n"), ord("t")
_CLITICS = tuple(int.from_bytes(ending.encode()) for ending in ("s", "d", "m", "re", "ve", "ll"))
_LONGEST_RUN = 3  # "!!!!!" is the same word as "!!!"
_BYTES_PER_NEW_WORD = 32  # a guess at the vocabulary's size; it doubles until it is enough


@dataclass(frozen=True)
class Tokens:
    """The tokens of some passages of text, end to end."""

    words: Array  # each token's position in the vocabulary
    places: Array  # its first character in its passage, and the one after its last
    opens_sentence: Array
    bounds: Array  # passage p has the tokens from bounds[p] up to bounds[p + 1]
    vocabulary: Vocabulary


def tokenize(passages: pa.Array) -> Tokens:
    """Split as the Penn Treebank does: "didn't" is "did" and "n't", and "check-in" is one token.

    >>> tokens = tokenize(pa.array(["It wasn’t bad!"], pa.large_string()))
    >>> [tokens.vocabulary.spelling(word) for word in tokens.words]
    ['It', 'was', "n't", 'bad', '!']
    """
    offsets, data = string_buffers(passages)
    size = int(offsets[-1] - offsets[0])
    words, places, opens = np.empty(size, np.int32), np.empty((size, 2), np.int32), np.empty(size, np.bool_)
    bounds = np.zeros(len(offsets), np.int64)
    room, n_words = size // _BYTES_PER_NEW_WORD + 64, -1
    while n_words < 0:
        spellings = np.empty((room, 2), np.int64)
        n_words = _scan(offsets, data, *characters(), empty_slots(room), spellings, words, places, opens, bounds)
        room *= 2
    count = bounds[-1]
    return Tokens(words[:count], places[:count], opens[:count], bounds, Vocabulary.of(data, spellings[:n_words]))


@step
def _peek(data: Array, at: int, stop: int) -> tuple[int, int]:
    """The next character, or a space at the end of the passage."""
    if at >= stop:
        return 32, at + 1
    return read_character(data, at)


@step
def _clitic_end(data: Array, at: int, stop: int, kinds: Array, lower: Array) -> int:
    """The byte after the "n't", "'s" or the like that starts here and ends a word; otherwise zero."""
    point, at = _peek(data, at, stop)
    negation = lower[point] == _N
    if negation:
        point, at = _peek(data, at, stop)
    if lower[point] != _APOSTROPHE:
        return 0
    ending = 0
    for _ in range(3):
        point, after = _peek(data, at, stop)
        if kinds[point] > DIGIT:
            return at if (ending == _T if negation else ending in _CLITICS) else 0
        ending, at = ending << 8 | min(lower[point], 255), after
    return 0


@in_place_kernel
def _scan(
    offsets: Array, data: Array, kinds: Array, plain: Array, lower: Array, slots: Array,
    spellings: Array, words: Array, places: Array, opens: Array, bounds: Array,
) -> int:  # fmt: skip
    """Fill the token arrays and return the number of distinct words, or -1 if `spellings` is too small."""
    count = n_words = 0
    for passage in range(len(offsets) - 1):
        at, stop = offsets[passage], offsets[passage + 1]
        character, new_sentence, initial, after_stop, clitic_end = 0, True, False, False, 0
        while at < stop:
            point, after = _peek(data, at, stop)
            kind = kinds[np.uint64(point)]
            if kind == SPACE or kind == LINE_BREAK:  # noqa: SIM109
                new_sentence |= kind == LINE_BREAK
                at, character, initial, after_stop = after, character + 1, False, False
                continue
            if after_stop and plain[point] in _CLOSERS:  # the bracket of "(really.)" belongs to its sentence
                kind = FULL_STOP
            first_byte, first_character, key = at, character, SEED
            if clitic_end:
                while at < clitic_end:
                    point, at = _peek(data, at, stop)
                    key, character = extend(key, plain[point]), character + 1
                last_byte, clitic_end = at, 0
            elif kind <= DIGIT:
                shorter_key, previous = key, point
                while True:
                    while kinds[np.uint64(point)] <= DIGIT:
                        shorter_key, key, previous = key, extend(key, point), point
                        at, character = after, character + 1
                        point, after = _peek(data, at, stop)
                    if point == 32:
                        break
                    mark = plain[point]
                    if mark == _APOSTROPHE:
                        clitic_end = _clitic_end(data, at, stop, kinds, lower)
                        if not clitic_end and at - 1 > first_byte and previous < 0x80:
                            clitic_end = _clitic_end(data, at - 1, stop, kinds, lower)
                            if clitic_end:  # the "n" belongs to "n't"
                                key, at, character = shorter_key, at - 1, character - 1
                    following, after_following = _peek(data, after, stop)
                    in_word = (mark == _HYPHEN or mark == _APOSTROPHE) and kinds[following] <= DIGIT  # noqa: SIM109
                    in_number = (mark == _DOT or mark == _COMMA) and kinds[previous] == kinds[following] == DIGIT  # noqa: SIM109
                    if clitic_end or not (in_word or in_number):
                        break
                    key, at, character = extend(key, mark), after, character + 1
                    point, after = following, after_following
                last_byte = at
            else:
                repeated, last_byte = plain[point], at
                while plain[point] == repeated:
                    at, character = after, character + 1
                    if character - first_character <= _LONGEST_RUN:
                        key, last_byte = extend(key, repeated), at
                    point, after = _peek(data, at, stop)
            slot = find_slot(slots, key)
            if slots[slot, 0] == 0:
                if n_words == len(spellings):
                    return -1
                slots[slot, 0], slots[slot, 1] = key, n_words
                spellings[n_words, 0], spellings[n_words, 1] = first_byte, last_byte
                n_words += 1
            token = np.uint64(count)
            words[token], places[token, 0], places[token, 1] = slots[slot, 1], first_character, character
            opens[token] = new_sentence and (kind != FULL_STOP or count == bounds[passage])
            count += 1
            # The dots of "a.m." end nothing.
            new_sentence = after_stop = kind == FULL_STOP and not (initial and data[first_byte] == _DOT)
            initial = kind < DIGIT and character - first_character == 1
        bounds[passage + 1] = count
    return n_words
