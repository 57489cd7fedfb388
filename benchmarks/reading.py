"""Time `read_reviews` beside the bare library reads: python -m benchmarks.reading"""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd
import pyarrow.csv
import xlsxwriter
from python_calamine import CalamineWorkbook

from benchmarks.common import argument_parser, in_turn, print_table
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


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--runs", type=int, default=5, help="the median is reported (default: %(default)s)")
    options = parser.parse_args()
    rows: dict[tuple[str, str], tuple[float, ...]] = {}
    with tempfile.TemporaryDirectory() as folder:
        write_files(options.data, Path(folder))
        for kind, bare in BARE_READS.items():
            readers, file = bare | {"StarTrack": lambda path: read_reviews(path).table}, Path(folder, f"reviews.{kind}")
            seconds = in_turn({name: partial(read, file) for name, read in readers.items()}, options.runs)
            ours = seconds.pop("StarTrack")
            rows |= {(kind, name): (theirs, ours, ours / theirs) for name, theirs in seconds.items()}
    table = pd.DataFrame(rows, ["its seconds", "StarTrack's seconds", "ratio"]).T.rename_axis(["format", "bare read"])
    print_table(f"Reading {ROWS:,} rows", table, digits=2)


if __name__ == "__main__":
    main()
