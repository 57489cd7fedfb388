"""Which reviews hold which readable words and phrases. It needs no model, and a project keeps it."""

import json
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals
from scipy.sparse import csr_array

from startrack_core.files import replacing
from startrack_core.language import features as family
from startrack_core.language import words as role
from startrack_core.language.compiled import Array
from startrack_core.language.counts import Counts, common_keys, count
from startrack_core.language.features import AS_WRITTEN, Occurrences, extract, family_of
from startrack_core.language.keys import KeyTable
from startrack_core.language.lexicon_tables import ALL_LEXICONS, LexiconChoice, LexiconTables, lexicon_tables
from startrack_core.language.places import PHRASE_PARTS, Passages
from startrack_core.language.texts import Reviews, Texts, as_texts
from startrack_core.language.tone import review_tones
from startrack_core.language.vocabulary import NUMBER, YEAR
from startrack_core.progress import Progress, silent
from startrack_core.threads import in_threads

MOST_FEATURES = 40_000
_SAMPLE_BYTES = 24 << 20  # the features are chosen from this much text, spread evenly
_FAMILIES = ("words", "n-grams", "phrases", "lm")
_KINDS = {family.WORD: "word", family.PAIR: "word group", family.TRIPLE: "word group"}
_KINDS |= {family.PHRASE: "phrase", family.LM: "lm"}
_EMPTY_WORD = role.FILLER | role.BE | role.HAVE | role.CONTRAST | role.PUNCTUATION
_STAGE = "Finding words and phrases"


@dataclass(frozen=True)
class PhraseIndex:
    matrix: csr_array  # reviews x features, ones
    features: pd.DataFrame  # key, name, kind, lexicons, noun, reviews
    mentions: pd.DataFrame  # a row for each canonical phrase: review, field, start, end, opinion, modifier, noun, tone
    tone: Array  # of each review
    lexicons: LexiconChoice

    def save(self, path: str | Path) -> None:
        tables = {name: np.frombuffer(getattr(self, name).to_parquet(), np.uint8) for name in ("features", "mentions")}
        tables["lexicons"] = np.frombuffer(json.dumps(self.lexicons).encode(), np.uint8)
        with replacing(Path(path)) as draft, draft.open("wb") as file:
            columns = self.matrix.indices.astype(np.uint16)
            np.savez(file, allow_pickle=False, bounds=self.matrix.indptr, columns=columns, tone=self.tone, **tables)

    @classmethod
    def load(cls, path: str | Path) -> "PhraseIndex":
        with np.load(path) as stored:
            features, mentions = (pd.read_parquet(BytesIO(stored[name].tobytes())) for name in ("features", "mentions"))
            mentions = mentions.astype(dict.fromkeys([*PHRASE_PARTS, "field"], "category"))
            chosen, appraisal = json.loads(stored["lexicons"].tobytes())
            matrix = _ones(stored["bounds"], stored["columns"], len(features))
            return cls(matrix, features, mentions, stored["tone"], LexiconChoice(tuple(chosen), appraisal))


def index_reviews(reviews: Reviews, progress: Progress = silent, choice: LexiconChoice = ALL_LEXICONS) -> PhraseIndex:
    texts, lexicons = as_texts(reviews), lexicon_tables(*choice)
    progress(_STAGE, 0)
    features = _choose_features(texts.take(texts.spread(_SAMPLE_BYTES)), lexicons)
    table = KeyTable(features["key"].to_numpy())

    def read(batch: Texts) -> tuple[Counts, pd.DataFrame, Array]:
        passages = Passages(batch, lexicons)
        return count(extract(passages.corpus, _FAMILIES), table), passages.mentions(), review_tones(passages.corpus)

    rows, mentions, tones, done = [], [], [], 0
    for counts, phrases, tone in in_threads(read, texts.batches()):
        rows.append(Counts(counts.bounds, counts.columns.astype(np.uint16), counts.repeats[:0].copy()))
        mentions.append(phrases.assign(review=phrases["review"] + done))
        tones.append(tone)
        done += len(tone)
        progress(_STAGE, 0.3 + 0.7 * done / max(len(texts), 1))
    words = {name: union_categoricals([part.pop(name) for part in mentions]) for name in PHRASE_PARTS}
    bounds, columns, _ = Counts.stack(rows)
    return PhraseIndex(
        _ones(bounds, columns, len(features)),
        features.assign(reviews=sum(np.bincount(part.columns, minlength=len(features)) for part in rows)),
        pd.concat(mentions, ignore_index=True).assign(**words),
        np.where(texts.has_text(), np.concatenate(tones), np.nan),
        choice,
    )


