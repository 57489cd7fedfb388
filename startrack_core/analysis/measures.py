"""How close predicted stars come to true ones."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from startrack_core.errors import StarTrackError
from startrack_core.progress import Progress, silent
from startrack_core.reviews.scale import Scale

if TYPE_CHECKING:
    from startrack_core.learning.rater import StarRater

LEAST_REVIEWS_RANKED = range(1, 7)
FEW_REVIEWS = 200
# Each measure's name in plain words, and what it means.
MEASURES = {
    "exact": ("Exactly right", "The share of reviews given their true star level."),
    "within_one": ("Within one star", "The share of reviews given their true level, or one at most a star away."),
    "mae": ("Average error", "How many stars a prediction is off, on average (MAE). Lower is better."),
    "macro_mae": (
        "Balanced error",
        "The average error with every star level counting the same, however rare it is (MAE^M). Lower is better.",
    ),
    "bias": ("Bias", "Average predicted stars minus average true stars. Near 0, averages can be trusted."),
    "calibration_error": (
        "Calibration error",
        "The average gap between the stated confidence and how often the star is really right. Near 0 is honest.",
    ),
}


def macro_mae(true: ArrayLike, predicted: ArrayLike) -> float:
    """MAE^M: the mean absolute error of each level that occurs in `true`, averaged over those levels.

    >>> macro_mae([1, 5, 5, 5], [3, 5, 5, 5])
    1.0
    """
    truth = np.asarray(true, dtype=float)
    level = np.unique(truth, return_inverse=True)[1]
    return float(np.mean(np.bincount(level, np.abs(truth - np.asarray(predicted, dtype=float))) / np.bincount(level)))


def kendall_distance(true: ArrayLike, predicted: ArrayLike) -> float:
    """K^0.5: of the pairs not tied in `true`, the share reversed in `predicted`, where a tie counts half.

    NaN if there is no such pair.
    """
    from scipy.stats import kendalltau  # slow to import, and few pages need it

    # Means that are equal on paper can differ in their last bits.
    truth, guess = (np.round(np.asarray(values, dtype=float), 9) for values in (true, predicted))
    untied_truth, untied_guess = _untied_pairs(truth), _untied_pairs(guess)
    if not untied_truth or not untied_guess:
        return 0.5 if untied_truth else float("nan")
    # Tau-b is (concordant - discordant) over the geometric mean of the two counts.
    return float(1 - kendalltau(truth, guess).statistic * np.sqrt(untied_guess / untied_truth)) / 2


def _untied_pairs(values: NDArray[np.float64]) -> int:
    return (len(values) ** 2 - int(np.sum(np.unique(values, return_counts=True)[1] ** 2))) // 2


def calibration_error(confidence: ArrayLike, right: ArrayLike, bins: int = 10) -> float:
    """Expected calibration error of "this star is right", over bins of equal width."""
    stated = np.asarray(confidence, dtype=float)
    gaps = np.bincount(np.minimum(stated * bins, bins - 1).astype(int), stated - np.asarray(right, dtype=float))
    return float(np.abs(gaps).sum() / len(stated))


def ranking_errors(products: ArrayLike, true: ArrayLike, predicted: ArrayLike) -> pd.DataFrame:
    """K^0.5 of the products' mean stars, among the products with at least 1 to 6 reviews."""
    product = pd.factorize(pd.Series(products), use_na_sentinel=False)[0]
    reviews = np.bincount(product)
    truth, guess = (np.bincount(product, np.asarray(stars, dtype=float)) / reviews for stars in (true, predicted))
    rows = [
        (least, int(kept.sum()), kendall_distance(truth[kept], guess[kept]))
        for least in LEAST_REVIEWS_RANKED
        for kept in [reviews >= least]
    ]
    return pd.DataFrame(rows, columns=["least_reviews", "products", "kendall_distance"])


