"""Grouping the forms of a word."""

import re
from collections.abc import Container
from functools import lru_cache

_IRREGULAR = {"children": "child", "men": "man", "women": "woman", "feet": "foot", "teeth": "tooth", "mice": "mouse"}
_PLURAL_ENDINGS = (("ies", "y"), ("s", ""), ("es", ""), ("ves", "f"), ("ves", "fe"))
_NOT_PLURAL = ("ss", "ous", "sis", "news", "lens", "bus", "gas", "plus")
_SUFFIX = re.compile(r"(?<=\w{3})(?:i?e?s|i?ed|ing|ly|ment|ness|e|y)$")


def singular(noun: str, known: Container[str]) -> str:
    """The singular of a plural, if it is among the `known` words; a stemmer would turn "business" into "busy".

    >>> [singular(noun, {"battery", "glass", "busy"}) for noun in ("batteries", "glasses", "business")]
    ['battery', 'glass', 'business']
    """
    if noun in _IRREGULAR:
        return _IRREGULAR[noun]
    if noun.endswith("s") and not noun.endswith(_NOT_PLURAL):
        forms = [noun.removesuffix(plural) + ending for plural, ending in _PLURAL_ENDINGS if noun.endswith(plural)]
        forms = [form for form in forms if len(form) > 1 and form in known]
        # "lenses" is of "lens", even where some reviewers write "lense".
        return min(forms, key=lambda form: not form.endswith(_NOT_PLURAL), default=noun)
    return noun


@lru_cache(maxsize=50_000)
def rough_stem(word: str) -> str:
    """A key that is equal for "disappointed", "disappointing" and "disappointment". It is never shown."""
    return _SUFFIX.sub("", _SUFFIX.sub("", word))
