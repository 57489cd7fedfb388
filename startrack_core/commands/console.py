"""What a command shows. Progress and notes go to standard error, which leaves standard output to results."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

import typer

from startrack_core.progress import Progress
from startrack_core.reviews.wording import counted


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar with the stage and the time left. It is drawn only on a terminal, so logs stay clean."""
    from rich.console import Console
    from rich.progress import BarColumn, TaskProgressColumn, TextColumn, TimeRemainingColumn
    from rich.progress import Progress as Bars

    console = Console(stderr=True)
    columns = (BarColumn(), TaskProgressColumn(), TimeRemainingColumn(), TextColumn("{task.description}", markup=False))
    with Bars(*columns, console=console, transient=True, disable=not console.is_terminal) as bars:
        bar = bars.add_task("Starting", total=1)
        yield lambda stage, done: bars.update(bar, description=stage, completed=done)


def show_notes(notes: Iterable[str]) -> None:
    for note in dict.fromkeys(notes):
        print(f"Note: {note}", file=sys.stderr)  # by this name, a bar on the screen keeps below the note


def show_rows(counts: Mapping[str, int]) -> None:
    """Account for every row, by status."""
    groups = ", ".join(f"{count:,} {status}" for status, count in counts.items() if count)
    typer.echo(f"Read {counted(sum(counts.values()), 'row')}: {groups}.")
