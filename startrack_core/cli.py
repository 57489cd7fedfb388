"""The `startrack` program: the dashboard when called alone, else one of the commands."""

import io
import signal
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from startrack_core.commands.evaluate import evaluate
from startrack_core.commands.rank import rank
from startrack_core.commands.rate import rate
from startrack_core.commands.read import read
from startrack_core.commands.train import train
from startrack_core.errors import StarTrackError

BAD_INPUT = 2

# Plain help: loading Rich to draw boxes would double the time that `--help` takes.
app = typer.Typer(rich_markup_mode=None, add_completion=False, pretty_exceptions_enable=False)
for command in (read, train, rate, evaluate, rank):
    app.command()(command)


@app.callback(invoke_without_command=True)
def dashboard(
    context: typer.Context,
    port: Annotated[int | None, typer.Option(min=1, max=65535, metavar="N", help="The dashboard's port.")] = None,
    browser: Annotated[bool, typer.Option(help="Open the dashboard in a web browser.")] = True,
    host: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Share the dashboard with other computers. Needs sign-in to be set up."),
    ] = None,
) -> None:
    """Rate reviews that have no stars, rank the products, and see why.

    With no command, StarTrack starts its dashboard.
    """
    if context.invoked_subcommand is None:
        from startrack_core.launch import start_dashboard

        start_dashboard(port, browser, host)
    else:
        # Being stopped then unwinds as Ctrl+C does, which removes drafts and temporary copies of the reviews.
        usual = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
        context.call_on_close(lambda: signal.signal(signal.SIGTERM, usual))


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the program. Bad input ends it with status 2 and one message."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # redirected output on Windows can't spell every name
    try:
        app(arguments, prog_name="startrack")
    except (StarTrackError, OSError, MemoryError) as error:
        typer.echo(f"Error: {_explain(error)}", err=True)
        raise SystemExit(BAD_INPUT) from None


def _explain(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "There is not enough memory. Close other programs, or use fewer reviews at once."
    if isinstance(error, OSError) and error.strerror:
        # A failed replacement names the draft first and the user's file second.
        path = error.filename2 or error.filename
        return f"{path}: {error.strerror}." if path else f"{error.strerror}."
    return str(error)
