"""Which noun each opinion phrase is about, and which nouns are too general to be aspects."""

import re
from collections import Counter

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from startrack_core.analysis.feature_counts import spread
from startrack_core.analysis.plain_words import ATTRIBUTE_NOUNS, FILLER_NOUNS, FUNCTION_WORDS, SAME_THINGS
from startrack_core.analysis.word_forms import singular
from startrack_core.reviews.schema import TEXT_FIELDS

_REVIEWS_READ = 1000
_CHARACTERS_READ = 1000
_THIS_SHARE = 0.2


def group_nouns(mentions: pd.DataFrame) -> tuple[NDArray[np.intp], pd.DataFrame]:
    """Each mention's place in a table of nouns: `noun` (singular), `name` (as mostly written), `forms`, `mentions`.

    "batteries" and "battery life" count for "battery". The table starts with the commonest noun.
    """
    heads, modifiers = mentions["noun"].cat, mentions["modifier"].cat
    width = len(modifiers.categories)
    pair_of, pairs = pd.factorize(heads.codes.to_numpy(dtype=np.int64) * width + modifiers.codes.to_numpy())
    head_words, modifier_words = heads.categories.tolist(), modifiers.categories.tolist()
    known = {*head_words, *modifier_words}
    base = {word: _base_form(word, known) for word in known}
    written = [(modifier_words[pair % width], head_words[pair // width]) for pair in pairs.tolist()]
    weak = FILLER_NOUNS | ATTRIBUTE_NOUNS
    about = [modifier if modifier and base[head] in weak else head for modifier, head in written]
    forms = pd.DataFrame(
        {
            "noun": pd.array([base[word] for word in about], dtype="str"),
            "word": pd.array(about, dtype="str"),
            "form": pd.array([f"{modifier} {head}".strip() for modifier, head in written], dtype="str"),
            "mentions": np.bincount(pair_of, minlength=len(pairs)),
        }
    )
    nouns = _name_nouns(forms)
    return pd.Index(nouns["noun"]).get_indexer(forms["noun"])[pair_of], nouns


def _base_form(word: str, known: set[str]) -> str:
    joined = word.replace("-", "")
    word = singular(joined if joined in known else word, known)
    return SAME_THINGS.get(word, word)


def _name_nouns(forms: pd.DataFrame) -> pd.DataFrame:
    """Name a noun by the form that most mentions use ("front desk"), or else by its commonest word."""
    forms = forms.sort_values(["mentions", "form"], ascending=[False, True])
    by_noun = forms.groupby("noun", sort=False)
    totals = by_noun["mentions"].sum()
    words = forms.groupby(["noun", "word"], sort=False)["mentions"].sum().sort_values(ascending=False, kind="stable")
    commonest_word = words.reset_index().groupby("noun")["word"].first().reindex(totals.index)
    name = by_noun["form"].first().where(by_noun["mentions"].first() > totals / 2, commonest_word)
    listed: dict[str, list[str]] = {}
    for noun, form in by_noun.head(4)[["noun", "form"]].to_numpy():
        listed.setdefault(noun, []).append(form)
    nouns = pd.DataFrame(
        {"name": name, "forms": [", ".join(listed[noun]) for noun in totals.index], "mentions": totals}
    )
    return nouns.sort_values("mentions", ascending=False, kind="stable").reset_index()


def general_nouns(nouns: pd.Series, table: pd.DataFrame) -> NDArray[np.bool_]:
    """Which nouns are filler ("a great time") or name the whole product ("a great hotel")."""
    filler = nouns.isin(FILLER_NOUNS | FUNCTION_WORDS | _whole_product_words(table))
    return (filler | ~nouns.str.contains(r"^\pL.*\pL")).to_numpy(dtype=bool)


def _whole_product_words(table: pd.DataFrame) -> set[str]:
    """Reviewers write "this hotel" or "this camera" of what they review, but "the room" and "the battery"."""
    rows = spread(np.arange(len(table)), _REVIEWS_READ)
    texts = [text for field in TEXT_FIELDS if field in table for text in table[field].iloc[rows].fillna("").tolist()]
    found = re.findall(r"\b(this|the|my|our) (\w+)", " ".join(text[:_CHARACTERS_READ] for text in texts).lower())
    uses, pointed = Counter(word for _, word in found), Counter(word for before, word in found if before == "this")
    return {word for word, count in pointed.items() if count >= max(5, _THIS_SHARE * uses[word])}
