"""The chosen lexicons merged into arrays that the kernels can read."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from startrack_core.errors import StarTrackError
from startrack_core.language import lexicons
from startrack_core.language.compiled import Array
from startrack_core.language.inflection import PARTS_OF_SPEECH
from startrack_core.language.keys import KeyTable, word_keys
from startrack_core.language.lexicons import LEXICONS
from startrack_core.language.words import DEGREE, NEGATOR, words_in

ADJECTIVE, ADVERB, NOUN, VERB = range(4)
APPRAISAL = list(LEXICONS).index("appraisal")
# A view is one way to rewrite a phrase: each lexicon has a simple one, and may have a finer one.
N_VIEWS = 2 * len(LEXICONS)
APPRAISAL_VIEW = 2 * APPRAISAL
NO_LABEL, FLIP, INCREASE, DECREASE = range(4)


@dataclass(frozen=True)
class LexiconTables:
    words: KeyTable
    labels: Array  # word x part of speech x view -> label; the last word stands for all unknown ones
    valences: Array  # word x part of speech x lexicon -> -1 to 1
    label_names: list[str]
    label_keys: Array
    flipped: Array  # label -> what [Flip] turns it into


class LexiconChoice(NamedTuple):
    """The arguments of `lexicon_tables`, in a form that can be saved."""

    chosen: tuple[str, ...] = tuple(LEXICONS)
    appraisal: str | None = None


ALL_LEXICONS = LexiconChoice()


def lexicon_tables(chosen: tuple[str, ...] = tuple(LEXICONS), appraisal: str | None = None) -> LexiconTables:
    """`appraisal` is the text of that lexicon, where it is not the bundled one."""
    return _merged(frozenset(chosen), appraisal or lexicons.read_appraisal())


@lru_cache(maxsize=4)
def _merged(chosen: frozenset[str], appraisal: str) -> LexiconTables:
    if unknown := chosen - set(LEXICONS):
        raise StarTrackError(f"There is no lexicon “{min(unknown)}”. Choose among: {', '.join(LEXICONS)}.")
    readers = {
        "sentiwordnet": lambda: _without_modifiers(lexicons.sentiwordnet()),
        "inquirer": lambda: _without_modifiers(lexicons.inquirer()),
        "appraisal": lambda: lexicons.appraisal(appraisal),
    }
    tables = {position: readers[name]() for position, name in enumerate(LEXICONS) if name in chosen}
    keys = {position: word_keys(table["word"]) for position, table in tables.items()}
    words = KeyTable(pd.unique(np.concatenate([np.empty(0, np.uint64), *keys.values()])))
    found = {name for table in tables.values() for view in ("simple", "fine") for name in table[view].unique()}
    first = ["", lexicons.FLIP, lexicons.INCREASE, lexicons.DECREASE]
    names = pd.Index(first + sorted((found | set(map(lexicons.flipped, found))) - set(first)))
    labels = np.zeros((len(words) + 1, len(PARTS_OF_SPEECH), N_VIEWS), np.int16)
    valences = np.zeros((len(words) + 1, len(PARTS_OF_SPEECH), len(LEXICONS)), np.float32)
    for position, table in tables.items():
        cell = words.find(keys[position]), _positions(table["pos"], pd.Index(PARTS_OF_SPEECH))
        labels[*cell, 2 * position] = _positions(table["simple"], names)
        labels[*cell, 2 * position + 1] = _positions(table["fine"], names)
        valences[*cell, position] = table["valence"]
    flipped = names.get_indexer([lexicons.flipped(name) for name in names]).clip(0).astype(np.int16)
    return LexiconTables(words, labels, valences, names.tolist(), word_keys(names.tolist()), flipped)


def _without_modifiers(table: pd.DataFrame) -> pd.DataFrame:
    return table[~table["word"].isin(words_in(NEGATOR | DEGREE))]


def _positions(values: pd.Series, among: pd.Index) -> Array:
    codes, distinct = values.factorize()
    return np.asarray(among.get_indexer(distinct)[codes])
