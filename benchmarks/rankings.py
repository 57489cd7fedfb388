"""How well the rankings match the customers' own stars, and whether their intervals are honest."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import argument_parser, load, load_split, print_table, scale_of
from startrack_core.analysis.measures import kendall_distance
from startrack_core.analysis.rankings import rank_products
from startrack_core.learning.rater import StarRater

GREATEST_DISTANCE = {"hotels": 0.105, "cameras": 0.115, "clothing": 0.13}
FEWEST_REVIEWS = 150
DESIGNS = ((20, 0.7), (20, 1.0), (20, 0.0), (5, 0.7))
"""How many reviews are drawn of each hotel, and what share of them lose their stars. The targets are for the first."""

Figure = tuple[str, str, str]
"""What is checked, its target if it has one, and what was measured."""


def hidden_stars(name: str, rater: StarRater, test: pd.DataFrame) -> Iterator[Figure]:
    """Rank a file with all its stars hidden."""
    ranking = rank_products(test.assign(rating=np.nan), rater, period=None).set_index("product")
    truth = test.groupby("product")["rating"].mean()[ranking.index]
    distance = kendall_distance(truth.to_numpy(), ranking["mean_stars"].to_numpy())
    case = f"`{name}`, {len(ranking)} products, all stars hidden"
    yield f"{case}: K^0.5 of `mean_stars`", f"at most {GREATEST_DISTANCE[name]}", f"{distance:.3f}"
    yield f"{case}: bias of `mean_stars`", "within 0.04", f"{(ranking['mean_stars'] - truth).mean():+.3f}"


def one_draw(scored: pd.DataFrame, rater: StarRater, drawn: int, hidden: float, seed: int) -> dict[str, float]:
    """Estimate each hotel's mean over all its reviews from a few. Gives the coverage and mean squared errors."""
    random = np.random.default_rng(seed)
    sample = scored.sample(frac=1, random_state=random).groupby("product").head(drawn)
    sample["rating"] = sample["rating"].mask(sample.groupby("product").cumcount() < round(hidden * drawn))
    ranking = rank_products(sample, rater, period=None).set_index("product")
    truth = scored.groupby("product")["rating"].mean()[ranking.index]
    return {
        "coverage": truth.between(ranking["low"], ranking["high"]).mean(),
        "score": ((ranking["score"] - truth) ** 2).mean(),
        "visible": ((sample.groupby("product")["rating"].mean() - truth) ** 2).mean(),
    }


def drawn_hotels(folder: Path, rater: StarRater, draws: int) -> Iterator[Figure]:
    large = load(folder, "hotels-large")
    large = large[large.groupby("product")["rating"].transform("size") >= FEWEST_REVIEWS].reset_index(drop=True)
    scored = large[["product", "rating"]].join(rater.rate(large))
    for drawn, hidden in DESIGNS:
        mean = pd.DataFrame([one_draw(scored, rater, drawn, hidden, seed) for seed in range(draws)]).mean()
        score, visible = np.sqrt(mean[["score", "visible"]])
        case = f"{drawn} reviews of each of {scored['product'].nunique()} hotels, {hidden:.0%} of stars hidden"
        targeted = (drawn, hidden) == DESIGNS[0]
        yield f"{case}: intervals that hold the true mean", "92 to 98%" * targeted, f"{mean['coverage']:.1%}"
        if hidden < 1:
            measured = f"{score / visible:.3f} ({score:.3f} / {visible:.3f})"
            yield f"{case}: RMS error of `score` / of the visible stars' mean", "at most 0.5" * targeted, measured


def print_figures(title: str, figures: Iterable[Figure]) -> None:
    print_table(title, pd.DataFrame(figures, columns=["Check", "Target", "Measured"]))


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--draws", type=int, default=50, help="draws of each design (default: %(default)s)")
    options = parser.parse_args()
    raters, figures = {}, list[Figure]()
    for name in GREATEST_DISTANCE:
        train, test = load_split(options.data, name)
        raters[name] = StarRater(scale=scale_of(train)).fit(train, train["rating"])
        figures += hidden_stars(name, raters[name], test)
    print_figures("Rankings", [*figures, *drawn_hotels(options.data, raters["hotels"], options.draws)])


if __name__ == "__main__":
    main()
