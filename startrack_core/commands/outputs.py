"""Checking where a command will write, before it spends any time."""

from collections.abc import Iterable
from pathlib import Path

from startrack_core.errors import StarTrackError


def check_output(output: Path, inputs: Iterable[Path]) -> None:
    """Refuse a path that can't be written, or that is one of the inputs under any spelling or link."""
    if output.is_dir():
        raise StarTrackError(f"{output} is a folder. Give the name of a file to write.")
    if not output.parent.is_dir():
        raise StarTrackError(f"The folder {output.parent} does not exist. Create it, or write somewhere else.")
    if output.exists() and any(path.exists() and path.samefile(output) for path in inputs):
        raise StarTrackError(f"{output} is also an input, and would be overwritten. Choose another name.")
