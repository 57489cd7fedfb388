"""`startrack read`: the reviews as they were understood, with a report on every row."""

from pathlib import Path
from typing import Annotated

import typer

from startrack_core.commands.console import progress_bar, show_notes
from startrack_core.commands.file_options import Files, with_file_options
from startrack_core.commands.outputs import check_table_output, write_table
from startrack_core.errors import StarTrackError
from startrack_core.reviews.choices import ROLES, Choices
from startrack_core.reviews.schema import COUNTED, SOURCE_COLUMNS
from startrack_core.reviews.wording import quoted


@with_file_options
def read(
    files: Files,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the reviews that count: .csv, .xlsx or .parquet.")
    ] = None,
    left_out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the rows that were left out, and why.")
    ] = None,
    *,
    choices: list[Choices],
) -> None:
    """Show how files are understood, and write their reviews as one clean table."""
    from startrack_core.reviews.reading import read_reviews
    from startrack_core.reviews.writing import excel_warnings

    for path in filter(None, (out, left_out)):
        check_table_output(path, files)
    if out and left_out and out.resolve() == left_out.resolve():
        raise StarTrackError("--out and --left-out must be different files.")
    with progress_bar() as progress:
        reviews = read_reviews(files, choices, progress=progress)
        clean = reviews.table.drop(columns=list(SOURCE_COLUMNS))
        notes = [*reviews.notes, *reviews.warnings]
        if out:
            progress(f"Writing {out.name}", 1)
            notes += write_table([clean], out) or excel_warnings(clean) * (out.suffix.lower() == ".csv")
        if left_out:
            rows = reviews.rows[~reviews.rows["status"].isin(COUNTED)]
            notes += write_table([rows[[*SOURCE_COLUMNS[1:], *clean.columns]]], left_out)
    for reading in reviews.readings:
        typer.echo(reading.name)
        for role, name in reading.roles.items():
            span = f", from {reading.scale.names[0]} to {reading.scale.names[-1]}" if reading.scale else ""
            typer.echo(f"  {ROLES[role]}: {quoted(name)}{span if role == 'rating' else ''}")
    typer.echo("\n".join(reviews.report.lines()))
    show_notes(notes)
