"""Checks that retrain the model: which method, how many reviews, how many features, and how well it carries over.

Each returns a table with one row for each thing tried. Its `attrs` hold a `conclusion` and `notes` in plain words,
and for a single test also the full `measures` as JSON.
"""

import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.model_selection import GroupKFold

from startrack_core.analysis.measures import MEASURES, Measures, evaluate, measure_table
from startrack_core.analysis.readiness import has_text
from startrack_core.errors import StarTrackError
from startrack_core.learning.folds import assign_folds, fingerprints
from startrack_core.learning.lessons import MIN_RATED, proportional_order
from startrack_core.learning.methods import METHODS
from startrack_core.learning.rater import StarRater
from startrack_core.progress import Progress, portion, silent
from startrack_core.reviews.scale import Scale

if TYPE_CHECKING:
    from startrack_core.reviews.review_set import ReviewSet

MOST_REVIEWS = 30_000
REDUCTION_LEVELS = (0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1.0)
LATEST_SHARE = 0.2
_ENOUGH_TO_TEST = 2_000
_CURVE_POINTS = 7

Rows = NDArray[np.intp]


def compare_methods(
    reviews: pd.DataFrame, rater: StarRater, progress: Progress = silent, methods: Sequence[str] = ("standard",)
) -> pd.DataFrame:
    """Cross-validate each method. The folds depend on the reviews alone, so all methods get the same ones."""
    rows, held_out, notes = [], {}, []
    for step, method in _steps(methods, progress, lambda method: METHODS[method].title):
        candidate = clone(rater).set_params(method=method, rule=None, reduction=None)
        started = time.perf_counter()
        try:
            held_out[method] = _held_out(candidate, reviews, step)
        except StarTrackError as error:
            notes.append(f"{METHODS[method].title} was left out. {error}")
            continue
        figures = _figures(measure_table(held_out[method], candidate.scale_))
        rows.append({"method": method, **figures, "seconds": time.perf_counter() - started})
    if not rows:
        raise StarTrackError(" ".join(notes) or "Choose at least one method to compare.")
    table = pd.DataFrame(rows).sort_values("macro_mae", ignore_index=True)
    best, *others = table["method"]
    close = [METHODS[other].title for other in others if not _really_better(held_out[best], held_out[other])]
    conclusion = f"{METHODS[best].title} has the lowest error on your reviews ({table['macro_mae'][0]:.3f})."
    if others:
        conclusion += f" Too close to call: {', '.join(close)}." if close else " Its lead is more than chance."
    return _concluded(table, conclusion, notes)


def _held_out(rater: StarRater, reviews: pd.DataFrame, progress: Progress) -> pd.DataFrame:
    """An out-of-fold prediction for every review, in order. A slow method's own `held_out_` is only a sample."""
    rater.fit(reviews, reviews["rating"], portion(progress, 0, 0.7))
    if len(rater.held_out_) == len(reviews):
        return rater.held_out_
    rating = rater.classes_[rater.scale_.nearest(reviews["rating"])]
    return rater.rate(reviews, portion(progress, 0.7, 1)).assign(rating=rating)


def _really_better(first: pd.DataFrame, second: pd.DataFrame) -> bool:
    """Whether the first's MAE^M on the same reviews is lower by more than twice the standard error."""
    errors = [(held["predicted_stars"] - held["rating"]).abs() for held in (first, second)]
    gains = (errors[1] - errors[0]).groupby(first["rating"])
    return bool(gains.mean().sum() > 2 * np.sqrt((gains.var() / gains.size()).sum()))