@dataclass(frozen=True, eq=False)
class Measures:
    """The accuracy of one set of predictions. Errors are in the stars of `scale`."""

    scale: Scale
    counts: NDArray[np.int64]
    """Reviews by true level (rows) and predicted level (columns)."""
    calibration_error: float = float("nan")
    ranking: pd.DataFrame | None = None
    """As from `ranking_errors`, where the products are known."""

    @property
    def reviews(self) -> int:
        return int(self.counts.sum())

    @property
    def exact(self) -> float:
        return float(np.trace(self.counts) / self.reviews)

    @property
    def within_one(self) -> float:
        return float(self.counts[self._near].sum() / self.reviews)

    @property
    def mae(self) -> float:
        return float((self.counts * np.abs(self._errors)).sum() / self.reviews)

    @property
    def macro_mae(self) -> float:
        return float(np.nanmean(self._error_by_level))

    @property
    def bias(self) -> float:
        return float((self.counts * self._errors).sum() / self.reviews)

    @property
    def _errors(self) -> NDArray[np.float64]:
        levels = np.asarray(self.scale.levels)
        return levels - levels[:, None]

    @property
    def _near(self) -> NDArray[np.bool_]:
        return np.abs(self._errors) <= max(1, np.diff(self.scale.levels).max()) + 1e-9

    @property
    def _error_by_level(self) -> NDArray[np.float64]:
        return _ratio((self.counts * np.abs(self._errors)).sum(axis=1), self.counts.sum(axis=1))

    def guessing(self, measure: str) -> tuple[str, float]:
        """The one level that does best on `measure` if always guessed, and its figure."""
        always = np.eye(len(self.counts), dtype=np.int64)
        totals = self.counts.sum(axis=1)
        figures = [getattr(Measures(self.scale, np.outer(totals, level)), measure) for level in always]
        best = int(np.argmax(figures) if measure in ("exact", "within_one") else np.argmin(np.abs(figures)))
        return self.scale.names[best], figures[best]

    def summary(self) -> pd.DataFrame:
        """One row a measure, indexed as `MEASURES`, beside always guessing the level that suits it best."""
        rows = {
            key: (name, getattr(self, key), *(("", np.nan) if key == "calibration_error" else self.guessing(key)), why)
            for key, (name, why) in MEASURES.items()
        }
        columns = ["measure", "model", "guessed_level", "guessing", "meaning"]
        return pd.DataFrame.from_dict(rows, orient="index", columns=columns)

    def confusion(self, shares: bool = False) -> pd.DataFrame:
        """True levels down, predicted levels across, with totals; as counts or as shares of all reviews."""
        rows = np.vstack([self.counts, self.counts.sum(axis=0)])
        cells = np.column_stack([rows, rows.sum(axis=1)])
        names = [*self.scale.names, "Total"]
        return pd.DataFrame(
            cells / self.reviews if shares else cells, pd.Index(names, name="true"), pd.Index(names, name="predicted")
        )

    def by_level(self) -> pd.DataFrame:
        """Precision, recall and error of each level; NaN where it never occurs or is never predicted."""
        true, predicted, hits = self.counts.sum(axis=1), self.counts.sum(axis=0), np.diag(self.counts)
        return pd.DataFrame(
            {
                "level": self.scale.names,
                "reviews": true,
                "precision": _ratio(hits, predicted),
                "recall": _ratio(hits, true),
                "relaxed_precision": _ratio((self.counts * self._near).sum(axis=0), predicted),
                "mae": self._error_by_level,
            }
        )

    def verdict(self) -> str:
        """How good the model is, in one sentence of plain text."""
        level, guessing = self.guessing("mae")
        gain = 1 - self.mae / guessing if guessing else 0
        judgement = "far better" if gain >= 0.4 else "better" if gain >= 0.15 else "a little better"
        caution = "; with so few reviews, these figures are rough" if self.reviews < FEW_REVIEWS else ""
        return (
            f"On {self.reviews:,} reviews that it had not seen, the model is exactly right for {self.exact:.0%} "
            f"and within one star for {self.within_one:.0%}; it is off by {self.mae:.2f} stars on average, "
            f"{judgement if gain >= 0.03 else 'no better'} than always guessing {level} ({guessing:.2f}){caution}."
        )

    def to_json(self) -> dict[str, Any]:
        """Every figure as plain lists and numbers, with None for what is undefined."""
        guesses = {key: self.guessing(key) for key in MEASURES if key != "calibration_error"}
        return {
            "reviews": self.reviews,
            **{key: None if np.isnan(figure := getattr(self, key)) else figure for key in MEASURES},
            "guessing": {key: {"level": level, "value": value} for key, (level, value) in guesses.items()},
            "levels": list(self.scale.levels),
            "labels": self.scale.labels and list(self.scale.labels),
            "confusion": self.counts.tolist(),
            "by_level": _records(self.by_level()),
            "ranking": None if self.ranking is None else _records(self.ranking),
        }

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Measures":
        return cls(
            Scale(saved["levels"], saved["labels"]),
            np.array(saved["confusion"]),
            np.nan if saved["calibration_error"] is None else saved["calibration_error"],
            saved["ranking"] and pd.DataFrame(saved["ranking"]).astype({"kendall_distance": float}),
        )


