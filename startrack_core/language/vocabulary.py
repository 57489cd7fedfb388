"""The distinct words of a batch, each with the keys that it is looked up by."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from startrack_core.language.characters import DIGIT, LETTER, SYMBOL, characters
from startrack_core.language.compiled import Array, kernel
from startrack_core.language.keys import SEED, KeyTable, extend, read_character, word_keys

EXACT, SUFFIX, INITIAL, LOWER, LOWER_SUFFIX = range(5)
ORDINARY, HYPHENATED, YEAR, NUMBER, EMBLEM, MARK = range(6)  # shapes; an emblem is an emoji or an ideograph

_HYPHEN = ord("-")
_STEM_LENGTH = 5
_FULL_FORMS = {"n't": "not", "N'T": "not", "ca": "can", "Ca": "can", "wo": "will", "Wo": "will"}


@dataclass(frozen=True)
class Vocabulary:
    data: Array  # the batch's bytes
    spellings: Array  # where each word first stands in them
    forms: Array  # keys of the word as written, of its last three and first characters, and in lower case
    shapes: Array
    keys: Array  # what features know the word by: in lower case, with "n't" as "not"
    stems: Array  # the same for its first five characters

    @classmethod
    def of(cls, data: Array, spellings: Array) -> "Vocabulary":
        forms, shapes, stems = _describe(data, spellings, *characters())
        clipped, full_keys = _full_forms()
        found = clipped.find(forms[:, EXACT])
        keys, stems = (np.where(found < 0, own, full_keys[found]) for own in (forms[:, LOWER], stems))
        return cls(data, spellings, forms, shapes, keys, stems)

    def __len__(self) -> int:
        return len(self.keys)

    def spelling(self, word: int) -> str:
        first, last = self.spellings[word]
        plain = characters().plain
        written = self.data[first:last].tobytes().decode()
        return "".join(chr(plain[point]) for point in map(ord, written))

    def name(self, word: int) -> str:
        """The word as a feature shows it."""
        spelling = self.spelling(word)
        return _FULL_FORMS.get(spelling, spelling.lower())


@cache
def _full_forms() -> tuple[KeyTable, Array]:
    return KeyTable(word_keys(list(_FULL_FORMS))), word_keys(list(_FULL_FORMS.values()))


@kernel
def _describe(data: Array, spellings: Array, kinds: Array, plain: Array, lower: Array) -> tuple[Array, Array, Array]:
    forms = np.empty((len(spellings), 5), np.uint64)
    shapes, stems = np.empty(len(spellings), np.uint8), np.empty(len(spellings), np.uint64)
    for word in range(len(spellings)):
        at, stop = spellings[word, 0], spellings[word, 1]
        exact = lowered = SEED
        length = digits = first = last = second_last = third_last = 0
        hyphenated = False
        while at < stop:
            point, at = read_character(data, at)
            third_last, second_last, last = second_last, last, plain[point]
            first = first if length else last
            exact, lowered = extend(exact, last), extend(lowered, lower[last])
            if length < _STEM_LENGTH:
                stems[word] = lowered
            length, digits, hyphenated = length + 1, digits + (kinds[last] == DIGIT), hyphenated or last == _HYPHEN
        suffix = lower_suffix = SEED
        for point in (np.int64(third_last), np.int64(second_last), np.int64(last)):
            if point:
                suffix, lower_suffix = extend(suffix, point), extend(lower_suffix, lower[point])
        forms[word, EXACT], forms[word, SUFFIX], forms[word, INITIAL] = exact, suffix, extend(SEED, first)
        forms[word, LOWER], forms[word, LOWER_SUFFIX] = lowered, lower_suffix
        if hyphenated and first != _HYPHEN:
            shapes[word] = HYPHENATED
        elif kinds[first] == DIGIT:
            shapes[word] = YEAR if digits == length == 4 else NUMBER
        elif kinds[last] <= DIGIT or kinds[first] == LETTER:
            shapes[word] = ORDINARY
        else:
            shapes[word] = EMBLEM if kinds[first] == SYMBOL and first >= 0x80 else MARK
    return forms, shapes, stems
