"""Where a command writes: checked before it spends any time, and never left half written."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Annotated

import typer

from startrack_core.errors import StarTrackError
from startrack_core.files import replacing

if TYPE_CHECKING:
    import pandas as pd

TableOutput = Annotated[Path, typer.Option(metavar="FILE", help="The file to write: .csv, .xlsx or .parquet.")]

_UNWRITTEN = (".xls", ".xlsm", ".xlsb", ".ods", ".tsv", ".json", ".jsonl", ".ndjson", ".gz", ".zip")


def check_output(output: Path, inputs: Iterable[Path]) -> None:
    """Refuse a path that can't be written, or that is one of the inputs under any spelling or link."""
    if output.is_dir():
        raise StarTrackError(f"{output} is a folder. Give the name of a file to write.")
    if not output.parent.is_dir():
        raise StarTrackError(f"The folder {output.parent} does not exist. Create it, or write somewhere else.")
    if output.exists() and any(path.exists() and path.samefile(output) for path in inputs):
        raise StarTrackError(f"{output} is also an input, and would be overwritten. Choose another name.")
    if output.exists() and not output.is_file():
        raise StarTrackError(f"{output} is a device or a pipe. Give the name of a file to write.")
    try:
        TemporaryFile(dir=output.resolve().parent).close()
        if output.exists():
            output.open("r+b").close()
    except PermissionError:
        raise StarTrackError(
            f"{output} can't be written: it or its folder is read-only, or a program such as Excel has it open."
        ) from None


def check_table_output(output: Path, inputs: Iterable[Path]) -> None:
    """Also refuse a name that promises a format which `write_table` does not write."""
    check_output(output, inputs)
    if output.suffix.lower() in _UNWRITTEN:
        raise StarTrackError(
            f"StarTrack does not write {output.suffix} files. End the name in .csv, .xlsx or .parquet."
        )


def write_table(batches: "Iterable[pd.DataFrame]", output: Path) -> list[str]:
    """Write a workbook, Parquet or else CSV, by the name's ending, and return what the user should know.

    The file is replaced only once it is complete.
    """
    writers = {".xlsx": _write_workbook, ".parquet": _write_parquet}
    return writers.get(output.suffix.lower(), _write_csv)(batches, output.resolve())


def _write_csv(batches: "Iterable[pd.DataFrame]", output: Path) -> list[str]:
    from startrack_core.reviews.writing import write_csv

    write_csv(batches, output)
    return []


def _write_workbook(batches: "Iterable[pd.DataFrame]", output: Path) -> list[str]:
    from startrack_core.projects.sheets import open_book

    with open_book(output) as book:
        book.sheet("StarTrack").table(batches)
    return book.notes


def _write_parquet(batches: "Iterable[pd.DataFrame]", output: Path) -> list[str]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    tables = (pa.Table.from_pandas(batch, preserve_index=False) for batch in batches)
    table = next(tables)
    with replacing(output) as draft, pq.ParquetWriter(draft, table.schema) as writer:
        writer.write_table(table)
        for table in tables:
            writer.write_table(table)
    return []
