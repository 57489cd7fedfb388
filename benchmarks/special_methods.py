"""The sections of the accuracy benchmark for the pros-cons and deep methods."""

import pandas as pd
from sklearn.model_selection import StratifiedGroupKFold

from benchmarks.common import load, print_table, scale_of
from benchmarks.opinion_spans import load_spans, span_scores
from benchmarks.trials import Trials, error_with_interval, rated, rise_with_interval
from startrack_core.analysis.measures import measure_table
from startrack_core.language.opinions import shipped_crf
from startrack_core.learning.folds import fingerprints
from startrack_core.learning.methods import unavailable_reason
from startrack_core.learning.rater import StarRater

DEEP_REVIEWS_A_LEVEL = 300
_DEEP_TESTS = {
    **{name: (name, DEEP_REVIEWS_A_LEVEL) for name in ("hotels", "cameras", "clothing")},
    "cameras, whole test file": ("cameras", None),
}
_PROS_CONS_FILES = {"employers": ("employers-train", "employers-test"), "newegg": ("newegg",)}


def spans(trials: Trials) -> None:
    scores = {part: span_scores(shipped_crf(), *load_spans(trials.data, part)) for part in ("dev", "test")}
    print_table("The opinion-phrase CRF, on exact spans", pd.DataFrame(scores).T)


def pros_cons(trials: Trials) -> None:
    rows, by_level = {}, {}
    for name, files in _PROS_CONS_FILES.items():
        reviews = pd.concat([load(trials.data, file) for file in files], ignore_index=True)
        for method in ("pros-cons", "standard"):
            outcome = cross_validated(method, reviews)
            found = measure_table(outcome, scale_of(reviews))
            levels = found.by_level().set_index("level")
            rows[name, method] = {
                "MAE^M": error_with_interval(outcome),
                "MAE": found.mae,
                "exactly right": found.exact,
                "relaxed precision, mean of levels": levels["relaxed_precision"].mean(),
            }
            if method == "pros-cons":
                by_level[name] = levels.drop(columns="mae").rename(columns={"relaxed_precision": "relaxed precision"})
    print_table("Three-fold cross-validation on reviews with pros and cons", pd.DataFrame.from_dict(rows, "index"))
    print_table("The pros-cons method by level", pd.concat(by_level))


def cross_validated(method: str, reviews: pd.DataFrame) -> pd.DataFrame:
    """Each third of the reviews as rated after learning from the rest. Copies of a review stay together."""
    folds = StratifiedGroupKFold(3, shuffle=True, random_state=0)
    rater, parts = StarRater(method, scale=scale_of(reviews)), []
    for train, test in folds.split(reviews, reviews["rating"], fingerprints(reviews)):
        parts.append(rated(rater.fit(reviews.iloc[train], reviews["rating"].iloc[train]), reviews.iloc[test]))
    return pd.concat(parts).sort_index()


def deep(trials: Trials) -> None:
    if reason := unavailable_reason("deep"):
        print(f"Left out: {reason}\n")
        return
    columns = {}
    for column, (name, a_level) in _DEEP_TESTS.items():
        if name not in trials.splits:
            continue
        train, test = trials.splits[name]
        sample = test.sample(frac=1, random_state=0).groupby("rating").head(a_level or len(test))
        both = rated(StarRater("deep", rule="balanced").fit(train, train["rating"]), sample)
        parts = {
            "standard": rated(StarRater(rule="balanced").fit(train, train["rating"]), sample),
            "BERT alone": rated(StarRater("deep").fit(sample), sample),
        }
        columns[column] = {
            **{rater: error_with_interval(outcome) for rater, outcome in (parts | {"deep": both}).items()},
            **{f"deep minus {part}": rise_with_interval(both, outcome) for part, outcome in parts.items()},
        }
    title = f"MAE^M with the balanced rule, on up to {DEEP_REVIEWS_A_LEVEL} test reviews a level"
    if columns:
        print_table(title, pd.DataFrame(columns))
