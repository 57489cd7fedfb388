"""Reviews as counts of a model's features. Every method that reads LM-features starts here."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from startrack_core.language.compiled import Array, kernel
from startrack_core.language.corpus import analyse
from startrack_core.language.counts import Counts, common_keys, count
from startrack_core.language.features import Occurrences, extract
from startrack_core.language.keys import KeyTable
from startrack_core.language.lexicon_tables import LexiconTables, lexicon_tables
from startrack_core.language.places import Passages
from startrack_core.language.texts import Texts
from startrack_core.language.tokens import Tokens, tokenize
from startrack_core.language.tone import tone_profile
from startrack_core.learning.folds import FINAL, N_FOLDS
from startrack_core.learning.scorer import FoldOf, Lesson, Scored, Settings, State
from startrack_core.progress import Progress, portion
from startrack_core.threads import in_threads

MOST_FEATURES = 1 << 17
TERM_WEIGHTS = np.r_[0, 1 + np.log(np.arange(1, 256))].astype(np.float32)
"""Sublinear tf, by the number of repeats."""

_VOCABULARY_BYTES = 16 << 20  # enough text to meet the commonest features
Result = TypeVar("Result")


class Counted(NamedTuple):
    """One batch of reviews."""

    counts: Counts
    occurrences: Array  # in each review, known or not
    profile: Array  # what the lexicons make of each review, and its length

    def matrix(self, n_features: int) -> csr_array:
        bounds, columns, repeats = self.counts
        parts = TERM_WEIGHTS.take(repeats), columns.view(np.int32), bounds.astype(np.int32)
        return csr_array(parts, shape=(len(self.occurrences), n_features))

    def familiarity(self, fold: Array, paired: Array) -> Array:
        """A training review gets no credit for the `paired` features, which are known only because it holds them."""
        bounds, columns, repeats = self.counts
        if (fold != FINAL).any():
            repeats = repeats * ~(paired[columns] & np.repeat(fold != FINAL, np.diff(bounds)))
        known = np.add.reduceat(np.r_[repeats, 0], bounds[:-1], dtype=np.int32)
        return np.asarray(known * (np.diff(self.counts.bounds) > 0) / np.maximum(self.occurrences, 1), np.float32)


ScoreBatch = Callable[[Counted, Array], Array]
"""Scores for a batch, each review by the model of its fold."""


class Featuriser:
    def __init__(self, settings: Settings, families: Iterable[str]) -> None:
        self.settings, self.families = settings, tuple(name for name in families if name in settings.families)

    @property
    def lexicons(self) -> LexiconTables:
        return lexicon_tables(self.settings.lexicons, self.settings.appraisal)

    @cached_property
    def table(self) -> KeyTable:
        return KeyTable(self.keys)

    @cached_property
    def paired(self) -> Array:
        """The features that just two training reviews hold, the fewest that get one into the vocabulary."""
        return np.asarray(self.all_holders[:-1].sum(axis=1) == 2)

    def learn(self, lesson: Lesson, progress: Progress) -> list[Counted]:
        """Choose the vocabulary, without a look at the ratings, and count it in the training reviews."""
        texts, _ = lesson.texts, self.lexicons  # built once, before the threads start
        stage, sample = "Reading the reviews", texts.spread(_VOCABULARY_BYTES)
        share = len(sample) / (len(sample) + len(texts))

        def read(batch: Texts) -> tuple[Occurrences, Array]:
            return self._read(tokenize(batch.passages()))

        first = list(_by_batch(read, texts.take(sample), stage, portion(progress, 0, share)))
        counted = np.split(lesson.original[sample], np.cumsum([len(profile) for _, profile in first])[:-1])
        self.keys = common_keys([found for found, _ in first], counted, MOST_FEATURES)
        self.sources, table = np.zeros(len(self.keys), np.uint8), self.table
        for found, _ in first:
            found.credit(self.sources, table)
        if len(sample) == len(texts):
            return list(in_threads(lambda reading: self._count(*reading), first))
        del first
        return list(_by_batch(lambda batch: self._count(*read(batch)), texts, stage, portion(progress, share, 1)))

    def holders(self, counts: Counts, lesson: Lesson) -> Array:
        """Fold x feature x level: the reviews that hold each feature, outside each fold and last in all.

        A last feature is held by every review.
        """
        n_levels = self.settings.n_levels
        cells = np.where(lesson.original, lesson.fold.astype(int) * n_levels + lesson.levels, -1)
        inside = np.zeros((N_FOLDS + 1, len(self.keys) + 1, n_levels), np.int32)
        _tally(counts.bounds, counts.columns, cells, inside)
        self.all_holders = inside.sum(axis=0, dtype=np.int32)
        return np.asarray(np.subtract(self.all_holders, inside, out=inside))

    def score(self, texts: Texts, fold_of: FoldOf, score_batch: ScoreBatch, progress: Progress) -> Scored:
        _ = self.lexicons, self.table  # built once, before the threads start

        def scored(batch: Texts) -> Scored:
            tokens = tokenize(batch.passages())
            counted, fold = self._count(*self._read(tokens)), fold_of(tokens)
            return Scored(score_batch(counted, fold), fold, counted.familiarity(fold, self.paired))

        return Scored.stack(list(_by_batch(scored, texts, "Rating the reviews", progress)))

    def score_counted(self, batches: Sequence[Counted], fold: Array, score_batch: ScoreBatch) -> Scored:
        folds = np.split(fold, np.cumsum([len(batch.occurrences) for batch in batches])[:-1])
        work = zip(batches, folds, strict=True)

        def scored(job: tuple[Counted, Array]) -> Scored:
            return Scored(score_batch(*job), job[1], job[0].familiarity(job[1], self.paired))

        return Scored.stack(list(in_threads(scored, work)))

    def describe(self, review: Texts) -> tuple[Counted, pd.DataFrame]:
        """One review's counts, and its known occurrences: name, place, column, and part of that column's tf."""
        passages = Passages(review, self.lexicons)
        found = extract(passages.corpus, self.families, origins=True)
        rows, columns, parts = self._known(found)
        described = passages.describe(found, rows).astype({"field": "str"})[["name", "field", "start", "end"]]
        return self._count(found, tone_profile(passages.corpus)), described.assign(column=columns, tf=parts)

    def state(self) -> State:
        return {"keys": self.keys, "sources": self.sources, "holders": self.all_holders}

    def restore(self, state: State) -> None:
        self.keys, self.sources, self.all_holders = state["keys"], state["sources"], state["holders"]

    def _read(self, tokens: Tokens) -> tuple[Occurrences, Array]:
        corpus = analyse(tokens, self.lexicons)
        return extract(corpus, self.families), tone_profile(corpus)

    def _known(self, found: Occurrences) -> tuple[Array, Array, Array]:
        """Of one review's occurrences, the known ones: their rows, their columns and their parts of the tf."""
        columns = self.table.find(found.keys)
        rows = np.flatnonzero(columns >= 0)
        _, which, repeats = np.unique(columns[rows], return_inverse=True, return_counts=True)
        return rows, columns[rows], (TERM_WEIGHTS.take(repeats, mode="clip") / repeats)[which]

    def _count(self, found: Occurrences, profile: Array) -> Counted:
        return Counted(count(found, self.table), np.diff(found.bounds), profile)


def by_model(fold: Array) -> Iterator[tuple[int, Array | slice]]:
    """Each model that a batch needs, with its rows."""
    models = np.unique(fold).tolist() or [FINAL]
    for model in models:
        yield model, np.flatnonzero(fold == model) if len(models) > 1 else slice(None)


def _by_batch(work: Callable[[Texts], Result], texts: Texts, stage: str, progress: Progress) -> Iterator[Result]:
    batches = list(texts.batches())
    progress(stage, 0)
    for done, result in enumerate(in_threads(work, batches), start=1):
        progress(stage, done / len(batches))
        yield result


@kernel
def _tally(bounds: Array, columns: Array, cells: Array, inside: Array) -> None:
    for review in range(len(cells)):
        if cells[review] >= 0:
            own, level = inside[cells[review] // inside.shape[2]], np.uint64(cells[review] % inside.shape[2])
            for entry in range(bounds[review], bounds[review + 1]):
                own[columns[np.uint64(entry)], level] += 1
            own[len(own) - 1, level] += 1