def learning_curve(reviews: pd.DataFrame, rater: StarRater, progress: Progress = silent) -> pd.DataFrame:
    """Train on ever more of the reviews, doubling each time, and test each model on the same others."""
    levels = _scale(rater).nearest(reviews["rating"])
    fold = assign_folds(fingerprints(reviews), levels, rater.random_state)
    # A small file is tested fold by fold, so that the curve rests on all of its reviews.
    tested = np.unique(fold)[: int(np.ceil(_ENOUGH_TO_TEST / np.bincount(fold).max()))]
    order = proportional_order(levels, rater.random_state)
    most = len(fold) - int(np.bincount(fold).max())
    sizes = [size for halvings in reversed(range(_CURVE_POINTS)) if (size := most >> halvings) >= MIN_RATED]
    if len(sizes) < 2:
        raise StarTrackError(f"A learning curve needs about {3 * MIN_RATED} rated reviews; there are {len(fold):,}.")
    rows = []
    for step, size in _steps(sizes, progress, "Learning from {:,} reviews".format, weights=sizes):
        splits = [(order[fold[order] != each][:size], np.flatnonzero(fold == each)) for each in tested]
        rows.append({"training_reviews": size, **_figures(_tested(reviews, rater, splits, step))})
    table = pd.DataFrame(rows)
    last = table.tail(3)
    gain = -np.polyfit(np.log2(last["training_reviews"]), last["macro_mae"], 1)[0] / max(last["macro_mae"].mean(), 1e-9)
    answer = "Yes" if gain >= 0.04 else "A little" if gain >= 0.015 else "Hardly"
    trend = f"has cut the error by about {gain:.0%}" if gain >= 0.005 else "has no longer cut the error"
    return _concluded(table, f"{answer}: lately, each doubling of the rated reviews {trend}.")


def reduction_curve(reviews: pd.DataFrame, rater: StarRater, progress: Progress = silent) -> pd.DataFrame:
    """Cross-validate the model's method at each reduction level."""
    rows = []
    for step, level in _steps(REDUCTION_LEVELS, progress, "Keeping {:.1%} of the features".format):
        fitted = clone(rater).set_params(reduction=level).fit(reviews, reviews["rating"], step)
        rows.append({"reduction": level, **_figures(measure_table(fitted.held_out_, fitted.scale_))})
    table = pd.DataFrame(rows)
    best = table.loc[table["macro_mae"].idxmin()]
    enough = table.loc[table["macro_mae"] <= 1.02 * best["macro_mae"], "reduction"].min()
    conclusion = f"The error is lowest with {100 * best['reduction']:g}% of the features"
    return _concluded(
        table, conclusion + (f"; {100 * enough:g}% is nearly as good." if enough < best["reduction"] else ".")
    )


def unseen_products(reviews: pd.DataFrame, rater: StarRater, progress: Progress = silent) -> pd.DataFrame:
    """Rate each product with a model that saw none of its reviews."""
    products = reviews["product"].factorize()[0]
    if not products.any():
        raise StarTrackError("This check needs rated reviews of at least two products.")
    splits = list(GroupKFold(min(5, products.max() + 1)).split(products, groups=products))
    return _beside_usual("Unseen products", _tested(reviews, rater, splits, progress), reviews, _scale(rater))


def latest_period(reviews: pd.DataFrame, rater: StarRater, progress: Progress = silent) -> pd.DataFrame:
    """Rate the newest fifth of the reviews with a model that saw only older ones."""
    days = reviews["date"].dt.normalize()
    if days.nunique() < 2:
        raise StarTrackError("This check needs rated reviews with dates, from more than one day.")
    first_day = max(days.quantile(1 - LATEST_SHARE, interpolation="lower"), days[days > days.min()].min())
    older, latest = np.flatnonzero(days < first_day), np.flatnonzero(days >= first_day)
    measures = _tested(reviews, rater, [(older, latest)], progress)
    note = f"Trained on the {len(older):,} reviews before {first_day:%Y-%m-%d}, and tested on those since."
    return _beside_usual("Latest period", measures, reviews, _scale(rater), [note])


def second_file(reviews: pd.DataFrame, rater: StarRater, progress: Progress, second: "ReviewSet") -> pd.DataFrame:
    """Check the model as it stands on another rated file."""
    found = evaluate(rater, second.table, second.scale, progress)
    reasons = {"had no rating": found.unrated, "had no text": found.without_text, "were trained on": found.trained_on}
    notes = [f"Left out: {count:,} that {reason}." for reason, count in reasons.items() if count]
    return _beside_usual("Second file", found.measures, reviews, second.scale, notes)