def _ratio(parts: NDArray[Any], wholes: NDArray[Any]) -> NDArray[np.float64]:
    return parts / np.where(wholes > 0, wholes, np.nan)


def _records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def measure(
    true: ArrayLike,
    predicted: ArrayLike,
    scale: Scale,
    *,
    confidence: ArrayLike | None = None,
    products: ArrayLike | None = None,
    expected: ArrayLike | None = None,
) -> Measures:
    """Compare predictions with true ratings, which count as their nearest level. Neither may be missing.

    Products are ranked by their mean `expected` stars, or else by their mean predicted stars.
    """
    if not np.size(true):
        raise StarTrackError("There are no rated reviews with text to check the model on.")
    truth, guess, n_levels = scale.nearest(true), scale.nearest(predicted), len(scale.levels)
    return Measures(
        scale,
        np.bincount(truth * n_levels + guess, minlength=n_levels**2).reshape(n_levels, n_levels),
        np.nan if confidence is None else calibration_error(confidence, truth == guess),
        None if products is None else ranking_errors(products, true, predicted if expected is None else expected),
    )


def checkable(table: pd.DataFrame, truth: str = "rating") -> NDArray[np.bool_]:
    """Which reviews of a scored table have both a true rating and a prediction."""
    return (table[truth].notna() & table["predicted_stars"].notna()).to_numpy()


def measure_table(table: pd.DataFrame, scale: Scale, rows: ArrayLike | None = None, truth: str = "rating") -> Measures:
    """The accuracy of a scored table, or of a model's `held_out_`. `rows` is a boolean mask."""
    kept = checkable(table, truth) if rows is None else checkable(table, truth) & np.asarray(rows, dtype=bool)
    products = table.get("product", table.get("group"))
    return measure(
        table[truth][kept],
        table["predicted_stars"][kept],
        scale,
        confidence=table["confidence"][kept],
        products=None if products is None else products[kept],
        expected=table["expected_stars"][kept],
    )


def confusion_rows(
    table: pd.DataFrame, scale: Scale, cell: tuple[int, int], rows: ArrayLike | None = None, truth: str = "rating"
) -> NDArray[np.intp]:
    """The positions of the reviews in one cell, given as the positions of its true and its predicted level."""
    inside = (scale.nearest(table[truth]) == cell[0]) & (scale.nearest(table["predicted_stars"]) == cell[1])
    return np.flatnonzero(inside & checkable(table, truth) & (True if rows is None else np.asarray(rows, dtype=bool)))


@dataclass(frozen=True)
class Evaluation:
    """A model's accuracy on a table of reviews, and how many of them were left out for each reason."""

    measures: Measures
    unrated: int
    without_text: int
    trained_on: int

    def to_json(self) -> dict[str, Any]:
        left_out = {"unrated": self.unrated, "without_text": self.without_text, "trained_on": self.trained_on}
        return self.measures.to_json() | {"left_out": left_out}


def evaluate(
    rater: "StarRater", table: pd.DataFrame, scale: Scale | None = None, progress: Progress = silent
) -> Evaluation:
    """Check a model on the rated reviews that it was not trained on. `scale` is the table's, if not the model's."""
    rated = table[table["rating"].notna()]
    if rated.empty:
        raise StarTrackError("None of these reviews has a rating to check the model against. Choose a rated file.")
    scored = rater.rate(rated, progress, scale=scale).reset_index(drop=True)
    has_text = scored["predicted_stars"].notna().to_numpy()
    seen = has_text & scored["trained_on"].to_numpy(dtype=bool)
    if seen.any() and not (has_text & ~seen).any():
        raise StarTrackError(
            f"The model was trained on all {seen.sum():,} of these reviews, so they can't test it. "
            "Choose a file of other rated reviews."
        )
    scored = scored.assign(**{name: rated[name].to_numpy() for name in ("rating", "product") if name in rated})
    measures = measure_table(scored, scale or rater.scale_, ~seen)
    return Evaluation(measures, len(table) - len(rated), int((~has_text).sum()), int(seen.sum()))
