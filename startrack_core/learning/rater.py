"""The estimator that goes from reviews to stars."""

from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from startrack_core.errors import StarTrackError
from startrack_core.language import features
from startrack_core.language.compiled import Array
from startrack_core.language.corpus import fingerprint
from startrack_core.language.keys import KeyTable
from startrack_core.language.lexicons import LEXICONS, read_appraisal
from startrack_core.language.texts import Reviews, as_texts
from startrack_core.language.tokens import Tokens
from startrack_core.learning.calibration import Calibrator
from startrack_core.learning.decision import RULES, Decision
from startrack_core.learning.folds import FINAL
from startrack_core.learning.lessons import MIN_RATED, Prepared, as_ratings, prepare
from startrack_core.learning.methods import method_named, unavailable_reason
from startrack_core.learning.model_file import reading_model, write_model
from startrack_core.learning.scorer import Scored, Settings
from startrack_core.progress import Progress, portion, silent
from startrack_core.reviews.scale import Scale
from startrack_core.reviews.schema import TEXT_FIELDS, probability_columns

__all__ = ["FAMILIES", "MIN_RATED", "Explanation", "StarRater"]

FAMILIES = (*features.FAMILIES, "totals")
_PRETRAINED_SCALE = Scale.between(1, 5)


@dataclass(frozen=True)
class Explanation:
    """Why a review got its stars. The contributions and the intercept add up to `margin`.

    At a threshold, the margin is the log-odds of the level above over the level below; `margin` is their mean.
    """

    contributions: pd.DataFrame  # name, field, start, end, contribution; start is -1 for the review as a whole
    intercept: float
    margin: float
    rating: pd.Series  # the review's row of `StarRater.rate`


