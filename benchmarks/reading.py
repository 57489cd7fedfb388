"""Time `read_reviews` beside the bare library reads: `python -m benchmarks.reading [--data FOLDER]`."""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd
import pyarrow.csv
import xlsxwriter
from python_calamine import CalamineWorkbook

from startrack_core.reviews.reading import read_reviews

ROWS = 150_000
Reader = Callable[[Path], object]


def arrow_csv(path: Path) -> object:
    return pyarrow.csv.read_csv(path, parse_options=pyarrow.csv.ParseOptions(newlines_in_values=True))


def calamine_cells(path: Path) -> object:
    return CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()


BARE_READS: dict[str, dict[str, Reader]] = {
    "csv": {"pandas.read_csv": pd.read_csv, "pyarrow.csv.read_csv": arrow_csv},
    "xlsx": {"pandas.read_excel (calamine)": partial(pd.read_excel, engine="calamine"), "calamine": calamine_cells},
}


def write_files(data: Path, folder: Path) -> None:
    reviews = pd.read_csv(data / "hotels-large.csv.gz", nrows=ROWS).fillna("")
    reviews.to_csv(folder / "reviews.csv", index=False)
    with xlsxwriter.Workbook(folder / "reviews.xlsx", {"strings_to_urls": False, "strings_to_formulas": False}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([list(reviews.columns), *reviews.to_numpy().tolist()]):
            sheet.write_row(number, 0, row)


def medians(readers: dict[str, Reader], path: Path, runs: int, clock: Callable[[], float]) -> dict[str, float]:
    """The readers take turns, so that a busy moment slows them alike."""
    seconds: dict[str, list[float]] = {name: [] for name in readers}
    for _ in range(runs):
        for name, read in readers.items():
            start = clock()
            read(path)
            seconds[name].append(clock() - start)
    return {name: statistics.median(times) for name, times in seconds.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--cpu", action="store_true", help="count processor time instead of elapsed time")
    options = parser.parse_args()
    clock = time.process_time if options.cpu else time.perf_counter
    print("| Format | Bare read | Its seconds | StarTrack's seconds | Ratio |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        write_files(options.data, Path(folder))
        for kind, bare in BARE_READS.items():
            readers = bare | {"StarTrack": lambda path: read_reviews(path).table}
            seconds = medians(readers, Path(folder, f"reviews.{kind}"), options.runs, clock)
            ours = seconds.pop("StarTrack")
            for name, theirs in seconds.items():
                print(f"| {kind} | {name} | {theirs:.2f} | {ours:.2f} | {ours / theirs:.2f} |")


if __name__ == "__main__":
    main()
