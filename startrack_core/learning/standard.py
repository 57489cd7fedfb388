"""The default method: one SVM a threshold on every family of features, beside the lexicons' totals."""

import numpy as np
import pandas as pd

from startrack_core.language import features
from startrack_core.language.compiled import Array
from startrack_core.language.counts import Counts
from startrack_core.language.texts import Texts
from startrack_core.learning import totals
from startrack_core.learning.featuriser import Counted, Featuriser, by_model
from startrack_core.learning.folds import FINAL, N_FOLDS
from startrack_core.learning.scorer import FoldOf, Lesson, Scored, Settings, State
from startrack_core.learning.selection import best_share, penetration, ranked_features
from startrack_core.learning.threshold_svms import Problem, solve
from startrack_core.progress import Progress, portion
from startrack_core.threads import in_threads

_USUAL_COST, _OTHER_COSTS = 0.4, (0.12, 1.3)
_MOST_TO_TRY_COSTS = 3_000  # with more reviews the cost hardly matters, and the usual one is taken
_CLEARLY_BETTER = 0.015  # a smaller lead over the usual cost is chance
_PASSES = 3
_RARITY_POWER, _SKEW_POWER, _LENGTH_POWER = 1.7, 0.9, 0.45
_FAMILY_GAINS = {features.WORD: 1.2, features.TRIPLE: 0.8, features.PHRASE: 0.5, features.LM: 0.5}
_OWN_FIELD_GAIN = 1.3
_MARGIN_SPREAD = 0.8


class StandardScorer:
    """Its scores are the margin at each threshold, and then the totals."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.featuriser = settings, Featuriser(settings, features.FAMILIES)

    def fit(self, lesson: Lesson, progress: Progress) -> Scored:
        batches = self.featuriser.learn(lesson, portion(progress, 0, 0.5))
        counts, norms = Counts.stack([batch.counts for batch in batches]), np.concatenate(list(map(_norms, batches)))
        self.stand_ins = totals.stand_ins(np.concatenate([batch.profile for batch in batches]))
        holders, n_levels = self.featuriser.holders(counts, lesson), self.settings.n_levels
        gains = _prior_gains(self.featuriser.keys)
        by_fold = in_threads(lambda fold: self._problems(holders[fold], fold, gains, norms), range(N_FOLDS))
        problems = [problem for own in by_fold for problem in own]
        kinds, random = lesson.fold.astype(int) * n_levels + lesson.levels, np.random.default_rng(self.settings.seed)
        order = np.concatenate([random.permutation(len(kinds)) for _ in range(_PASSES)])
        costs = (_USUAL_COST, *_OTHER_COSTS) if len(kinds) <= _MOST_TO_TRY_COSTS else (_USUAL_COST,)
        trials = []
        for number, cost in enumerate(costs):
            step = portion(progress, 0.55 + 0.45 * number / len(costs), 0.55 + 0.45 * (number + 1) / len(costs))
            weights = solve(counts, norms, kinds, order, problems, cost, step).reshape(N_FOLDS, n_levels - 1, -1)
            self._adopt(weights)
            trials.append((weights, self.featuriser.score_counted(batches, lesson.fold, self._scores)))
        merits = np.array([_agreement(scored.scores[:, : n_levels - 1], lesson) for _, scored in trials])
        merits[0] += _CLEARLY_BETTER
        weights, scored = trials[merits.argmax()]
        if weights is not self.fold_weights:
            self._adopt(weights)
        return scored

    def _problems(self, holders: Array, fold: int, gains: Array, norms: Array) -> list[Problem]:
        """One fold's SVMs. Features are scaled by their rarity, and by how unevenly they fall about the threshold."""
        n_levels = self.settings.n_levels
        up_to = np.cumsum(np.ascontiguousarray(holders.T, np.float32), axis=0)
        reviews, n_reviews = up_to[-1, :-1], max(up_to[-1, -1], 1)
        kept = reviews >= 2
        if self.settings.reduction:
            kept = np.isin(np.arange(len(kept)), best_share(ranked_features(holders), self.settings.reduction))
        gains = gains * kept * (1 + np.log((1 + n_reviews) / (1 + reviews))) ** _RARITY_POWER
        gains /= max((gains * reviews).sum() / n_reviews / np.mean(norms**2), 1e-9)  # a usual review has length 1
        problems = []
        for threshold in range(n_levels - 1):
            below, above = up_to[threshold, :-1] + 1, reviews - up_to[threshold, :-1] + 1
            skew = np.abs(np.log(above / below * ((below * kept).sum() + 1) / ((above * kept).sum() + 1)))
            is_above = np.arange(n_levels) > threshold
            side = np.where(is_above, n_reviews - up_to[threshold, -1], up_to[threshold, -1])
            costs = np.tile(n_reviews / (2 * np.maximum(side, 1)), (N_FOLDS, 1))
            costs[fold] = 0
            problems.append(Problem(np.tile(2.0 * is_above - 1, N_FOLDS), costs.ravel(), gains * skew**_SKEW_POWER))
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
        return np.r_[np.full(self.settings.n_levels - 1, _MARGIN_SPREAD), totals.SPREADS]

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
    return np.asarray((batch.occurrences + 20) ** _LENGTH_POWER, np.float32)


def _prior_gains(keys: Array) -> Array:
    gains = np.array([_FAMILY_GAINS.get(family, 1) for family in range(features.LM + 1)])[features.family_of(keys)]
    return np.asarray(gains * np.where(features.field_of(keys) == features.TEXT, 1, _OWN_FIELD_GAIN), np.float32)


def _agreement(margins: Array, lesson: Lesson) -> float:
    """The correlation of the out-of-fold margins with the levels, which the margins' size does not change."""
    total, levels = margins.sum(axis=1) - margins.sum(axis=1).mean(), lesson.levels - lesson.levels.mean()
    return float((total * levels).sum() / (np.sqrt((total**2).sum() * (levels**2).sum()) + 1e-9))
