"""What customers really wrote, behind a feature such as `[Increase] [Positive] room`."""

import re
from collections import Counter
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from startrack_core.analysis.feature_counts import spread
from startrack_core.analysis.filters import Rows, as_mask
from startrack_core.analysis.plain_words import FUNCTION_WORDS, LOOSE_ENDS, NEGATIONS, NO_VERDICT, TWO_SIDED, VERDICTS
from startrack_core.language.places import PHRASE_PARTS, locate
from startrack_core.reviews.schema import TEXT_FIELDS

if TYPE_CHECKING:
    from startrack_core.language.index import PhraseIndex

MOST_READ = 200
_SAMPLE = 4000
_PASSAGES = 24
_USUAL = 0.6
_ONE_PRODUCT = 0.5
_DESCRIPTIVE = NO_VERDICT - set(VERDICTS)
_WORD_OR_MARK = re.compile(r"[\w']+|\S|\n")


class Usage:
    """How a sample of reviews uses some features. A feature is its place in `columns`."""

    def __init__(self, table: pd.DataFrame, index: "PhraseIndex", columns: NDArray[np.intp], rows: Rows) -> None:
        self._table, self._index = table, index
        self._sample = spread(np.flatnonzero(as_mask(rows, len(table))), _SAMPLE)
        self._held = index.matrix[self._sample][:, columns].tocsc()
        features = index.features.iloc[columns]
        self.names, self.kinds, self.nouns = (features[column].tolist() for column in ("name", "kind", "noun"))
        self._contexts: dict[int, list[tuple[list[str], str, list[str]]]] = {}

    def overlaps(self) -> NDArray[np.float64]:
        """For each pair of features, the share of the rarer one's reviews that hold both."""
        both = (self._held.T @ self._held).toarray()
        return both / np.maximum(np.minimum.outer(both.diagonal(), both.diagonal()), 1)

    def is_about_one_product(self, place: int) -> bool:
        """Whether one of many products has most of its uses, as with a waiter's name or a street."""
        holders = self._products[self._holders(place)]
        uses = np.bincount(holders, minlength=1)
        usual_share = np.mean(self._products == uses.argmax())
        return len(holders) > 2 and uses.max() / len(holders) > _ONE_PRODUCT + 2 * usual_share

    def is_cut_short(self, place: int) -> bool:
        """Whether a group of words nearly always runs on into varying others, as "takes great" does."""
        if self.kinds[place] != "word group" or len(contexts := self._context(place)) < 3:
            return False
        taken = len(_usual_words([after for _, _, after in contexts]))
        following = ["".join(after[taken : taken + 1]) for _, _, after in contexts]
        return bool(np.mean([word.isalnum() and word not in FUNCTION_WORDS for word in following]) > _USUAL)

    def is_rightly_tagged(self, place: int) -> bool:
        """False where a general lexicon hears an opinion that reviews don't hold: "open box", "other colors"."""
        if self.kinds[place] != "lm":
            return True
        phrases = self._phrases_behind(place)
        tones, said = phrases["tone"], self._index.mentions["opinion"].array.categories[phrases["opinion"]].tolist()
        last_words = [opinion.rpartition(" ")[2] for opinion in said]
        agreeing = np.sign(tones) == polarity(self.names[place])
        agreeing |= (tones == 0) & np.array([word in TWO_SIDED for word in last_words], dtype=bool)
        agreeing &= np.array([word not in _DESCRIPTIVE for word in last_words], dtype=bool)
        return 2 * int(agreeing.sum()) >= len(tones)

    def wordings(self, place: int, most: int = 3) -> list[str]:
        """The commonest phrases behind an LM-feature, or the longer phrase that a word is mostly part of."""
        if self.kinds[place] == "lm":
            phrases = self._phrases_behind(place)
            uses = Counter(zip(*(phrases[part].tolist() for part in PHRASE_PARTS), strict=True))
            names = [self._index.mentions[part].array.categories for part in PHRASE_PARTS]
            return [
                " ".join(word for own, code in zip(names, codes, strict=True) if (word := own[code]))
                for codes, _ in uses.most_common(most)
            ]
        if self.kinds[place] == "phrase" or len(contexts := self._context(place)) < 3:
            return []
        written = Counter(middle for _, middle, _ in contexts).most_common(1)[0][0]
        contexts = [context for context in contexts if context[1] == written]
        before = _usual_words([earlier for earlier, _, _ in contexts])
        after = _usual_words([later for _, _, later in contexts])
        while after and after[-1] in LOOSE_ENDS:
            after.pop()
        while before and before[-1] in ("a", "an", "the", "and", "but"):
            before.pop()
        whole = " ".join([*reversed(before), written, *after])
        return [] if whole == self.names[place] else [whole]

    def _holders(self, place: int) -> NDArray[np.intp]:
        return self._held.indices[self._held.indptr[place] : self._held.indptr[place + 1]]

    @cached_property
    def _products(self) -> NDArray[np.intp]:
        return self._table["product"].iloc[self._sample].factorize(use_na_sentinel=False)[0]

    def _phrases_behind(self, place: int) -> dict[str, NDArray]:
        """Where a review has just one phrase about a noun, that must be the one behind its features of that noun."""
        phrases = self._lone_phrases
        own = np.flatnonzero(phrases["noun"] == self._noun_codes[place])
        own = own[np.isin(phrases["review"][own], self._sample[self._holders(place)])]
        return {name: values[own] for name, values in phrases.items()}

    @cached_property
    def _noun_codes(self) -> NDArray[np.intp]:
        return self._index.mentions["noun"].cat.categories.get_indexer(self.nouns)

    @cached_property
    def _lone_phrases(self) -> dict[str, NDArray]:
        """The sample's phrases that share their noun with no other in the review; words are codes."""
        mentions = self._index.mentions
        columns = {part: mentions[part].array.codes for part in PHRASE_PARTS}
        columns |= {name: mentions[name].to_numpy() for name in ("review", "tone")}
        rows = np.flatnonzero(as_mask(self._sample, len(self._table)).take(columns["review"]))
        pairs = pd.Series(columns["review"][rows].astype(np.int64) << 32 | columns["noun"][rows])
        rows = rows[~pairs.duplicated(keep=False).to_numpy()]
        return {name: values[rows] for name, values in columns.items()}

    def _context(self, place: int) -> list[tuple[list[str], str, list[str]]]:
        """For some uses: the words before (nearest first), the feature as written, and the words after."""
        if place not in self._contexts:
            words = [
                r"(?:\w*n't|(?:can)?not)" if word == "not" else re.escape(word) for word in self.names[place].split()
            ]
            # A pattern that opens with plain letters is found many times faster than one that opens with a boundary.
            pattern = re.compile(" ?".join(words) + r"\b")
            rows = self._sample[spread(self._holders(place), _PASSAGES)].tolist()
            passages = zip(*([field[row].as_py() or "" for row in rows] for field in self._fields), strict=True)
            texts = ("\n".join(fields).lower().replace("’", "'") for fields in passages)
            self._contexts[place] = [
                (
                    _WORD_OR_MARK.findall(text[max(match.start() - 60, 0) : match.start()])[:-4:-1],
                    match.group(),
                    _WORD_OR_MARK.findall(text[match.end() : match.end() + 60])[:4],
                )
                for text in texts
                for match in islice(
                    (at for at in pattern.finditer(text) if not text[at.start() - 1 : at.start()].isalnum()), 1
                )
            ]
        return self._contexts[place]

    @cached_property
    def _fields(self) -> list[pa.Array]:
        return [pa.array(self._table[field], pa.large_string()) for field in TEXT_FIELDS if field in self._table]


