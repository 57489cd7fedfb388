"""The StarTrack paper's recipe: selected features, tf-idf, and SVORIM or one of its two comparisons."""

import warnings
from abc import ABC, abstractmethod

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, vstack
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC, LinearSVR
from sklearn.utils.class_weight import compute_sample_weight

from startrack_core.language.compiled import Array
from startrack_core.language.counts import Counts
from startrack_core.language.texts import Texts
from startrack_core.learning.featuriser import Counted, Featuriser, by_model
from startrack_core.learning.folds import FINAL, N_FOLDS
from startrack_core.learning.ordinal_svm import OrdinalSVM
from startrack_core.learning.scorer import FoldOf, Lesson, Scored, Settings, State
from startrack_core.learning.selection import PAPER_REDUCTIONS, best_share, penetration, ranked_features
from startrack_core.progress import Progress, portion

_FAMILIES = ("words", "phrases", "lm")
_OUT_OF_REACH = 3.0  # the margin for a level that has no example
C = [1.0]


class PaperScorer(ABC):
    """Each model has its own selection, as its idf is zero for the features that it left out."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.featuriser = settings, Featuriser(settings, _FAMILIES)
        self.reduction = settings.reduction or PAPER_REDUCTIONS[0]

    @abstractmethod
    def _shape(self) -> tuple[int, int]:
        """The number of weight vectors, and of scores: one vector may serve them all."""

    @abstractmethod
    def _learn(self, matrix: csr_array, levels: Array) -> tuple[Array, Array]:
        """The weights, feature x vector, and each score's intercept."""

    @abstractmethod
    def own_levels(self, scores: Array) -> Array: ...

    def fit(self, lesson: Lesson, progress: Progress) -> Scored:
        batches = self.featuriser.learn(lesson, portion(progress, 0, 0.3))
        holders = self.featuriser.holders(Counts.stack([batch.counts for batch in batches]), lesson)
        n_features, (n_vectors, n_scores) = len(self.featuriser.keys), self._shape()
        matrix = vstack([batch.matrix(n_features) for batch in batches], format="csr")
        self.idf = np.zeros((N_FOLDS + 1, n_features), np.float32)
        self.weights = np.zeros((N_FOLDS + 1, n_features, n_vectors), np.float32)
        self.intercepts = np.zeros((N_FOLDS + 1, n_scores), np.float32)
        for model, own in enumerate(holders):
            progress("Choosing features and learning their weights", 0.3 + 0.7 * model / len(holders))
            kept, rows = best_share(ranked_features(own), self.reduction), np.flatnonzero(lesson.fold != model)
            self.idf[model, kept] = 1 + np.log(own[-1].sum() / own[kept].sum(axis=1))
            if len(kept) and len(np.unique(lesson.levels[rows])) > 1:
                weighted = tf_idf(matrix[:, kept][rows], self.idf[model, kept])
                with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                    self.weights[model, kept], self.intercepts[model] = self._learn(weighted, lesson.levels[rows])
        return self.featuriser.score_counted(batches, lesson.fold, self._scores)

    def score(self, texts: Texts, fold_of: FoldOf, progress: Progress) -> Scored:
        return self.featuriser.score(texts, fold_of, self._scores, progress)

    def _scores(self, batch: Counted, fold: Array) -> Array:
        matrix, scores = batch.matrix(self.idf.shape[1]), np.empty((len(fold), self.intercepts.shape[1]), np.float32)
        for model, rows in by_model(fold):
            own = matrix if isinstance(rows, slice) else matrix[rows]
            scores[rows] = tf_idf(own, self.idf[model]) @ self.weights[model] + self.intercepts[model]
        return scores

    def spreads(self) -> Array:
        return np.full(self.intercepts.shape[1], 2.0)

    def explain(self, review: Texts, fold: int, direction: Array) -> tuple[pd.DataFrame, float]:
        batch, found = self.featuriser.describe(review)
        columns, idf = found.pop("column").to_numpy(), self.idf[fold]
        values = found.pop("tf") * idf[columns] / lengths(batch.matrix(len(idf)), idf)[0]
        found["contribution"] = values * (self.weights[fold, columns] * direction).sum(axis=1)
        return found[idf[columns] > 0].reset_index(drop=True), float(self.intercepts[fold] @ direction)

    def penetration(self, direction: Array) -> pd.DataFrame:
        weights = (self.weights[FINAL] * direction).sum(axis=1)
        return penetration(self.featuriser.all_holders, self.featuriser.sources, weights, [self.reduction])

    def state(self) -> State:
        return self.featuriser.state() | {"idf": self.idf, "weights": self.weights, "intercepts": self.intercepts}

    def restore(self, state: State) -> None:
        self.featuriser.restore(state)
        self.idf, self.intercepts = state["idf"].reshape(N_FOLDS + 1, len(state["keys"])), state["intercepts"]
        self.weights = state["weights"].reshape(*self.idf.shape, self._shape()[0])


