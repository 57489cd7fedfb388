"""Features back in words: their names, and where they stand in the text.

Both always come from the occurrence itself and never from its key, so two features
that shared a key could not lend each other a name.
"""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property

import numpy as np
import pandas as pd

from startrack_core.language import features as family
from startrack_core.language import phrases as grammar
from startrack_core.language.compiled import Array
from startrack_core.language.corpus import N_FIELDS, analyse
from startrack_core.language.features import AS_WRITTEN, Occurrences, extract, family_of, phrase_symbols
from startrack_core.language.lexicon_tables import ALL_LEXICONS, LexiconChoice, LexiconTables, lexicon_tables
from startrack_core.language.texts import Reviews, Texts, as_texts
from startrack_core.language.tokens import tokenize
from startrack_core.language.tone import phrase_tones
from startrack_core.language.words import NO_CONTENT
from startrack_core.reviews.schema import TEXT_FIELDS

PHRASE_PARTS = ("opinion", "modifier", "noun")
_NOTES = {family.NEGATED: "not … {}", family.OPENING: "{} (at the start)", family.CLOSING: "{} (at the end)"}


class Passages:
    """An analysed batch that can be asked about its occurrences and phrases."""

    def __init__(self, batch: Texts, lexicons: LexiconTables) -> None:
        self.tokens = tokenize(batch.passages())
        self.corpus = analyse(self.tokens, lexicons)
        vocabulary = self.tokens.vocabulary
        self.symbol_name = cache(
            lambda symbol: (
                vocabulary.name(symbol) if symbol < len(vocabulary) else lexicons.label_names[symbol - len(vocabulary)]
            )
        )

    @cached_property
    def phrase_tokens(self) -> tuple[Array, Array]:
        """The first and last token of each phrase, from its adverbs or negator to its nouns."""
        phrases = self.corpus.phrases
        first = np.minimum(phrases[:, grammar.AP_START], phrases[:, grammar.NOUNS_START])
        negator = phrases[:, grammar.OUTER_NEGATOR]
        last = np.maximum(phrases[:, grammar.AP_END], phrases[:, grammar.NOUNS_END]) - 1
        return np.where(negator < 0, first, negator), last

    def token_ranges(self, keys: Array, origins: Array) -> tuple[Array, Array]:
        """The first and last token of each occurrence."""
        families = family_of(keys)
        first, last = origins - np.where(families <= family.TRIPLE, families, 0), origins.copy()
        for kind in {family.LINKED, family.TAGGED}.intersection(np.unique(families).tolist()):
            first[families == kind] = self._partners(kind)[origins[families == kind]]
        phrasal = families >= family.PHRASE
        first[phrasal], last[phrasal] = (ends[origins[phrasal] // (AS_WRITTEN + 1)] for ends in self.phrase_tokens)
        return first, last

    def _partners(self, kind: int) -> Array:
        """For each token, the one before it in a pair of this family; itself where it has none."""
        tokens = np.arange(len(self.corpus.words))
        eligible = (self.corpus.roles[self.corpus.words] & NO_CONTENT == 0) | (kind == family.TAGGED)
        before = np.maximum.accumulate(np.r_[-1, np.where(eligible, tokens, -1)[:-1]])
        return np.where(before >= np.maximum.accumulate(tokens * self.corpus.opens), before, tokens)

    def names(self, keys: Array, origins: Array) -> list[str]:
        families = family_of(keys)
        phrasal = iter(phrase_symbols(self.corpus, origins[families >= family.PHRASE]).tolist())
        names = []
        for kind, first, last in zip(families.tolist(), *self.token_ranges(keys, origins), strict=True):
            symbols = next(phrasal) if kind >= family.PHRASE else self.corpus.words[first : last + 1].tolist()
            names.append(_NOTES.get(kind, "{}").format(" ".join(self.symbol_name(s) for s in symbols if s >= 0)))
        return names

    def places(self, first: Array, last: Array) -> pd.DataFrame:
        """The review, the field and the characters of ranges of tokens."""
        bounds = self.corpus.bounds
        field, review = np.divmod(np.searchsorted(bounds, first, side="right") - 1, max(len(bounds) // N_FIELDS, 1))
        start, end = self.tokens.places[first, 0], self.tokens.places[last, 1]
        field = pd.Categorical.from_codes(field, TEXT_FIELDS)
        return pd.DataFrame({"review": review.astype(np.int32), "field": field, "start": start, "end": end})

    def describe(self, found: Occurrences, rows: Array) -> pd.DataFrame:
        """The places and names of some occurrences."""
        keys, origins = found.keys[rows], found.origins[rows]
        names = pd.array(self.names(keys, origins), "str")
        return self.places(*self.token_ranges(keys, origins)).assign(name=names)

    def head_nouns(self, phrases: Array | slice = slice(None)) -> pd.Categorical:
        nouns_end = self.corpus.phrases[phrases, grammar.NOUNS_END]
        return self._spelled(nouns_end - 1, nouns_end)

    def mentions(self) -> pd.DataFrame:
        """One row a canonical phrase: "not very good" is its opinion, "battery" its modifier, "life" its noun."""
        phrases = self.corpus.phrases.T
        return self.places(*self.phrase_tokens).assign(
            opinion=self._spelled(phrases[grammar.AP_START], phrases[grammar.AP_END], phrases[grammar.OUTER_NEGATOR]),
            modifier=self._spelled(phrases[grammar.NOUNS_START], phrases[grammar.NOUNS_END] - 1),
            noun=self.head_nouns(),
            tone=phrase_tones(self.corpus),
        )

    def _spelled(self, starts: Array, stops: Array, before: Array | int = -1) -> pd.Categorical:
        """The words of short ranges of tokens, each after its token in `before` if that is not -1."""
        ranges = starts[:, None] + np.arange((stops - starts).max(initial=0))
        tokens = np.column_stack([np.broadcast_to(before, len(starts)), np.where(ranges < stops[:, None], ranges, -1)])
        words = np.where(tokens < 0, -1, self.corpus.words[tokens].astype(np.int64))
        codes = np.zeros(len(words), np.int64)
        for column in words.T:
            codes = pd.factorize(codes << 32 | column + 1)[0]
        distinct = words[np.unique(codes, return_index=True)[1]].tolist()
        written = [" ".join([self.symbol_name(word) for word in row if word >= 0]) for row in distinct]
        merged, names = pd.Series(written, dtype="str").factorize()
        return pd.Categorical.from_codes(merged[codes], names)


def feature_names(reviews: Reviews, families: Iterable[str], lexicons: LexiconTables | None = None) -> pd.DataFrame:
    """Every occurrence of the features of some families, with its place, name, key and lexicons."""
    parts = []
    for offset, passages in _analysed(reviews, lexicons):
        found = extract(passages.corpus, families, origins=True)
        part = passages.describe(found, np.arange(len(found.keys)))
        parts.append(part.assign(review=part["review"] + offset, key=found.keys, lexicons=found.lexicons))
    return pd.concat(parts, ignore_index=True)


def locate(reviews: Reviews, key: int, name: str, choice: LexiconChoice = ALL_LEXICONS) -> pd.DataFrame:
    """Where one feature stands in some reviews, with the wording that gave rise to it there."""
    kind = family_of(np.array([key], np.uint64))[0]
    wanted = [group for group, members in family.FAMILIES.items() if kind in members]
    parts = []
    for offset, passages in _analysed(reviews, lexicon_tables(*choice)):
        found = extract(passages.corpus, wanted, origins=True)
        rows = np.flatnonzero(found.keys == np.uint64(key))
        origins = found.origins[rows]
        if kind == family.LM:
            origins = origins - origins % (AS_WRITTEN + 1) + AS_WRITTEN
        part = passages.describe(found, rows).assign(wording=pd.array(passages.names(found.keys[rows], origins), "str"))
        parts.append(part[part["name"] == name].drop(columns="name").assign(review=lambda p, o=offset: p["review"] + o))
    return pd.concat(parts, ignore_index=True)


def opinion_phrases(reviews: Reviews) -> pd.DataFrame:
    """Each canonical phrase of some reviews: the columns of `Passages.mentions`, and `phrase`."""
    parts = []
    for offset, passages in _analysed(reviews):
        part = passages.mentions()
        origins = np.arange(len(part), dtype=np.int32) * (AS_WRITTEN + 1) + AS_WRITTEN
        names = passages.names(np.full(len(part), family.PHRASE << 2, np.uint64), origins)
        parts.append(part.assign(review=part["review"] + offset, phrase=pd.array(names, "str")))
    return pd.concat(parts, ignore_index=True).astype(dict.fromkeys(PHRASE_PARTS, "str"))


def _analysed(reviews: Reviews, lexicons: LexiconTables | None = None) -> Iterator[tuple[int, Passages]]:
    offset = 0
    for batch in as_texts(reviews).batches():
        yield offset, Passages(batch, lexicons or lexicon_tables())
        offset += len(batch)
