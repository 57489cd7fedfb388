"""Which noun each opinion phrase is about, and which nouns are no side of a product."""

import re
from collections import Counter
from collections.abc import Collection

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from startrack_core.analysis.feature_counts import spread
from startrack_core.analysis.plain_words import (
    ATTRIBUTE_NOUNS,
    FILLER_NOUNS,
    FUNCTION_WORDS,
    SAME_THINGS,
    SIDES_OF_ANYTHING,
)
from startrack_core.analysis.word_forms import singular
from startrack_core.reviews.schema import TEXT_FIELDS

MOST_NOUNS = 250
_FORMS_LISTED = 4
_WORDS_GROUPED = 12_000  # rarer words add next to nothing to any aspect
_REVIEWS_READ, _CHARACTERS_READ = 800, 800
_THIS_SHARE = 0.2
_NOUNS_CHECKED, _MENTIONS_CHECKED, _OWN_SHARE = 80, 40, 0.1
_ABOUT_ONESELF = re.compile(
    r"\b(?:i['’]?m|i am|(?:as|be|been|become|re) an?)(?: (?:not|no|an?|by|means|just|very|pretty))* $", re.I
)


def group_nouns(mentions: pd.DataFrame, wanted: Collection[str] = ()) -> tuple[NDArray[np.intp], pd.DataFrame]:
    """The commonest nouns and the `wanted` ones, and each mention's place among them (-1 if none).

    The table has `noun` (singular), `name` (as mostly written), `forms` and `mentions`, commonest first.
    "batteries" and "battery life" count for "battery".
    """
    heads, modifiers = mentions["noun"].cat, mentions["modifier"].cat
    words = [*heads.categories.tolist(), *modifiers.categories.tolist()]
    known = {word: place for place, word in enumerate(words)}
    modifier_codes = modifiers.codes.to_numpy(dtype=np.int64) + len(heads.categories)
    form_of, forms = pd.factorize(modifier_codes * len(words) + heads.codes.to_numpy())
    modifier, head = np.divmod(forms, max(len(words), 1))
    uses = np.bincount(form_of, minlength=len(forms))

    bases, vocabulary = words.copy(), {*words, *SAME_THINGS, *SAME_THINGS.values()}
    word_uses = np.bincount(np.r_[modifier, head], np.tile(uses, 2), len(words))
    for word in np.argsort(-word_uses, kind="stable")[:_WORDS_GROUPED].tolist():
        bases[word] = _base_form(words[word], vocabulary)
    noun_of_word, nouns = pd.factorize(pd.Index(bases, dtype="str"))
    compound = modifier != known.get("", -1)
    vague = compound & nouns.isin(FILLER_NOUNS | ATTRIBUTE_NOUNS)[noun_of_word[head]]
    about = np.array(np.where(vague, modifier, head))
    for form in np.flatnonzero(compound & ~vague & (uses > 2)).tolist():  # "leg room" is "legroom"
        about[form] = known.get(words[modifier[form]] + words[head[form]], about[form])
    noun_of_form = noun_of_word[about]
    totals = np.bincount(noun_of_form, uses, len(nouns)).astype(int)
    order = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]
    kept = order[(np.arange(len(order)) < MOST_NOUNS) | nouns.isin(wanted)[order]]
    place_of_form = pd.Index(kept).get_indexer(noun_of_form)

    rows = []
    for place, noun in enumerate(kept):
        own = np.flatnonzero(place_of_form == place)
        commonest = own[np.argsort(-uses[own], kind="stable")[:_FORMS_LISTED]]
        written = [f"{words[modifier[form]]} {words[head[form]]}".strip() for form in commonest]
        # "desk" is called "front desk" where that is what most reviews say.
        name = written[0] if 2 * uses[commonest[0]] > totals[noun] else words[about[commonest[0]]]
        rows.append((nouns[noun], name, ", ".join(written), totals[noun]))
    table = pd.DataFrame(rows, columns=["noun", "name", "forms", "mentions"])
    return place_of_form[form_of], table.astype({"noun": "str", "name": "str", "forms": "str", "mentions": int})


def _base_form(word: str, known: Collection[str]) -> str:
    joined = word.replace("-", "")
    word = singular(joined if joined in known else word, known)
    return SAME_THINGS.get(word, word)


def general_nouns(
    nouns: pd.DataFrame, noun_of: NDArray[np.intp], mentions: pd.DataFrame, table: pd.DataFrame
) -> NDArray[np.bool_]:
    """Which nouns are filler ("a great time"), the whole product ("a great hotel"), the writer, names or no nouns."""
    text = sample_text(table)
    general = FILLER_NOUNS | FUNCTION_WORDS | whole_product_words(text) | _proper_names(text)
    general |= set(nouns["noun"].iloc[_about_the_writer(noun_of, mentions, table)]) - SIDES_OF_ANYTHING
    as_opinion = mentions["opinion"].value_counts().reindex(nouns["noun"], fill_value=0).to_numpy()
    mistagged = nouns["noun"].map(is_mistagged).to_numpy(dtype=bool) | (as_opinion > 2 * nouns["mentions"].to_numpy())
    return nouns["noun"].isin(general).to_numpy() | mistagged


def is_mistagged(noun: str) -> bool:
    """The tagger finds nouns in run-on text: "great location Stayed here", "nice room i think"."""
    return noun in FUNCTION_WORDS or bool(re.fullmatch(r".?|\w{3,}[^eb]ed|[\W\d].*", noun))


def sample_text(table: pd.DataFrame) -> str:
    """The beginnings of some reviews from all over the table."""
    rows = spread(np.arange(len(table)), _REVIEWS_READ)
    texts = [text for field in TEXT_FIELDS if field in table for text in table[field].iloc[rows].fillna("").tolist()]
    return "\n".join(text[:_CHARACTERS_READ] for text in texts)


def whole_product_words(text: str) -> set[str]:
    """Reviewers write "this hotel" or "this camera" of what they review, but "the room" and "the battery"."""
    found = re.findall(r" (this|the|my|our) (\w+)", " " + text.lower().replace("\n", " "))
    uses, pointed = Counter(word for _, word in found), Counter(word for before, word in found if before == "this")
    return {word for word, count in pointed.items() if count >= max(5, _THIS_SHARE * uses[word])} - SIDES_OF_ANYTHING


def _about_the_writer(noun_of: NDArray[np.intp], mentions: pd.DataFrame, table: pd.DataFrame) -> list[int]:
    """The nouns that reviewers use of themselves: "I'm not a professional photographer"."""
    rows = spread(np.flatnonzero((noun_of >= 0) & (noun_of < _NOUNS_CHECKED)), 100_000)
    places = mentions[["review", "field", "start"]].iloc[rows].assign(noun=noun_of[rows])
    places = places.sample(frac=1, random_state=0).groupby("noun").head(_MENTIONS_CHECKED)
    texts = {field: table[field].array for field in TEXT_FIELDS if field in table}
    own = [
        bool(_ABOUT_ONESELF.search(texts[field][review][max(start - 30, 0) : start]))
        for review, field, start, _ in places.itertuples(index=False)
    ]
    counts = pd.Series(own, dtype=int).groupby(places["noun"].to_numpy()).agg(["sum", "mean"])
    return counts.index[(counts["sum"] > 2) & (counts["mean"] >= _OWN_SHARE)].tolist()


def _proper_names(text: str) -> set[str]:
    """Words that mostly take a capital inside a sentence, as brands and towns do."""
    uses = Counter(re.findall(r"(?<=[a-z,] )\w+", text))
    return {word.lower() for word, count in uses.items() if word.istitle() and count > 2 * uses[word.lower()] + 1}
