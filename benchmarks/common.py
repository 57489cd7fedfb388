"""What every benchmark needs: the data folder, the review sets, a stopwatch and Markdown tables."""

import argparse
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from startrack_core.reviews.scale import Scale
from startrack_core.reviews.schema import TEXT_FIELDS

SETS = ("hotels", "cameras", "clothing", "employers", "airlines")
DEFAULT_DATA = Path("../shared/data")


def _folder(path: str) -> Path:
    if not Path(path).is_dir():
        raise argparse.ArgumentTypeError(f"there is no folder {path}; name the one that holds the benchmark data")
    return Path(path)


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    """A parser that already has `--data`."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=_folder, default=str(DEFAULT_DATA), help="data folder (default: %(default)s)")
    return parser


def load(folder: Path, name: str) -> pd.DataFrame:
    """One file, such as "hotels-train" or "newegg", with all four text fields and every row as it stands."""
    as_text = dict.fromkeys(("product", *TEXT_FIELDS), "str")
    table = pd.read_csv(folder / f"{name}.csv.gz", dtype=as_text, keep_default_na=False, na_values=[""])
    for field in TEXT_FIELDS:
        table[field] = table[field].fillna("") if field in table else ""
    table["rating"] = table["rating"].astype(float)
    table["date"] = pd.to_datetime(table["date"], errors="coerce") if "date" in table else pd.NaT
    return table


def load_split(folder: Path, name: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The training and test files of one of `SETS`."""
    return load(folder, f"{name}-train"), load(folder, f"{name}-test")


def scale_of(table: pd.DataFrame) -> Scale:
    return Scale.spanning(table["rating"].dropna())


def joined_texts(table: pd.DataFrame) -> list[str]:
    """Each review's fields as one text, for tools that take only one."""
    return [" ".join(filter(None, fields)) for fields in zip(*(table[field] for field in TEXT_FIELDS), strict=True)]


def in_turn(works: dict[str, Callable[[], object]], runs: int) -> pd.Series:
    """Each work's median seconds. They take turns, so a slow spell of the machine falls on all of them."""
    seconds: dict[str, list[float]] = {name: [] for name in works}
    for _ in range(runs):
        for name, work in works.items():
            started = time.perf_counter()
            work()
            seconds[name].append(time.perf_counter() - started)
    return pd.Series({name: statistics.median(times) for name, times in seconds.items()})


def markdown_table(table: pd.DataFrame, digits: int = 3) -> str:
    """A table, with its index as the first column unless that is only row numbers.

    >>> print(markdown_table(pd.DataFrame({"set": ["hotels"], "MAE": [0.41234], "reviews": [10508]})))
    | set | MAE | reviews |
    |---|---|---|
    | hotels | 0.412 | 10,508 |
    """
    if not isinstance(table.index, pd.RangeIndex):
        table = table.reset_index(names=[name or "" for name in table.index.names], allow_duplicates=True)

    def cell(value: object) -> str:
        if pd.isna(value):
            return ""
        if isinstance(value, float):
            return f"{value:,.{digits}f}"
        return f"{value:,}" if isinstance(value, int) else str(value).replace("|", r"\|")

    rows = [
        [str(name) for name in table.columns],
        *([cell(value) for value in row] for row in table.astype(object).to_numpy()),
    ]
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([lines[0], "|---" * table.shape[1] + "|", *lines[1:]])


def print_table(title: str, table: pd.DataFrame, digits: int = 3) -> None:
    print(f"### {title}\n\n{markdown_table(table, digits)}\n", flush=True)
