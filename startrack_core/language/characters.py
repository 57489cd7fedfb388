"""What each Unicode character is to the tokeniser."""

import sys
from functools import cache
from typing import NamedTuple
from unicodedata import category

import numpy as np

from startrack_core.language.compiled import Array

LETTER, DIGIT, SPACE, LINE_BREAK, FULL_STOP, PUNCTUATION, SYMBOL = range(7)

_KINDS = {"L": LETTER, "M": LETTER, "N": DIGIT, "Z": SPACE, "C": SPACE, "P": PUNCTUATION, "S": SYMBOL}
_UNSPACED_SCRIPTS = [(0x3040, 0x30FF), (0x3400, 0x9FFF)]  # kana and ideographs: each is a token
_PLAIN_FORMS = {"'": "‘’ʼ´`′", '"': "“”„«»", "-": "‐‑"}


class Characters(NamedTuple):
    kinds: Array
    plain: Array  # the code point with typographic quotes and hyphens made plain
    lower: Array


@cache
def characters() -> Characters:
    everything = list(map(chr, range(0x10000)))
    kinds = np.full(sys.maxunicode + 1, SYMBOL, np.uint8)  # the later planes hold emoji and rare ideographs
    kinds[:0x10000] = [_KINDS[name[0]] for name in map(category, everything)]
    for first, last in _UNSPACED_SCRIPTS:
        kinds[first : last + 1] = SYMBOL
    kinds[0xFE00:0xFE10] = kinds[0xE0000:0xE01F0] = SPACE  # they only choose how an emoji is drawn
    kinds[[ord(mark) for mark in "\n\r\v\f\x85\u2028\u2029"]] = LINE_BREAK
    kinds[[ord(mark) for mark in ".!?…。！？؟।"]] = FULL_STOP
    plain = np.arange(sys.maxunicode + 1, dtype=np.int32)
    for form, variants in _PLAIN_FORMS.items():
        plain[[ord(variant) for variant in variants]] = ord(form)
        kinds[[ord(variant) for variant in variants]] = PUNCTUATION
    lower = plain.copy()
    for capital in filter(str.isupper, everything):
        lower[ord(capital)] = ord(capital.lower()[0])
    return Characters(kinds, plain, lower)
