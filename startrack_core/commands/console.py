"""What a command shows while it works. All of it goes to standard error, which leaves standard output to results."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import typer

from startrack_core.progress import Progress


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
        typer.echo(f"Note: {note}", err=True)