class StarRater(BaseEstimator):
    """Learns from rated reviews and rates others. A review that it was trained on is rated out of fold.

    Parameters
    ----------
    method : a key of `METHODS`.
    rule : "unbiased", "balanced" or "most-likely"; None is the method's own way, for most "unbiased".
    lexicons : any of "sentiwordnet", "inquirer" and "appraisal".
    appraisal_file : a table that replaces the bundled appraisal lexicon.
    reduction : the share of the features to keep; None is the method's own.
    scale : the levels; None spans the ratings.
    families : the kinds of feature to use, for ablations.

    Attributes
    ----------
    scale_, classes_ : the levels, in the order of `predict_proba`'s columns.
    held_out_ : the training reviews' rating, fold, group (product) and out-of-fold `rate` columns.
    n_reviews_ : how many reviews it was trained on.
    fields_ : the text fields that training saw.
    notes_ : what the user should know about the training.
    """

    def __init__(
        self,
        method: str = "standard",
        *,
        rule: str | None = None,
        lexicons: tuple[str, ...] | list[str] = tuple(LEXICONS),
        appraisal_file: str | Path | None = None,
        reduction: float | None = None,
        scale: Scale | None = None,
        families: tuple[str, ...] | list[str] = FAMILIES,
        random_state: int = 0,
    ) -> None:
        self.method = method
        self.rule = rule
        self.lexicons = lexicons
        self.appraisal_file = appraisal_file
        self.reduction = reduction
        self.scale = scale
        self.families = families
        self.random_state = random_state

    def fit(self, reviews: Reviews, stars: Any = None, progress: Progress = silent) -> Self:
        """`reviews` is a list of texts, or a frame with any of title, text, pros and cons. Unrated ones are skipped."""
        progress("Reading the reviews", 0)
        texts, method = as_texts(reviews), method_named(self.method)
        self._check_settings(unavailable_reason(self.method, texts))
        ratings, scale = as_ratings(stars, len(texts), self.scale)
        if method.pretrained and np.count_nonzero(~np.isnan(ratings) & texts.has_text()) < MIN_RATED:
            return self._fit_pretrained()
        prepared = prepare(texts, ratings, scale, self.random_state)
        settings = self._settings(prepared.scale)
        scorer = method.scorer(settings)
        scored = scorer.fit(prepared.lesson, portion(progress, 0.05, 0.9))
        progress("Working out how sure each prediction is", 0.9)
        self._adopt(settings, prepared.scale, prepared.prints, prepared.lesson.fold)
        self.scorer_, self.notes_, self.n_reviews_ = scorer, prepared.notes, len(prepared.rows)
        self.fields_ = tuple(np.array(TEXT_FIELDS)[prepared.lesson.texts.filled().any(axis=0)].tolist())
        products = reviews["product"] if isinstance(reviews, pd.DataFrame) and "product" in reviews else None
        groups = np.zeros(len(texts), int) if products is None else products.factorize()[0]
        self._calibrate(prepared, scored, groups[prepared.rows])
        return self

    def _check_settings(self, obstacle: str | None) -> None:
        if obstacle:
            raise StarTrackError(obstacle)
        if self.rule is not None and self.rule not in RULES:
            raise StarTrackError(f"There is no rule “{self.rule}”. Choose among: {', '.join(RULES)}.")
        if self.reduction is not None and not 0 < self.reduction <= 1:
            raise StarTrackError(f"The reduction level is a share, above 0 and up to 1, not {self.reduction}.")
        if unknown := set(self.families) - set(FAMILIES):
            raise StarTrackError(f"There is no feature family “{min(unknown)}”. Choose among: {', '.join(FAMILIES)}.")

    def _settings(self, scale: Scale) -> Settings:
        lexicons, appraisal = tuple(self.lexicons), read_appraisal(self.appraisal_file)
        return Settings(len(scale.levels), lexicons, appraisal, tuple(self.families), self.reduction, self.random_state)

    def _adopt(self, settings: Settings, scale: Scale, prints: Array, fold: Array) -> None:
        self.settings_, self.scale_, self.classes_ = settings, scale, np.array(scale.levels)
        distinct, first = np.unique(prints, return_index=True)
        self.trained_on_, self.folds_ = KeyTable(distinct), np.r_[fold[first], FINAL].astype(np.int8)

    def _calibrate(self, prepared: Prepared, scored: Scored, groups: Array) -> None:
        rows = np.flatnonzero(~np.isnan(scored.scores).any(axis=1))  # a slow scorer may score only a random sample
        scored, levels = Scored(*(part[rows] for part in scored)), prepared.lesson.levels[rows]
        if method_named(self.method).pretrained:
            self.calibrator_ = Calibrator.passing_on(len(self.classes_))
        else:
            spreads = self.scorer_.spreads()
            self.calibrator_ = Calibrator.fit(scored.scores, levels, scored.fold, len(self.classes_), spreads)
        probabilities = self.calibrator_.probabilities(scored.scores, scored.fold)
        self.decision_ = Decision.fit(self.rule or "unbiased", probabilities, levels, self.classes_)
        truth = pd.DataFrame({"rating": self.classes_[levels], "fold": scored.fold, "group": groups[rows]})
        self.held_out_ = truth.join(self._table(scored, self.scale_))

    def _fit_pretrained(self) -> Self:
        settings, nothing = self._settings(_PRETRAINED_SCALE), np.empty(0, np.int8)
        self._adopt(settings, _PRETRAINED_SCALE, nothing.astype(np.uint64), nothing)
        self.scorer_, self.fields_, self.n_reviews_ = method_named(self.method).scorer(settings), TEXT_FIELDS, 0
        self.notes_ = [f"With under {MIN_RATED} rated reviews, the pretrained model is used as it is, unchecked."]
        self.calibrator_ = Calibrator.passing_on(settings.n_levels)
        self.decision_ = Decision(self.rule or "balanced", np.ones(settings.n_levels))
        table = self._table(Scored(np.empty((0, settings.n_levels)), nothing, np.empty(0)), self.scale_)
        self.held_out_ = pd.DataFrame({"rating": np.empty(0), "fold": nothing, "group": nothing}).join(table)
        return self

    def rate(self, reviews: Reviews, progress: Progress = silent, scale: Scale | None = None) -> pd.DataFrame:
        """A row for each review, on `scale` or the model's own; a review without text gets NaN.

        The columns: predicted_stars, expected_stars, confidence, probability_1 and on, trained_on and familiarity.
        """
        check_is_fitted(self)
        texts = as_texts(reviews)
        table = self._table(self.scorer_.score(texts, self._fold_of, progress), scale or self.scale_)
        table.loc[~texts.has_text(), table.columns != "trained_on"] = np.nan
        return table.assign(trained_on=table["trained_on"] & table["confidence"].notna())

    def _fold_of(self, tokens: Tokens) -> Array:
        return np.asarray(self.folds_[self.trained_on_.find(fingerprint(tokens))])

    def _table(self, scored: Scored, scale: Scale) -> pd.DataFrame:
        probabilities = self.calibrator_.probabilities(scored.scores, scored.fold)
        own = self.scorer_.own_levels(scored.scores) if self.rule is None else None
        chosen = self.decision_.choose(probabilities) if own is None else own
        values = self.scale_.convert(self.classes_, to=scale)
        expected = (probabilities * values).sum(axis=1)
        if scale.levels != self.scale_.levels:
            # Each level's probability is shared between the two levels around its place on the other scale.
            shares = np.array([np.interp(values, scale.levels, unit) for unit in np.eye(len(scale.levels))])
            probabilities = np.einsum("rl,ol->ro", probabilities, shares)
            chosen = self._chosen_on(scale, values[chosen], expected)
        columns = {
            "predicted_stars": np.array(scale.levels)[chosen],
            "expected_stars": expected,
            "confidence": probabilities[np.arange(len(chosen)), chosen],
            **dict(zip(probability_columns(len(scale.levels)), probabilities.T, strict=True)),
        }
        return pd.DataFrame(columns | {"trained_on": scored.fold != FINAL, "familiarity": scored.familiarity})

    @staticmethod
    def _chosen_on(scale: Scale, stars: Array, expected: Array) -> Array:
        return scale.nearest(stars + 1e-6 * np.sign(expected - stars))  # halfway cases lean as the probabilities do

    def predict(self, reviews: Reviews) -> Array:
        """(n_reviews,) levels of the scale."""
        return np.array(self.rate(reviews)["predicted_stars"])

    def predict_proba(self, reviews: Reviews) -> Array:
        """(n_reviews, n_levels), following the natural frequencies of the levels."""
        return np.array(self.rate(reviews)[probability_columns(len(self.classes_))])

    def expected_stars(self, reviews: Reviews) -> Array:
        """(n_reviews,) probability-weighted means; average these for a product."""
        return np.array(self.rate(reviews)["expected_stars"])

    def explain(self, review: str | Reviews) -> Explanation:
        """Explain one text, or a frame of one review, by the model that rates it."""
        check_is_fitted(self)
        texts = as_texts([review] if isinstance(review, str) else review)
        if len(texts) != 1 or not texts.has_text().all():
            raise StarTrackError("Give exactly one review to explain, with some text in it.")
        scored = self.scorer_.score(texts, self._fold_of, silent)
        direction, intercept = self.calibrator_.mean_margin(scored.fold[0])
        contributions, constant = self.scorer_.explain(texts, scored.fold[0], direction)
        margin = float(scored.scores[0] @ direction + intercept)
        return Explanation(contributions, intercept + constant, margin, self._table(scored, self.scale_).iloc[0])

    def penetration(self) -> pd.DataFrame:
        """Each lexicon's share among the best features: reduction, lexicon, features, share and weight_share."""
        check_is_fitted(self)
        return self.scorer_.penetration(self.calibrator_.mean_margin()[0])

    def save(self, path: str | Path) -> None:
        check_is_fitted(self)
        editions = {name: LEXICONS[name].edition for name in self.settings_.lexicons}
        if self.settings_.appraisal != read_appraisal() and "appraisal" in editions:
            editions["appraisal"] = "the user's own"
        facts = {
            "method": self.method,
            "rule": self.rule,
            "scale": asdict(self.scale_),
            "versions": {"startrack": version("startrack"), "features": features.FEATURES_VERSION} | editions,
            "reviews": self.n_reviews_,
            "fields": self.fields_,
            "notes": self.notes_,
            "decision": {"rule": self.decision_.rule, "lift": self.decision_.lift},
            "settings": asdict(self.settings_),
        }
        arrays = {
            "fingerprints": self.trained_on_.keys,
            "folds": self.folds_[:-1],
            "calibrator": self.calibrator_.coefficients,
            "level_weights": self.decision_.weights,
            **{f"held_out/{name}": column.to_numpy() for name, column in self.held_out_.items()},
            **{f"scorer/{name}": array for name, array in self.scorer_.state().items()},
        }
        write_model(Path(path), facts, arrays)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        with reading_model(Path(path)) as (facts, arrays):
            if facts["versions"]["features"] > features.FEATURES_VERSION:
                raise StarTrackError(f"“{Path(path).name}” needs a newer version of StarTrack. Upgrade to open it.")
            lists = {name: tuple(facts["settings"][name]) for name in ("lexicons", "families")}
            settings, scale = Settings(**facts["settings"] | lists), Scale(**facts["scale"])
            rater = cls(
                facts["method"], rule=facts["rule"], lexicons=settings.lexicons, reduction=settings.reduction,
                scale=scale, families=settings.families, random_state=settings.seed,
            )  # fmt: skip
            rater._adopt(settings, scale, arrays["fingerprints"], arrays["folds"])
            rater.fields_, rater.notes_, rater.n_reviews_ = tuple(facts["fields"]), facts["notes"], facts["reviews"]
            rater.calibrator_ = Calibrator(arrays["calibrator"])
            rater.decision_ = Decision(weights=arrays["level_weights"], **facts["decision"])
            rater.held_out_ = pd.DataFrame(_within(arrays, "held_out/"))
            rater.scorer_ = method_named(rater.method).scorer(settings)
            rater.scorer_.restore(_within(arrays, "scorer/"))
        return rater


def _within(arrays: dict[str, Array], folder: str) -> dict[str, Array]:
    return {name.removeprefix(folder): array for name, array in arrays.items() if name.startswith(folder)}
