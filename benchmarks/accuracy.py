"""The accuracy of every method and peer, as Markdown tables: python -m benchmarks.accuracy"""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks.common import SETS, argument_parser, print_table, scale_of
from benchmarks.peers import PEERS
from benchmarks.special_methods import deep, pros_cons, spans
from benchmarks.trials import DRAWS, Trials, error, error_with_interval, grid, rise_with_interval
from startrack_core.analysis.measures import measure_table, ranking_errors
from startrack_core.language.lexicons import LEXICONS
from startrack_core.learning.decision import RULES
from startrack_core.learning.methods import METHODS
from startrack_core.learning.rater import FAMILIES

# The deep method would take hours on whole test files, so it has a section of its own.
FAST_METHODS = [name for name in METHODS if name != "deep"]
PAPER_LIKE_SETS = ("hotels", "cameras")
FEW = (200, 1000)
_FURTHER_MEASURES = {
    "mae": "Plain MAE",
    "bias": "Bias (mean predicted minus mean true stars)",
    "calibration_error": "Calibration error",
}


def methods(trials: Trials) -> None:
    def figure(measure: str, rater: str, name: str) -> float | None:
        outcome = trials.run(rater, name)
        return None if outcome is None else getattr(measure_table(outcome, scale_of(outcome)), measure)

    raters = [*FAST_METHODS, *trials.peers]
    macro = grid(raters, trials.splits, lambda rater, name: error_with_interval(trials.run(rater, name)))
    print_table("MAE^M on the test files, with 95% bootstrap intervals", macro)
    for measure, title in _FURTHER_MEASURES.items():
        with_figure = FAST_METHODS if measure == "calibration_error" else raters  # the peers state no confidence
        print_table(f"{title} on the test files", grid(with_figure, trials.splits, partial(figure, measure)))


def rules(trials: Trials) -> None:
    rows = {}
    for name, (train, _) in trials.splits.items():
        for rule in RULES:
            settings: dict[str, Any] = {} if rule == "unbiased" else {"rule": rule}  # the default has run already
            found = measure_table(trials.run("standard", name, **settings), scale_of(train))
            rows[name, rule] = (found.macro_mae, found.mae, found.exact, found.bias, found.calibration_error)
    table = pd.DataFrame(rows, ["MAE^M", "MAE", "exactly right", "bias", "calibration error"]).T
    print_table("The standard method under each decision rule (unbiased is the default)", table)


def scarce(trials: Trials) -> None:
    for size in FEW:
        table = grid(["standard", *trials.peers], trials.splits, partial(trials.error_with_few, size=size))
        if trials.peers:
            gain = 1 - table.loc["standard"] / table.loc[trials.peers].min()
            table = pd.concat([table, gain.map("{:.1%}".format).to_frame("standard's gain on the best peer").T])
        print_table(f"MAE^M after {size:,} training reviews, mean of {DRAWS} draws", table)


def swapped(trials: Trials) -> None:
    sets = [name for name in PAPER_LIKE_SETS if name in trials.splits]
    raters = [*FAST_METHODS, *trials.peers]
    table = grid(raters, sets, lambda rater, name: error_with_interval(trials.run(rater, name, swapped=True)))
    print_table("MAE^M with the training and test files swapped", table[table.ne("").any(axis=1)])


def ranking(trials: Trials) -> None:
    for name in trials.splits:
        for swap in (False, True) if name in PAPER_LIKE_SETS else (False,):
            rows = {}
            for rater in [*FAST_METHODS, *trials.peers]:
                if (outcome := trials.run(rater, name, swapped=swap)) is not None:
                    errors = ranking_errors(outcome["product"], outcome["rating"], outcome["expected_stars"])
                    errors = errors.drop_duplicates("products")
                    heads = [f"{row.least_reviews}+ reviews ({row.products:,} products)" for row in errors.itertuples()]
                    rows[rater] = errors["kendall_distance"].set_axis(heads)
            print_table(f"K^0.5 of products' mean stars on {name}{', swapped' * swap}", pd.DataFrame(rows).T)


def ablation(trials: Trials) -> None:
    lexicons = {f"without {info.name}": {"lexicons": _without(LEXICONS, key)} for key, info in LEXICONS.items()}
    lexicons["without any lexicon"] = {"lexicons": ()}
    settings: dict[str, dict[str, Any]] = {
        f"without {family}": {"families": _without(FAMILIES, family)} for family in FAMILIES
    }
    settings |= lexicons

    def rise(row: str, name: str) -> str:
        return rise_with_interval(trials.run("standard", name, **settings[row]), trials.run("standard", name))

    def rise_with_few(row: str, name: str) -> str:
        without = trials.error_with_few("standard", name, FEW[0], **lexicons[row])
        return f"{without - trials.error_with_few('standard', name, FEW[0]):+.3f}"

    whole = grid(["with everything"], trials.splits, lambda _, name: error(trials.run("standard", name)))
    print_table(
        "Rise in the standard method's MAE^M without one part; an interval that holds 0 shows no gain",
        pd.concat([whole, grid(settings, trials.splits, rise)]),
    )
    print_table(
        f"The same for the lexicons after {FEW[0]} training reviews", grid(lexicons, trials.splits, rise_with_few)
    )


def _without(parts: Iterable[str], left_out: str) -> tuple[str, ...]:
    return tuple(part for part in parts if part != left_out)


SECTIONS = {
    section.__name__.replace("_", "-"): section
    for section in (methods, rules, scarce, swapped, ranking, ablation, pros_cons, spans, deep)
}


def main(arguments: list[str] | None = None) -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--sections", nargs="+", choices=SECTIONS, default=list(SECTIONS), help="default: all")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS), help="default: all")
    parser.add_argument("--peer-cache", type=Path, help="a folder that keeps the peers' predictions between runs")
    parser.add_argument("--no-peers", action="store_true", help="leave out scikit-learn, fastText and VADER")
    options = parser.parse_args(arguments)
    trials = Trials(options.data, options.sets, [] if options.no_peers else list(PEERS), options.peer_cache)
    for name in options.sections:
        SECTIONS[name](trials)


if __name__ == "__main__":
    main()
