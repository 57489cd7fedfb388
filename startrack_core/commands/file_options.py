"""The options that say how to read the files. Every command that takes files has them."""

import inspect
import re
from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from startrack_core.errors import StarTrackError
from startrack_core.reviews.choices import DAY_FIRST, MONTH_FIRST, ROLES, ZEROS_LOWEST, ZEROS_UNRATED, Choices

Files = Annotated[
    list[Path], typer.Argument(metavar="FILE...", help="Reviews as CSV, TSV, Excel, ODS, JSON or Parquet.")
]

_NO_COLUMN = "none"
_OPTIONS = {
    "sheet": ("NAME", "The sheet to read. This and each option below can be for one file only, as in a.xlsx=NAME."),
    "header_row": ("N", "The row with the columns' names, counting from 1; 0 if there is none."),
    **{f"{role}_column": ("NAME", f'{title}: its column, or "{_NO_COLUMN}".') for role, title in ROLES.items()},
    "date_order": ("ORDER", f"{DAY_FIRST} or {MONTH_FIRST}, for dates such as 01/02/2025."),
    "scale": ("LOW-HIGH", "The lowest and the highest possible rating, such as 1-10."),
    "labels": ("A,B,C", "Ratings in words, from worst to best. Part them with | if they hold commas."),
    "zeros": ("MEANING", f"What a rating of 0 means: {ZEROS_UNRATED} or {ZEROS_LOWEST}."),
}


def with_file_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options to a command that takes `files` and `choices`. It gets one `Choices` for each file."""

    @wraps(command)
    def run(*, keep_personal: bool = False, **arguments: Any) -> None:
        given = {name: arguments.pop(name, None) or [] for name in _OPTIONS}
        files = arguments["files"]
        command(**arguments, choices=[_choices(_for_file(given, file, files), keep_personal) for file in files])

    keep = typer.Option("--keep-personal", help="Keep columns of e-mail and IP addresses.")
    added = {
        name: (Annotated[list[str] | None, typer.Option(metavar=metavar, help=text)], None)
        for name, (metavar, text) in _OPTIONS.items()
    } | {"keep_personal": (Annotated[bool, keep], False)}
    parameters = [each for each in inspect.signature(command).parameters.values() if each.name != "choices"] + [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=annotation, default=default)
        for name, (annotation, default) in added.items()
    ]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def _for_file(given: Mapping[str, list[str]], file: Path, files: list[Path]) -> dict[str, str]:
    """A value for this file alone wins over one for all."""
    general, own = {}, {}
    for option, values in given.items():
        for value in values:
            target, sign, rest = value.partition("=")
            meant = [each for each in files if sign and (target == each.name or Path(target) == each)]
            if not meant:
                general[option] = value
            elif file in meant:
                own[option] = rest
    return general | own


def _choices(values: Mapping[str, str], keep_personal: bool) -> Choices:
    columns = {role: values[f"{role}_column"] for role in ROLES if f"{role}_column" in values}
    header_row, labels = values.get("header_row"), values.get("labels")
    if header_row is not None and not header_row.isdecimal():
        raise StarTrackError("--header-row takes a row's number, counting from 1, or 0 for a file with no header.")
    return Choices(
        sheet=values.get("sheet"),
        header_row=None if header_row is None else int(header_row),
        roles={role: None if name.casefold() in (_NO_COLUMN, "") else name for role, name in columns.items()},
        date_order=values.get("date_order"),
        scale=_scale(values["scale"]) if "scale" in values else None,
        labels=tuple(map(str.strip, labels.split("|" if "|" in labels else ","))) if labels else None,
        zeros=values.get("zeros"),
        keep_personal=keep_personal,
    )


def _scale(text: str) -> tuple[float, float]:
    if not (ends := re.fullmatch(r"(-?\d+(?:\.\d+)?) ?(?:-|–|to|\.\.|,) ?(-?\d+(?:\.\d+)?)", text.strip())):
        raise StarTrackError("--scale takes the lowest rating and then the highest, such as 1-5 or 0-10.")
    return float(ends[1]), float(ends[2])
