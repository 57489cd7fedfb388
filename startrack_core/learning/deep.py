"""The deep method: the standard method's opinion pooled with that of a pretrained BERT."""

import numpy as np
import pandas as pd

from startrack_core.language.compiled import Array
from startrack_core.language.texts import Reviews, Texts, as_texts
from startrack_core.learning import bert
from startrack_core.learning.calibration import Calibrator
from startrack_core.learning.folds import FINAL
from startrack_core.learning.pooling import fit_pools, pooled
from startrack_core.learning.scorer import FoldOf, Lesson, Scored, Settings, State
from startrack_core.learning.selection import penetration
from startrack_core.learning.standard import StandardScorer
from startrack_core.progress import Progress, portion, silent

CALIBRATION_REVIEWS = 1000
BERT_CONTRIBUTION = "the language model's reading"
_STANDARD, _BERT = range(2)
# The weights to expect: BERT's alone at first, and nearer to equal the more reviews the standard method has seen.
_USUAL_ALONE, _USUAL_TOGETHER = np.array([0, 0.9]), np.array([0.65, 0.5])
_HALFWAY_REVIEWS = 500
# As shares of the usual familiarity. Reviews in another language mostly fall below the first, and English above both.
_FOREIGN, _FAMILIAR = 0.4, 0.7
_STANDARD_SHARE_OF_TIME = 0.03
_GOLDEN_STEP = np.uint64(0x9E3779B97F4A7C15)


def deep_estimate(reviews: Reviews) -> tuple[int, float]:
    """The bytes still to download, and about how many seconds it takes to rate these reviews on this computer."""
    return bert.download_bytes(), bert.reading_seconds(as_texts(reviews))