def lengths(matrix: csr_array, idf: Array) -> Array:
    squares = csr_array((matrix.data**2, matrix.indices, matrix.indptr), matrix.shape) @ idf**2
    return np.asarray(np.sqrt(np.where(squares > 0, squares, 1)))


def tf_idf(matrix: csr_array, idf: Array) -> csr_array:
    values = matrix.data * idf.take(matrix.indices) / np.repeat(lengths(matrix, idf), np.diff(matrix.indptr))
    return csr_array((values, matrix.indices, matrix.indptr), matrix.shape)


class SvorimScorer(PaperScorer):
    def _shape(self) -> tuple[int, int]:
        return 1, self.settings.n_levels - 1

    def _learn(self, matrix: csr_array, levels: Array) -> tuple[Array, Array]:
        svm = OrdinalSVM(C[0], class_weight="balanced", tol=0.01, max_iter=100, random_state=self.settings.seed)
        return svm.fit(matrix, levels).coef_[:, None], -thresholds_on_scale(svm, self.settings.n_levels)

    def own_levels(self, scores: Array) -> Array:
        return np.asarray((scores > 0).sum(axis=1))


def thresholds_on_scale(svm: OrdinalSVM, n_levels: int) -> Array:
    """A threshold above each level but the last, also where a level had no example."""
    ends = np.r_[svm.thresholds_[0] - _OUT_OF_REACH, svm.thresholds_, svm.thresholds_[-1] + _OUT_OF_REACH]
    return np.asarray(ends[np.searchsorted(svm.classes_, np.arange(n_levels - 1), side="right")])


class SvrScorer(PaperScorer):
    def _shape(self) -> tuple[int, int]:
        return 1, 1

    def _learn(self, matrix: csr_array, levels: Array) -> tuple[Array, Array]:
        svr = LinearSVR(C=C[0], epsilon=0.1, max_iter=200, random_state=self.settings.seed)
        middle = (self.settings.n_levels - 1) / 2
        svr.fit(matrix, levels - middle, compute_sample_weight("balanced", levels))
        return svr.coef_[:, None], svr.intercept_ + middle

    def own_levels(self, scores: Array) -> Array:
        return np.asarray(scores[:, 0].round().clip(0, self.settings.n_levels - 1), int)


class MulticlassScorer(PaperScorer):
    def _shape(self) -> tuple[int, int]:
        return self.settings.n_levels, self.settings.n_levels

    def _learn(self, matrix: csr_array, levels: Array) -> tuple[Array, Array]:
        return one_against_rest(matrix, levels, self.settings, C[0])

    def own_levels(self, scores: Array) -> Array:
        return np.asarray(scores.argmax(axis=1))


def one_against_rest(matrix: csr_array, levels: Array, settings: Settings, cost: float) -> tuple[Array, Array]:
    """The weights (feature x level) and intercepts of one SVM a level, rare levels weighing as much as common ones."""
    svm = LinearSVC(C=cost, class_weight="balanced", dual=True, max_iter=200, tol=0.01, random_state=settings.seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        svm.fit(matrix, levels)
    sides = np.array([-1, 1]) if len(svm.classes_) == 2 else 1  # two classes share one vector
    weights = np.zeros((matrix.shape[1], settings.n_levels))
    intercepts = np.full(settings.n_levels, -_OUT_OF_REACH)
    weights[:, svm.classes_], intercepts[svm.classes_] = svm.coef_.T * sides, svm.intercept_ * sides
    return weights, intercepts