def _ones(bounds: Array, columns: Array, n_features: int) -> csr_array:
    positions = np.int32 if len(columns) < 1 << 31 else np.int64
    parts = np.ones(len(columns), np.float32), columns.astype(positions), bounds.astype(positions)
    return csr_array(parts, shape=(len(bounds) - 1, n_features))


def _choose_features(sample: Texts, lexicons: LexiconTables) -> pd.DataFrame:
    """The commonest readable features, each named after its first occurrence."""

    def read(batch: Texts) -> tuple[Passages, Occurrences]:
        passages = Passages(batch, lexicons)
        return passages, _readable(passages, extract(passages.corpus, _FAMILIES, origins=True))

    batches = list(in_threads(read, sample.batches()))
    everything = [np.ones(len(found.bounds) - 1, bool) for _, found in batches]
    table = KeyTable(common_keys([found for _, found in batches], everything, MOST_FEATURES))
    names, nouns = np.full(len(table), "", object), np.full(len(table), "", object)
    sources, unnamed = np.zeros(len(table) + 1, np.uint8), np.r_[np.ones(len(table), bool), False]
    for passages, found in batches:
        columns = table.find(found.keys)
        found.credit(sources, table)
        waiting = np.flatnonzero(unnamed[columns])
        new, firsts = np.unique(columns[waiting], return_index=True)
        keys, origins = found.keys[waiting[firsts]], found.origins[waiting[firsts]]
        names[new], unnamed[new] = passages.names(keys, origins), False
        phrasal = family_of(keys) >= family.PHRASE
        nouns[new[phrasal]] = passages.head_nouns(origins[phrasal] // (AS_WRITTEN + 1))
    kinds = [_KINDS[kind] for kind in family_of(table.keys).tolist()]
    features = pd.DataFrame({"key": table.keys, "name": names, "kind": kinds, "lexicons": sources[:-1], "noun": nouns})
    features = features.astype({"name": "str", "kind": "str", "noun": "str"})
    # The phrase "nice room" covers the word group "nice room", and "room was nice" too.
    covered = (features["kind"] == "word group") & features["name"].isin(features["name"][features["kind"] == "phrase"])
    return features[~covered].reset_index(drop=True)


def _readable(passages: Passages, found: Occurrences) -> Occurrences:
    """Leave out punctuation, bare function words and fragments such as "of the" or "room was"."""
    corpus, families = passages.corpus, family_of(found.keys)
    first, last = passages.token_ranges(found.keys, found.origins)
    numeric = np.isin(passages.tokens.vocabulary.shapes, (NUMBER, YEAR))
    opens_well = (corpus.roles & _EMPTY_WORD == 0)[corpus.words]
    ends_well = ((corpus.roles & (_EMPTY_WORD | role.NEGATOR | role.DEGREE) == 0) & ~numeric)[corpus.words]
    breaks = np.cumsum(corpus.opens | (corpus.roles & role.PUNCTUATION != 0)[corpus.words], dtype=np.int32)
    kept = (families >= family.PHRASE) | (opens_well[first] & ends_well[last] & (breaks[first] == breaks[last]))
    rows = np.flatnonzero(kept)
    return Occurrences(found.keys[rows], np.searchsorted(rows, found.bounds), found.lexicons[rows], found.origins[rows])
