"""How often "What changed" cries wolf, and how often it finds a real drop."""

from collections.abc import Iterator
from datetime import date

import numpy as np
import pandas as pd

from benchmarks.common import argument_parser, load, scale_of
from benchmarks.rankings import Figure, print_figures
from startrack_core.analysis.changes import Changes, what_changed
from startrack_core.analysis.periods import Periods, dates
from startrack_core.language.index import index_reviews
from startrack_core.learning.rater import StarRater

HOTELS = 100
REVIEWS_A_PERIOD = 80
NOTHING_CHANGED = {
    "dates shuffled": (False, 0.5, 0.0),
    "dates shuffled within each hotel": (True, 0.5, 0.0),
    "dates shuffled, a tenth in the later period": (False, 0.1, 0.0),
    "dates shuffled, 70% of stars hidden": (False, 0.5, 0.7),
}


class Trial:
    """Seeded hotels of hotels-large, each with enough reviews to have a drop planted in it."""

    def __init__(self, large: pd.DataFrame, rater: StarRater) -> None:
        large = large.dropna(subset="date")
        sizes = large["product"].value_counts().sort_index()
        hotels = sizes[sizes >= 2 * REVIEWS_A_PERIOD].sample(HOTELS, random_state=0).index
        reviews = large[large["product"].isin(hotels)].reset_index(drop=True)
        self.rater, self.index = rater, index_reviews(reviews)
        self.table = reviews[["product", "rating", "date"]].join(rater.rate(reviews))

    def periods(self, later_share: float) -> Periods:
        days = dates(self.table)
        split: date = days.quantile(1 - later_share).date()
        return Periods.split(days.min().date(), split, days.max().date())

    def shuffled(self, random: np.random.Generator, within_hotels: bool = False) -> pd.DataFrame:
        days = self.table.groupby("product" if within_hotels else np.zeros(len(self.table)))["date"]
        return self.table.assign(date=days.transform(lambda own: random.permutation(own.to_numpy())))

    def compare(self, table: pd.DataFrame, periods: Periods, hidden: float, random: np.random.Generator) -> Changes:
        table = table.assign(rating=table["rating"].mask(random.random(len(table)) < hidden))
        return what_changed(table, self.rater.scale_, periods, rater=self.rater, index=self.index)

    def false_alarm(self, seed: int, within_hotels: bool, later_share: float, hidden: float) -> bool:
        random = np.random.default_rng(seed)
        changes = self.compare(self.shuffled(random, within_hotels), self.periods(later_share), hidden, random)
        return bool(len(changes.movers) or changes.phrases_moved)

    def finds_drop(self, seed: int, hidden: float) -> bool:
        """Shuffle the dates, then give one hotel 80 reviews a period, the later ones a star lower but at least 1."""
        random = np.random.default_rng(seed)
        table, periods = self.shuffled(random), self.periods(0.5)
        hotel = random.choice(table["product"].unique())
        own = random.permutation(np.flatnonzero(table["product"] == hotel))
        earlier, later = own[:REVIEWS_A_PERIOD], own[REVIEWS_A_PERIOD : 2 * REVIEWS_A_PERIOD]
        table.loc[own, "date"] = pd.NaT
        table.loc[earlier, "date"] = pd.Timestamp(periods.before[0])
        table.loc[later, "date"] = pd.Timestamp(periods.after[0])
        lowered = np.maximum(table.loc[later, "rating"].to_numpy() - 1, 1)
        table.loc[later, "rating"] = lowered
        if hidden:
            # Hidden stars are read from the text, so each takes the prediction of a real review a star worse.
            donors = [random.choice(np.flatnonzero(self.table["rating"] == stars)) for stars in lowered]
            table.loc[later, "expected_stars"] = self.table["expected_stars"].to_numpy()[donors]
        movers = self.compare(table, periods, hidden, random).movers
        return bool(((movers["product"] == hotel) & (movers["verdict"] == "fell")).any())


def figures(trial: Trial, runs: int) -> Iterator[Figure]:
    """The targets are for the first case of each kind."""
    for place, (case, design) in enumerate(NOTHING_CHANGED.items()):
        flagged = sum(trial.false_alarm(seed, *design) for seed in range(runs))
        check = f"{HOTELS} hotels, {case}: runs that flag any product or phrase"
        yield check, "" if place else "at most 8 in 100", f"{flagged} in {runs}"
    for hidden in (0.0, 0.7, 1.0):
        found = sum(trial.finds_drop(seed, hidden) for seed in range(runs))
        check = f"A drop of one star, {REVIEWS_A_PERIOD} reviews a period, {hidden:.0%} of stars hidden: found"
        yield check, "" if hidden else "at least 90 in 100", f"{found} in {runs}"


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--runs", type=int, default=100, help="runs of each case (default: %(default)s)")
    options = parser.parse_args()
    train = load(options.data, "hotels-train")
    trial = Trial(load(options.data, "hotels-large"), StarRater(scale=scale_of(train)).fit(train, train["rating"]))
    print_figures("What changed", figures(trial, options.runs))


if __name__ == "__main__":
    main()
