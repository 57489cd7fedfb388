"""The pros-and-cons paper's method: opinion phrases from a CRF, F-score selection, and a weighted SVM."""

import warnings

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, hstack, vstack
from sklearn.feature_selection import f_classif

from startrack_core.language.compiled import Array
from startrack_core.language.counts import Counts
from startrack_core.language.features import Occurrences
from startrack_core.language.opinion_features import TOTALS, read_opinions
from startrack_core.language.texts import Texts
from startrack_core.language.tokens import Tokens, tokenize
from startrack_core.learning.featuriser import Counted, Featuriser, by_model
from startrack_core.learning.folds import N_FOLDS
from startrack_core.learning.paper import lengths, one_against_rest, tf_idf
from startrack_core.learning.scorer import FoldOf, Lesson, Scored, Settings, State
from startrack_core.learning.selection import penetration
from startrack_core.progress import Progress, portion
from startrack_core.reviews.schema import TEXT_FIELDS

REDUCTION = 0.1
FEWEST_PHRASES = 100
_COST = 1.0
_TOTALS_UNIT = 2.0  # brings the logarithms of the counts to about the size of the tf-idf values
_LEARNED = ("idf", "weights", "intercepts", "usual_totals")


class OpinionFeaturiser(Featuriser):
    """Its features are the CRF's phrases, and a review's profile is its `TOTALS`."""

    def _read(self, tokens: Tokens) -> tuple[Occurrences, Array]:
        opinions = read_opinions(tokens)
        return opinions.phrases, opinions.totals

    def describe(self, review: Texts) -> tuple[Counted, pd.DataFrame]:
        opinions = read_opinions(tokenize(review.passages()))
        rows, columns, parts = self._known(opinions.phrases)
        texts = review.passages().to_pylist()
        described = pd.DataFrame(
            [(texts[at][start:end].lower(), TEXT_FIELDS[at], start, end) for at, start, end in opinions.places[rows]],
            columns=["name", "field", "start", "end"],
        ).astype({"name": "str", "field": "str", "start": int, "end": int})
        return self._count(opinions.phrases, opinions.totals), described.assign(column=columns, tf=parts)


class ProsConsScorer:
    """Its scores are each level's margin against the rest. The weights are the phrases', and then the totals'."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.featuriser = settings, OpinionFeaturiser(settings, ())

    def fit(self, lesson: Lesson, progress: Progress) -> Scored:
        batches = self.featuriser.learn(lesson, portion(progress, 0, 0.5))
        holders = self.featuriser.holders(Counts.stack([batch.counts for batch in batches]), lesson).sum(axis=2)
        n_phrases, n_levels = len(self.featuriser.keys), self.settings.n_levels
        phrases = vstack([batch.matrix(n_phrases) for batch in batches], format="csr")
        counts = np.concatenate([batch.profile for batch in batches])
        self.usual_totals = np.log1p(counts).sum(axis=0) / max(counts.any(axis=1).sum(), 1)
        totals = csr_array(self._totals(counts))
        self.idf = np.zeros((N_FOLDS + 1, n_phrases), np.float32)
        self.weights = np.zeros((N_FOLDS + 1, n_phrases + len(TOTALS), n_levels), np.float32)
        self.intercepts = np.zeros((N_FOLDS + 1, n_levels), np.float32)
        for model, reviews in enumerate(holders):
            progress("Choosing opinion phrases and learning their weights", 0.5 + 0.5 * model / len(holders))
            rows = np.flatnonzero(lesson.fold != model)
            own, levels = phrases[rows], lesson.levels[rows]
            if len(np.unique(levels)) < 2:
                continue
            idf = (reviews[:-1] >= 2) * (1 + np.log(reviews[-1] / np.maximum(reviews[:-1], 1)))
            kept = best_by_f_score(tf_idf(own, idf), levels, self.settings.reduction or REDUCTION)
            self.idf[model, kept] = idf[kept]
            inputs = hstack([tf_idf(own[:, kept], idf[kept]), totals[rows]], format="csr")
            columns = np.r_[kept, n_phrases + np.arange(len(TOTALS))]
            self.weights[model, columns], self.intercepts[model] = one_against_rest(
                inputs, levels, self.settings, _COST
            )
        return self.featuriser.score_counted(batches, lesson.fold, self._scores)

    def score(self, texts: Texts, fold_of: FoldOf, progress: Progress) -> Scored:
        return self.featuriser.score(texts, fold_of, self._scores, progress)

    def _scores(self, batch: Counted, fold: Array) -> Array:
        phrases, totals = batch.matrix(self.idf.shape[1]), csr_array(self._totals(batch.profile))
        scores = np.empty((len(fold), self.settings.n_levels), np.float32)
        for model, rows in by_model(fold):
            inputs = hstack([tf_idf(phrases[rows], self.idf[model]), totals[rows]], format="csr")
            scores[rows] = inputs @ self.weights[model] + self.intercepts[model]
        return scores

    def _totals(self, counts: Array) -> Array:
        """How far each count is from the usual one. A review with neither field has not said that it has no cons."""
        return np.asarray((np.log1p(counts) - self.usual_totals) * counts.any(axis=1, keepdims=True) / _TOTALS_UNIT)

    def spreads(self) -> Array:
        return np.full(self.settings.n_levels, 2.0)

    def own_levels(self, scores: Array) -> None:
        return None

    def explain(self, review: Texts, fold: int, direction: Array) -> tuple[pd.DataFrame, float]:
        batch, found = self.featuriser.describe(review)
        columns, idf, weights = found.pop("column").to_numpy(), self.idf[fold], self.weights[fold] @ direction
        values = found.pop("tf") * idf[columns] / lengths(batch.matrix(len(idf)), idf)[0]
        of_totals = self._totals(batch.profile)[0] * weights[len(idf) :]
        whole = pd.DataFrame({"name": TOTALS, "field": "", "start": -1, "end": -1, "contribution": of_totals})
        rows = pd.concat([found.assign(contribution=values * weights[columns]), whole])
        return rows[rows["contribution"] != 0].reset_index(drop=True), float(self.intercepts[fold] @ direction)

    def penetration(self, direction: Array) -> pd.DataFrame:
        """No lexicon makes any of its features."""
        return penetration(self.featuriser.all_holders, self.featuriser.sources, self.idf[-1], [])

    def state(self) -> State:
        return self.featuriser.state() | {name: getattr(self, name) for name in _LEARNED}

    def restore(self, state: State) -> None:
        self.featuriser.restore(state)
        self.idf, self.weights, self.intercepts, self.usual_totals = (state[name] for name in _LEARNED)


def best_by_f_score(matrix: csr_array, levels: Array, share: float) -> Array:
    """The columns with the most variance between the levels for their variance within them."""
    candidates = np.flatnonzero(matrix.sum(axis=0))
    if len(candidates) <= FEWEST_PHRASES:
        return candidates
    with warnings.catch_warnings(action="ignore"):  # a column that never varies scores NaN, which sorts last
        scores, _ = f_classif(matrix[:, candidates], levels)
    best = np.argsort(-scores, kind="stable")[: max(round(share * len(candidates)), FEWEST_PHRASES)]
    return np.sort(candidates[best])