_RETRAINING: dict[str, Callable[..., pd.DataFrame]] = {
    "methods": compare_methods,
    "learning-curve": learning_curve,
    "reduction": reduction_curve,
    "unseen-products": unseen_products,
    "latest-period": latest_period,
}


def run_experiment(
    name: str,
    reviews: pd.DataFrame,
    rater: StarRater | None,
    scale: Scale,
    progress: Progress = silent,
    **arguments: Any,
) -> pd.DataFrame:
    """Run a check on a scored table, with the settings of `rater` or else the defaults."""
    if name == "second-file":
        if rater is None:
            raise StarTrackError("There is no model to check yet. Train one first.")
        return second_file(reviews, rater, progress, **arguments)
    rows = np.flatnonzero(reviews["rating"].notna() & has_text(reviews))
    if len(rows) < MIN_RATED:
        raise StarTrackError(f"This check needs at least {MIN_RATED} rated reviews with text; there are {len(rows)}.")
    template = clone(rater or StarRater()).set_params(scale=scale)
    sample = np.sort(rows[proportional_order(scale.nearest(reviews["rating"].iloc[rows]), 0)[:MOST_REVIEWS]])
    table = _RETRAINING[name](reviews.iloc[sample].reset_index(drop=True), template, progress, **arguments)
    if len(sample) < len(rows):
        table.attrs["notes"].append(f"To save time, this used {len(sample):,} of the {len(rows):,} rated reviews.")
    return table


def _tested(reviews: pd.DataFrame, rater: StarRater, splits: list[tuple[Rows, Rows]], progress: Progress) -> Measures:
    """Train on the first part of each split, rate the second, and measure all those predictions together."""
    parts = []
    for number, (train, test) in enumerate(splits):
        step = portion(progress, number / len(splits), (number + 1) / len(splits))
        fitted = clone(rater).fit(reviews.iloc[train], reviews["rating"].iloc[train], portion(step, 0, 0.8))
        rated = fitted.rate(reviews.iloc[test], portion(step, 0.8, 1))
        truth = {name: reviews[name].iloc[test].to_numpy() for name in ("rating", "product")}
        parts.append(rated.assign(**truth)[~rated["trained_on"]])
    return measure_table(pd.concat(parts, ignore_index=True), _scale(rater))


def _beside_usual(
    name: str, measures: Measures, reviews: pd.DataFrame, scale: Scale, notes: Sequence[str] = ()
) -> pd.DataFrame:
    """One test's figures, above those of the model in use on the project's own reviews."""
    tests = {name: measures}
    if "predicted_stars" in reviews and (reviews["predicted_stars"].notna() & reviews["rating"].notna()).any():
        tests["The usual check"] = measure_table(reviews, scale)
    table = pd.DataFrame([{"test": test, **_figures(found)} for test, found in tests.items()])
    table.attrs["measures"] = measures.to_json()
    return _concluded(table, measures.verdict(), notes)


def _steps(
    items: Sequence[Any], progress: Progress, title: Callable[[Any], str], weights: Sequence[int] | None = None
) -> list[tuple[Progress, Any]]:
    """Each item with its own stretch of the progress bar, under its own title."""
    ends = np.cumsum([0, *(weights or [1] * len(items))]) / max(sum(weights or [len(items)]), 1)

    def titled(stage: str) -> Progress:
        return lambda _, done: progress(stage, done)

    return [(portion(titled(title(item)), *ends[at : at + 2].tolist()), item) for at, item in enumerate(items)]


def _scale(rater: StarRater) -> Scale:
    if rater.scale is None:
        raise StarTrackError("Give the rater a `scale`, so that every part of the reviews is measured on the same one.")
    return rater.scale


def _figures(measures: Measures) -> dict[str, float]:
    return {"reviews": measures.reviews} | {key: getattr(measures, key) for key in MEASURES}


def _concluded(table: pd.DataFrame, conclusion: str, notes: Sequence[str] = ()) -> pd.DataFrame:
    table.attrs |= {"conclusion": conclusion, "notes": list(notes)}
    return table
