"""How well the rankings match the customers' own stars, and whether their intervals are honest."""

from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import argument_parser, load, load_split, print_table, scale_of
from startrack_core.analysis.measures import kendall_distance
from startrack_core.analysis.rankings import rank_products
from startrack_core.learning.rater import StarRater

SETS = ("hotels", "cameras", "clothing")
FEWEST_REVIEWS = 150
DESIGNS = ((20, 0.7), (20, 1.0), (20, 0.0), (5, 0.7), (100, 1.0))
"""How many reviews are drawn of each hotel, and what share of them lose their stars."""


def hidden_stars(rater: StarRater, test: pd.DataFrame) -> dict[str, float]:
    """Rank a file with all its stars hidden."""
    ranking = rank_products(test.assign(rating=np.nan), rater, period=None).set_index("product")
    truth = test.groupby("product")["rating"].mean()[ranking.index]
    return {
        "products": len(ranking),
        "K^0.5 of mean_stars": kendall_distance(truth.to_numpy(), ranking["mean_stars"].to_numpy()),
        "bias of the product means": (ranking["mean_stars"] - truth).mean(),
    }


def drawn_hotels(scored: pd.DataFrame, rater: StarRater, drawn: int, hidden: float, seed: int) -> dict[str, float]:
    """Estimate each hotel's mean over all its reviews from a few, most of them with their stars hidden."""
    random = np.random.default_rng(seed)
    sample = scored.sample(frac=1, random_state=random).groupby("product").head(drawn)
    sample["rating"] = sample["rating"].mask(sample.groupby("product").cumcount() < round(hidden * drawn))
    ranking = rank_products(sample, rater, period=None).set_index("product")
    truth = scored.groupby("product")["rating"].mean()[ranking.index]

    def rms(estimates: pd.Series) -> float:
        return float(np.sqrt(((estimates - truth) ** 2).mean()))

    return {
        "coverage": truth.between(ranking["low"], ranking["high"]).mean(),
        "RMS of score": rms(ranking["score"]),
        "RMS of mean_stars": rms(ranking["mean_stars"]),
        "RMS of visible stars": rms(sample.groupby("product")["rating"].mean()),
    }


def interval_table(folder: Path, rater: StarRater, draws: int) -> pd.DataFrame:
    large = load(folder, "hotels-large")
    large = large[large.groupby("product")["rating"].transform("size") >= FEWEST_REVIEWS].reset_index(drop=True)
    scored = large[["product", "rating"]].join(rater.rate(large))
    rows = []
    for drawn, hidden in DESIGNS:
        runs = pd.DataFrame([drawn_hotels(scored, rater, drawn, hidden, seed) for seed in range(draws)])
        runs["ratio"] = runs["RMS of score"] / runs["RMS of visible stars"]
        rows.append({"hotels": scored["product"].nunique(), "drawn": drawn, "hidden": f"{hidden:.0%}", **runs.mean()})
    return pd.DataFrame(rows)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--draws", type=int, default=50, help="draws of each design (default: %(default)s)")
    options = parser.parse_args()
    raters, rows = {}, []
    for name in SETS:
        train, test = load_split(options.data, name)
        raters[name] = StarRater(scale=scale_of(train)).fit(train, train["rating"])
        rows.append({"set": name, **hidden_stars(raters[name], test)})
    print_table("Rankings with all stars hidden", pd.DataFrame(rows))
    intervals = interval_table(options.data, raters["hotels"], options.draws)
    print_table(f"95% intervals and scores on hotels-large, mean of {options.draws} draws", intervals)


if __name__ == "__main__":
    main()
