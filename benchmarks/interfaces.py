"""How long each feature takes through the command and Python: python -m benchmarks.interfaces

The reviews are `hotels-large`, or 500 of them, with half of the stars hidden. Short texts are their first 120
characters. The pros-cons method gets each text cut in two as its pros and cons. The deep method runs on 500 only.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from benchmarks.common import argument_parser, load, print_table
from startrack_core import StarRater, rank_products, read_reviews
from startrack_core.analysis.aspect_tables import aspect_table
from startrack_core.analysis.aspects import find_aspects
from startrack_core.analysis.changes import what_changed
from startrack_core.analysis.drivers import star_drivers
from startrack_core.analysis.experiments import run_experiment
from startrack_core.analysis.periods import default_periods
from startrack_core.analysis.search import search_reviews
from startrack_core.analysis.trends import stars_over_time
from startrack_core.language.index import index_reviews
from startrack_core.learning.methods import METHODS, unavailable_reason
from startrack_core.learning.warmup import warm_up
from startrack_core.projects import jobs, library
from startrack_core.projects.project import Project
from startrack_core.projects.workbook.answers import write_workbook

PARTS = ("help", "million", "command", "python", "checks", "project")
CHECKS = ("learning-curve", "reduction", "unseen-products", "latest-period")
SMALL, SHORT_CHARACTERS = 500, 120
STARTRACK = (sys.executable, "-c", "from startrack_core.cli import main; main()")
# In a process of its own, since one that has opened a project remembers it.
_OPEN_PROJECT = """
import sys, time
from startrack_core.projects import library, loading
started = time.perf_counter()
library.open_project(sys.argv[1]).snapshot()
print(time.perf_counter() - started)
"""

Timings = Iterator[tuple[str, float]]


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def startrack(*arguments: object) -> float:
    """The seconds from starting the command to its end."""
    return seconds(partial(subprocess.run, [*STARTRACK, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL))


def seconds_and_peak(*arguments: object) -> tuple[float, float]:
    """Also the most memory that the command held, in GB, looked at a hundred times a second."""
    started, peak = time.perf_counter(), 0
    process = psutil.Popen([*STARTRACK, *map(str, arguments)], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.01)
    if process.returncode:
        raise RuntimeError(f"startrack {arguments[0]} failed")
    return time.perf_counter() - started, peak / 1e9


def million(data: Path, hotels: pd.DataFrame, count: int, folder: Path) -> pd.DataFrame:
    """One unrated CSV of `hotels-large` over and over, each time for other products, so that all rows count."""
    file, model = folder / "million.csv", folder / "hotels.startrack"
    for start in range(0, count, len(hotels)):
        part = hotels[["product", "date", "text"]].head(count - start)
        part.assign(product=part["product"] + f"-{start}").to_csv(file, mode="a", header=not start, index=False)
    startrack("train", data / "hotels-train.csv.gz", "--model", model)
    runs = {
        name: seconds_and_peak(name, file, "--model", model, "--out", folder / "out.csv") for name in ("rate", "rank")
    }
    table = pd.DataFrame.from_dict(runs, orient="index", columns=["seconds", "peak GB"]).rename_axis("command")
    return table.assign(
        **{"reviews a second": (count / table["seconds"]).astype(int), "file GB": file.stat().st_size / 1e9}
    )


def write_files(hotels: pd.DataFrame, size: int, length: str, folder: Path) -> None:
    if size < len(hotels):
        first_hotels = hotels["product"].unique()[: max(size // 20, 2)]
        hotels = hotels[hotels["product"].isin(first_hotels)].sample(size, random_state=0)
    texts = hotels["text"].str[:SHORT_CHARACTERS] if length == "short" else hotels["text"]
    hidden = np.random.default_rng(0).random(len(hotels)) < 0.5
    reviews = hotels[["product", "date"]].assign(rating=hotels["rating"].mask(hidden))
    reviews.assign(text=texts).to_csv(folder / "reviews.csv", index=False)
    hotels[["product", "date", "rating"]].assign(text=texts).to_csv(folder / "all-rated.csv", index=False)
    halves = {"pros": [text[: len(text) // 2] for text in texts], "cons": [text[len(text) // 2 :] for text in texts]}
    reviews.assign(**halves).to_csv(folder / "pros-cons.csv", index=False)


def file_for(method: str, folder: Path) -> Path:
    return folder / ("pros-cons.csv" if method == "pros-cons" else "reviews.csv")


def through_command(folder: Path, methods: Sequence[str]) -> Timings:
    reviews, out = folder / "reviews.csv", ("--out", folder / "out.csv")
    yield "read", startrack("read", reviews, *out)
    yield "rank --tone", startrack("rank", reviews, "--tone", *out)
    for method in methods:
        file, model = file_for(method, folder), ("--model", folder / f"{method}.startrack")
        yield f"train, {method}", startrack("train", file, *model, "--method", method)
        yield f"rate, {method}", startrack("rate", file, *model, *out)
        if method == "standard":
            yield "rate, to a workbook", startrack("rate", file, *model, "--out", folder / "out.xlsx")
            yield "rank", startrack("rank", file, *model, *out)
            yield "evaluate", startrack("evaluate", folder / "all-rated.csv", *model)


def through_python(folder: Path, methods: Sequence[str]) -> Timings:
    yield "read_reviews", seconds(lambda: read_reviews(folder / "reviews.csv").table)
    for method in methods:
        reviews = read_reviews(file_for(method, folder))
        table, rater = reviews.table, StarRater(method)
        yield f"fit, {method}", seconds(partial(rater.fit, table, table["rating"]))
        yield f"rate, {method}", seconds(partial(rater.rate, table))
        yield f"explain one review, {method}", seconds(partial(rater.explain, table.head(1)))
        if method == "standard":
            yield "save", seconds(partial(rater.save, folder / "saved"))
            yield "load", seconds(partial(StarRater.load, folder / "saved"))
            yield "rank_products", seconds(partial(rank_products, reviews, rater))
            yield "index words and phrases", seconds(partial(index_reviews, table))


def through_checks(folder: Path, methods: Sequence[str]) -> Timings:
    reviews = read_reviews(folder / "reviews.csv")
    check = partial(run_experiment, reviews=reviews.table, rater=None, scale=reviews.scale)
    yield "methods", seconds(partial(check, "methods", methods=[m for m in methods if m not in ("pros-cons", "deep")]))
    for name in CHECKS:
        yield name, seconds(partial(check, name))


def through_project(folder: Path, methods: Sequence[str]) -> Timings:
    project = library.create_project("Hotels")
    yield "add the file (a job)", _job(project, "import", [jobs.NewFile("reviews.csv", folder / "reviews.csv")])
    yield "train and rate (a job)", _job(project, "train", [])
    yield "open the project", float(subprocess.check_output([sys.executable, "-c", _OPEN_PROJECT, project.id]))
    snapshot = project.snapshot()
    if snapshot is None or (periods := default_periods(snapshot.table)) is None:
        raise RuntimeError("The project has no dated reviews.")
    table, scale, rater, index = snapshot.table, snapshot.scale, snapshot.rater, snapshot.index
    yield "rankings", seconds(lambda: rank_products(table, rater, scale=scale))
    some = table["product"].unique()[:4].tolist()
    yield "compare four products over time", seconds(lambda: stars_over_time(table, scale, rater=rater, groups=some))
    yield "star drivers", seconds(lambda: star_drivers(table, index, scale))
    yield "aspects", seconds(lambda: aspect_table(find_aspects(table, index), table))
    yield "what changed", seconds(lambda: what_changed(table, scale, periods, rater=rater, index=index))
    yield "search", seconds(lambda: search_reviews(table, 'nois "front desk"'))
    yield "the workbook", seconds(lambda: write_workbook(project, snapshot, folder / "workbook.xlsx"))


def _job(project: Project, kind: str, files: list[jobs.NewFile]) -> float:
    started = time.perf_counter()
    job = jobs.wait(project, jobs.start(project, kind, files=files).id)
    if job.state != "done":
        raise RuntimeError(job.error)
    return time.perf_counter() - started


_WAYS = {
    "command": ("through the command, with its start", through_command),
    "python": ("in a warm Python process", through_python),
    "checks": ("for comparisons and further checks", through_checks),
    "project": ("in a project", through_project),
}


def time_features(part: str, hotels: pd.DataFrame, size: int, length: str, methods: Sequence[str]) -> pd.Series:
    usable = [name for name in methods if not unavailable_reason(name) and (name != "deep" or size <= SMALL)]
    with tempfile.TemporaryDirectory() as folder:
        # The deep method starts with nothing remembered.
        os.environ.update(STARTRACK_HOME=str(Path(folder, "home")), STARTRACK_CACHE=str(Path(folder, "cache")))
        write_files(hotels, size, length, Path(folder))
        times = {}
        for name, taken in _WAYS[part][1](Path(folder), usable):
            times[name] = taken
            print(f"{part}, {size:,} {length}: {name} {taken:.2f} s", file=sys.stderr)
    return pd.Series(times, name=f"{size:,} {length}")


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="the parts to run (default: all)")
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS), help="default: all")
    parser.add_argument("--sizes", nargs="+", type=int, help="numbers of reviews (default: 500, and all)")
    parser.add_argument("--lengths", nargs="+", choices=("short", "long"), default=("short", "long"))
    parser.add_argument("--million", type=int, default=1_000_000, help="reviews in that part (default: %(default)s)")
    options = parser.parse_args()
    hotels = load(options.data, "hotels-large")
    warm_up()
    some = hotels.head(SMALL).assign(pros=hotels["text"], cons=hotels["text"])
    for method in set(options.methods) - {"deep"}:  # so that no timing includes compiling
        StarRater(method).fit(some, some["rating"]).explain(some.head(1))
    if "help" in options.only:
        median = statistics.median(startrack("--help") for _ in range(9))
        print_table("startrack --help", pd.DataFrame({"seconds, median of 9": [median]}))
    if "million" in options.only:
        with tempfile.TemporaryDirectory() as folder:
            print_table(f"{options.million:,} reviews", million(options.data, hotels, options.million, Path(folder)), 2)
    for part in filter(_WAYS.__contains__, options.only):
        columns = [
            time_features(part, hotels, size, length, options.methods)
            for size in options.sizes or (SMALL, len(hotels))
            for length in options.lengths
        ]
        print_table(f"Seconds {_WAYS[part][0]}", pd.concat(columns, axis=1), 2)


if __name__ == "__main__":
    main()
