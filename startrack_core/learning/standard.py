"""The default method: one SVM a threshold on every family of features, beside the lexicons' totals."""

from itertools import product

import numpy as np
import pandas as pd

from startrack_core.language import features
from startrack_core.language.compiled import Array, in_threads
from startrack_core.language.counts import Counts
from startrack_core.language.texts import Texts
from startrack_core.learning import totals
from startrack_core.learning.featuriser import Counted, Featuriser, by_model
from startrack_core.learning.folds import FINAL, N_FOLDS
from startrack_core.learning.lanes import LANES
from startrack_core.learning.scorer import FoldOf, Lesson, Scored, Settings, State
from startrack_core.learning.selection import best_share, penetration, ranked_features
from startrack_core.learning.threshold_svms import Problem, solve
from startrack_core.progress import Progress, portion

P = dict(
    C=0.5,
    passes=4,
    idf=1.0,
    nb=1.0,
    alpha=1.0,
    balance=1.0,
    norm=0.5,
    pad=20,
    spread=2.0,
    fam={},
    field=1.0,
    dspread=0.3,
    mindf=2,
)


class StandardScorer:
    """Its scores are the margin at each threshold, and then the totals."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.featuriser = settings, Featuriser(settings, features.FAMILIES)

    def fit(self, lesson: Lesson, progress: Progress) -> Scored:
        batches = self.featuriser.learn(lesson, portion(progress, 0, 0.5))
        return self.fit_counted(lesson, batches, progress)

    def fit_counted(self, lesson: Lesson, batches: list[Counted], progress: Progress) -> Scored:
        counts = Counts.stack([batch.counts for batch in batches])
        holders, n_levels = self.featuriser.holders(counts, lesson), self.settings.n_levels
        norms = np.concatenate([_norms(batch) for batch in batches])
        kinds = lesson.fold.astype(int) * n_levels + lesson.levels
        random = np.random.default_rng(self.settings.seed)
        order = np.concatenate([random.permutation(len(kinds)) for _ in range(P["passes"])])
        wanted = list(product(range(N_FOLDS), range(n_levels - 1)))
        groups = [wanted[start : start + LANES] for start in range(0, len(wanted), LANES)]

        def solved(group: list[tuple[int, int]]) -> Array:
            problems = {fold: self._problems(holders[fold], fold, norms) for fold in {fold for fold, _ in group}}
            return solve(counts, norms, kinds, order, [problems[fold][threshold] for fold, threshold in group])

        parts = []
        progress("Learning what parts each star from the next", 0.55)
        for part in in_threads(solved, groups):
            parts.append(part.astype(np.float16))
            progress("Learning what parts each star from the next", 0.55 + 0.4 * len(parts) / len(groups))
        self._adopt(np.concatenate(parts).reshape(N_FOLDS, n_levels - 1, -1))
        self.stand_ins = totals.stand_ins(np.concatenate([batch.profile for batch in batches]))
        return self.featuriser.score_counted(batches, lesson.fold, self._scores)

    def _problems(self, holders: Array, fold: int, norms: Array) -> list[Problem]:
        """One fold's SVMs. Features are scaled by their rarity, and by how unevenly they fall about the threshold."""
        n_levels = self.settings.n_levels
        up_to = np.cumsum(holders.T, axis=0, dtype=np.float32)
        reviews, n_reviews = up_to[-1, :-1], max(up_to[-1, -1], 1)
        kept = reviews >= P["mindf"]
        if self.settings.reduction:
            kept = np.isin(np.arange(len(kept)), best_share(ranked_features(holders), self.settings.reduction))
        rarity = kept * (1 + np.log((1 + n_reviews) / (1 + reviews))) ** (2 * P["idf"])
        keys = self.featuriser.keys
        for f, w in P["fam"].items():
            rarity[features.family_of(keys) == f] *= w
        rarity[features.field_of(keys) != 1] *= P["field"]
        rarity /= max((rarity * reviews).sum() / n_reviews / np.mean(norms**2), 1e-9)
        problems = []
        for threshold in range(n_levels - 1):
            below, above = up_to[threshold, :-1] + P["alpha"], reviews - up_to[threshold, :-1] + P["alpha"]
            skew = np.abs(np.log(above / below * (below[kept].sum() + 1) / (above[kept].sum() + 1)))
            is_above = np.arange(n_levels) > threshold
            side = np.where(is_above, n_reviews - up_to[threshold, -1], up_to[threshold, -1])
            costs = np.tile(P["C"] * (n_reviews / (2 * np.maximum(side, 1))) ** P["balance"], (N_FOLDS, 1))
            costs[fold] = 0
            problems.append(Problem(np.tile(2.0 * is_above - 1, N_FOLDS), costs.ravel(), rarity * skew ** P["nb"]))
        return problems

    def _adopt(self, fold_weights: Array) -> None:
        """The final model is the mean of the folds'."""
        self.fold_weights = fold_weights
        self.weights = np.empty((N_FOLDS + 1, *fold_weights.shape[:0:-1]), np.float32)
        self.weights[:N_FOLDS] = fold_weights.swapaxes(1, 2)
        self.weights[FINAL] = self.weights[:N_FOLDS].mean(axis=0)

    def score(self, texts: Texts, fold_of: FoldOf, progress: Progress) -> Scored:
        return self.featuriser.score(texts, fold_of, self._scores, progress)

    def _scores(self, batch: Counted, fold: Array) -> Array:
        matrix, norms = batch.matrix(len(self.featuriser.keys)), _norms(batch)
        margins = np.empty((len(fold), self.settings.n_levels - 1), np.float32)
        for model, rows in by_model(fold):
            own = matrix if isinstance(rows, slice) else matrix[rows]
            margins[rows] = own @ self.weights[model, :-1] / norms[rows, None] + self.weights[model, -1]
        return np.hstack([margins, self._totals(batch)])

    def _totals(self, batch: Counted) -> Array:
        return totals.totals(batch.profile, self.stand_ins) * ("totals" in self.settings.families)

    def spreads(self) -> Array:
        return np.r_[np.full(self.settings.n_levels - 1, P["spread"]), totals.SPREADS * P["dspread"]]

    def own_levels(self, scores: Array) -> None:
        return None

    def explain(self, review: Texts, fold: int, direction: Array) -> tuple[pd.DataFrame, float]:
        batch, found = self.featuriser.describe(review)
        of_margins, of_totals = np.split(direction, [self.settings.n_levels - 1])
        weights = self.weights[fold, found.pop("column")] @ of_margins
        found["contribution"] = weights * found.pop("tf") / _norms(batch)[0]
        # A total counts by how far it is from the usual one; the usual part goes into the intercept.
        usual = self.stand_ins[totals.USUAL] * ("totals" in self.settings.families)
        whole = pd.Series((self._totals(batch)[0] - usual) * of_totals).groupby(totals.NAMES).sum()
        rows = pd.DataFrame({"name": whole.index, "field": "", "start": -1, "end": -1, "contribution": whole.array})
        constant = self.weights[fold, -1] @ of_margins + usual @ of_totals
        return pd.concat([found, rows[rows["contribution"] != 0]], ignore_index=True), float(constant)

    def penetration(self, direction: Array) -> pd.DataFrame:
        weights = self.weights[FINAL, :-1] @ direction[: self.settings.n_levels - 1]
        return penetration(
            self.featuriser.all_holders, self.featuriser.sources, weights, [self.settings.reduction or 1]
        )

    def state(self) -> State:
        return self.featuriser.state() | {"fold_weights": self.fold_weights, "stand_ins": self.stand_ins}

    def restore(self, state: State) -> None:
        self.featuriser.restore(state)
        self.stand_ins = state["stand_ins"]
        self._adopt(state["fold_weights"].reshape(N_FOLDS, self.settings.n_levels - 1, len(state["keys"]) + 1))


def _norms(batch: Counted) -> Array:
    """By a review's length rather than its known features, so that no fold's vocabulary enters into it."""
    return np.asarray(((batch.occurrences + P["pad"]) / 100) ** P["norm"] * 10, np.float32)