class DeepScorer:
    """Its scores are the levels' logits. Until it is fitted, they are BERT's own.

    BERT decides alone on a review whose words the standard method hardly knows, such as one in another language.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings, self.standard, self.fitted = settings, StandardScorer(settings), False

    def fit(self, lesson: Lesson, progress: Progress) -> Scored:
        """Only the calibration sample gets scores; the other rows are NaN."""
        n_levels = self.settings.n_levels
        standard = self.standard.fit(lesson, portion(progress, 0, _STANDARD_SHARE_OF_TIME))
        self.calibrator = Calibrator.fit(standard.scores, lesson.levels, lesson.fold, n_levels, self.standard.spreads())
        counts = np.bincount(lesson.levels, minlength=n_levels) + 1
        self.log_shares = np.log(counts / counts.sum())
        self.usual_familiarity = np.array([max(np.median(standard.familiarity), 1e-6)])

        rows = calibration_sample(lesson.texts)
        sample = Scored(*(part[rows] for part in standard))
        evidence = self._evidence(lesson.texts.take(rows), sample, portion(progress, _STANDARD_SHARE_OF_TIME, 1))
        known = lesson.levels[rows], sample.fold, self.log_shares
        experience = len(lesson.levels) / (len(lesson.levels) + _HALFWAY_REVIEWS)
        self.together = fit_pools(evidence, *known, experience * _USUAL_TOGETHER + (1 - experience) * _USUAL_ALONE)
        self.alone = fit_pools(evidence * (_USUAL_ALONE > 0), *known, _USUAL_ALONE)
        self.fitted = True
        scores = np.full((len(lesson.levels), n_levels), np.nan)
        scores[rows] = pooled(evidence, self._pools(sample))
        return standard._replace(scores=scores)

    def score(self, texts: Texts, fold_of: FoldOf, progress: Progress) -> Scored:
        if not self.fitted:
            return Scored(self._read(texts, progress), np.full(len(texts), FINAL), np.full(len(texts), np.nan))
        standard = self.standard.score(texts, fold_of, portion(progress, 0, _STANDARD_SHARE_OF_TIME))
        evidence = self._evidence(texts, standard, portion(progress, _STANDARD_SHARE_OF_TIME, 1))
        return standard._replace(scores=pooled(evidence, self._pools(standard)))

    def _read(self, texts: Texts, progress: Progress) -> Array:
        """BERT's five log-probabilities, stretched end to end over the levels."""
        own = bert.log_probabilities(bert.bert_texts(texts), progress)
        places, own_places = np.linspace(0, 1, self.settings.n_levels), np.linspace(0, 1, bert.N_LEVELS)
        shares = np.array([np.interp(places, own_places, unit) for unit in np.eye(bert.N_LEVELS)])
        return np.asarray(np.einsum("ro,ol->rl", own, shares))

    def _evidence(self, texts: Texts, standard: Scored, progress: Progress) -> Array:
        """BERT learned from equally common levels, so only the standard method's shares need dividing out."""
        likelihoods = self.calibrator.logits(standard.scores, standard.fold) - self.log_shares
        return np.stack([likelihoods, self._read(texts, progress)], axis=2)

    def _pools(self, standard: Scored) -> Array:
        trust = np.interp(standard.familiarity / self.usual_familiarity, [_FOREIGN, _FAMILIAR], [0, 1])[:, None]
        return np.asarray(trust * self.together[standard.fold] + (1 - trust) * self.alone[standard.fold])

    def spreads(self) -> Array:
        return np.ones(self.settings.n_levels)

    def own_levels(self, scores: Array) -> None:
        return None

    def explain(self, review: Texts, fold: int, direction: Array) -> tuple[pd.DataFrame, float]:
        reading = self._read(review, silent)[0] @ direction
        whole = pd.DataFrame({"name": [BERT_CONTRIBUTION], "field": "", "start": -1, "end": -1})
        if not self.fitted:
            return whole.assign(contribution=reading), 0.0
        pool = self._pools(self.standard.score(review, lambda _: np.array([fold]), silent))[0]
        weights, intercepts = np.split(pool, [len(_USUAL_TOGETHER)])
        of_scores = weights[_STANDARD] * direction @ self.calibrator.coefficients[fold]
        words, constant = self.standard.explain(review, fold, of_scores[:-1])
        constant += of_scores[-1] + (intercepts - weights[_STANDARD] * self.log_shares) @ direction
        rows = [words[words["contribution"] != 0], whole.assign(contribution=weights[_BERT] * reading)]
        return pd.concat(rows, ignore_index=True), float(constant)

    def penetration(self, direction: Array) -> pd.DataFrame:
        if not self.fitted:
            return penetration(np.zeros((1, bert.N_LEVELS)), np.empty(0, np.uint8), np.empty(0), [])
        return self.standard.penetration(direction @ self.calibrator.coefficients[FINAL, :, :-1])

    def state(self) -> State:
        if not self.fitted:
            return {}
        return self.standard.state() | {
            "standard_calibrator": self.calibrator.coefficients,
            "log_shares": self.log_shares,
            "usual_familiarity": self.usual_familiarity,
            "pools": np.stack([self.together, self.alone]),
        }

    def restore(self, state: State) -> None:
        self.fitted = bool(state)
        if self.fitted:
            self.standard.restore(state)
            self.calibrator, self.log_shares = Calibrator(state["standard_calibrator"]), state["log_shares"]
            self.usual_familiarity, (self.together, self.alone) = state["usual_familiarity"], state["pools"]


def calibration_sample(texts: Texts) -> Array:
    """Rows drawn by a hash of their text, so that training again, or on part of them, finds most in the cache."""
    keys = [bert.content_key(text)[:8] for batch in texts.batches() for text in bert.bert_texts(batch)]
    draws = pd.Series(np.frombuffer(b"".join(keys), ">u8").astype(np.uint64))
    # Each copy has a draw of its own, or one stock phrase could fill the sample.
    copies = draws.groupby(draws).cumcount().to_numpy(np.uint64)
    return np.sort(np.argsort(draws.to_numpy() + copies * _GOLDEN_STEP, kind="stable")[:CALIBRATION_REVIEWS])
