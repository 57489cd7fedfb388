"""The regular inflected forms of English words, so that a lexicon of base forms knows "loved"."""

import re

import pandas as pd

PARTS_OF_SPEECH = ("adj", "adv", "noun", "verb")
_ENDINGS = {"adj": ("er", "est"), "adv": (), "noun": ("s",), "verb": ("s", "ed", "ing")}
_DOUBLES = re.compile(r"(^|[^aeiou])[aeiou][bdglmnprt]$")
_ONE_SYLLABLE = re.compile(r"[^aeiou]*[aeiou]+[^aeiou]*e?$")


def inflections(word: str, part_of_speech: str) -> list[str]:
    """
    >>> inflections("love", "verb"), inflections("dirty", "adj")
    (['loves', 'loved', 'loving'], ['dirtier', 'dirtiest'])
    """
    consonant_y = word.endswith("y") and word[-2:-1] not in "aeiou"
    short = _ONE_SYLLABLE.match(word)
    if part_of_speech == "adj" and not (short or consonant_y):
        return []
    forms = []
    for ending in _ENDINGS[part_of_speech]:
        if consonant_y and ending != "ing":
            forms.append(word[:-1] + ("ies" if ending == "s" else "i" + ending))
        elif ending == "s":
            forms.append(word + ("es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s"))
        elif _DOUBLES.search(word):
            forms += [word + word[-1] + ending] + ([] if short else [word + ending])
        elif ending == "ing" and word.endswith(("ee", "oe", "ye", "ie")):  # "agreeing", "lying"
            forms.append(re.sub("ie$", "y", word) + ending)
        else:
            forms.append(word.removesuffix("e") + ending)
    return forms


def with_inflections(entries: pd.DataFrame) -> pd.DataFrame:
    """Add the forms that a table with `word` and `pos` columns lacks, each with the row of its base form."""
    forms = [
        inflections(word, pos) for word, pos in zip(entries["word"].tolist(), entries["pos"].tolist(), strict=True)
    ]
    inflected = entries.take([row for row, own in enumerate(forms) for _ in own])
    inflected = inflected.assign(word=pd.array([form for own in forms for form in own], "str"))
    return pd.concat([entries, inflected]).drop_duplicates(["word", "pos"]).reset_index(drop=True)