def polarity(name: str) -> int:
    """1 for an LM-feature that praises, -1 for one that blames, and 0 for any other feature."""
    sign = -1 if "Negative]" in name else int("Positive]" in name)
    return sign if NEGATIONS.isdisjoint(name.split()) else -sign


def _usual_words(runs: list[list[str]]) -> list[str]:
    """The words that most runs begin with."""
    usual: list[str] = []
    while len(usual) < 3:
        starts = Counter(run[len(usual)] for run in runs if run[: len(usual)] == usual and len(run) > len(usual))
        word, count = starts.most_common(1)[0] if starts else ("", 0)
        if count < max(_USUAL * len(runs), 3) or not word[0].isalnum():
            break
        usual.append(word)
    return usual


def feature_places(table: pd.DataFrame, index: "PhraseIndex", column: int, rows: NDArray[np.intp]) -> pd.DataFrame:
    """Where a feature stands in up to MOST_READ of the rows: review (row position), field, start, end, wording."""
    sample = spread(rows, MOST_READ)
    key, name = (index.features[part].iloc[column] for part in ("key", "name"))
    places = locate(text_of(table, sample), key, name, index.lexicons)
    return places.assign(review=sample[places["review"].to_numpy()])


def count_wordings(places: pd.DataFrame) -> pd.DataFrame:
    """Each wording with the number of reviews that use it, commonest first."""
    return places.drop_duplicates(["review", "wording"])["wording"].value_counts().rename("reviews").reset_index()


def text_of(table: pd.DataFrame, rows: NDArray[np.intp]) -> pd.DataFrame:
    """The text fields of a few reviews."""
    return table[[field for field in TEXT_FIELDS if field in table]].iloc[rows].reset_index(drop=True)
