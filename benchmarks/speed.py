"""StarTrack beside fastText and scikit-learn, from raw text to stars: python -m benchmarks.speed"""

import os
import platform
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any
from unittest.mock import patch

import pandas as pd
import psutil

from benchmarks.common import argument_parser, in_turn, joined_texts, load, load_split, print_table
from benchmarks.peers import PEERS
from startrack_core.analysis.measures import macro_mae
from startrack_core.learning.rater import StarRater
from startrack_core.learning.warmup import warm_up


class OneThread(StarRater):
    """fastText and scikit-learn rate on one thread however many there are, so this shows the lead for each core."""

    fit = patch.dict(os.environ, STARTRACK_THREADS="1")(StarRater.fit)
    rate = patch.dict(os.environ, STARTRACK_THREADS="1")(StarRater.rate)


OURS = "StarTrack standard"
RATERS: dict[str, Callable[[], Any]] = {
    OURS: StarRater,
    "StarTrack standard, one thread": OneThread,
    "StarTrack svorim": partial(StarRater, "svorim"),
    "fastText": PEERS["fastText"],
    "scikit-learn": PEERS["scikit-learn LinearSVC"],
}


def side_by_side(data: Path, name: str, runs: int) -> tuple[pd.DataFrame, StarRater]:
    train, test = load_split(data, name)
    texts, test_texts = joined_texts(train), joined_texts(test)
    unseen = joined_texts(load(data, "hotels-large")) if name == "hotels" else test_texts * 4
    raters = {rater: make() for rater, make in RATERS.items()}
    training = in_turn({rater: partial(own.fit, texts, train["rating"]) for rater, own in raters.items()}, runs)
    rating = in_turn({rater: partial(own.predict, unseen) for rater, own in raters.items()}, runs)
    columns = {
        "MAE^M, fields joined": {
            rater: macro_mae(test["rating"], own.predict(test_texts)) for rater, own in raters.items()
        },
        "training, s": training,
        "times standard's": training / training[OURS],
        "reviews rated a second": (len(unseen) / rating).round().astype(int),
        "standard's lead": rating / rating[OURS],
    }
    print_table(f"Training on {len(texts):,} reviews of {name}, and rating {len(unseen):,}", pd.DataFrame(columns))
    return train, raters[OURS]


def growth(data: Path, runs: int) -> pd.DataFrame:
    """Run in a process of its own, whose peak memory is then that of the training."""
    import resource  # Unix only, like the fastText build that this benchmark needs

    warm_up()
    sets = {name: load(data, name) for name in ("hotels-train", "hotels-large")}
    seconds = in_turn({name: partial(StarRater().fit, own, own["rating"]) for name, own in sets.items()}, runs)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e9 if platform.system() == "Darwin" else 1e6)
    table = pd.DataFrame({"seconds": seconds, "times the first": seconds / seconds.iloc[0]})
    return table.assign(**{"peak memory, GB": [None, peak]})


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--sets", nargs="+", default=["hotels", "clothing"], help="default: %(default)s")
    parser.add_argument("--runs", type=int, default=5, help="the median is reported (default: %(default)s)")
    options = parser.parse_args()
    print(f"{os.cpu_count()} cores, {psutil.virtual_memory().total / 1e9:.0f} GB, Python {platform.python_version()}\n")
    # First, because a child's peak memory starts at its parent's.
    with ProcessPoolExecutor(1, get_context("spawn")) as apart:
        print_table("Training at two sizes", apart.submit(growth, options.data, options.runs).result(), digits=2)
    for name in options.sets:
        train, rater = side_by_side(options.data, name, options.runs)
        typed = iter(f"{text} Typed." for text in joined_texts(train))
        seconds = in_turn({"": lambda: rater.explain(next(typed))}, 51)  # noqa: B023
        print(f"One typed review with its explanation: {1000 * seconds.iloc[0]:.1f} ms\n", flush=True)


if __name__ == "__main__":
    main()
