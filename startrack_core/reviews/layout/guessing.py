"""A file's layout: its sheet, its header and its columns' roles."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import pandas as pd

from startrack_core.errors import StarTrackError
from startrack_core.reviews.choices import NO_HEADER, Choices
from startrack_core.reviews.columns import spread
from startrack_core.reviews.formats.grid import FAULT, Grid
from startrack_core.reviews.formats.opening import EMPTY
from startrack_core.reviews.layout.header import Header, find_header, unique_names
from startrack_core.reviews.layout.names import plain_name
from startrack_core.reviews.layout.profiles import Profile
from startrack_core.reviews.layout.roles import guess_roles
from startrack_core.reviews.schema import TEXT_FIELDS

_NO_ROWS = "The file has a header but no rows. Export the reviews again."
_FIRST_ROWS = 2_000
_CELLS_SAMPLED = 200


@dataclass(frozen=True, eq=False)
class Layout:
    """`first_rows` are the file's own, by name. `sheets` are all the visible ones, and `rivals` have reviews too."""

    header: Header
    roles: dict[str, str]
    profiles: list[Profile]
    first_rows: pd.DataFrame
    has_own_names: bool
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    rivals: tuple[str, ...] = ()

    @property
    def names(self) -> list[str]:
        return self.header.names

    @property
    def personal(self) -> list[str]:
        """The columns of e-mail or IP addresses, unless the analyst has given one a part in the table."""
        shown = {name for role, name in self.roles.items() if role not in ("author", "id")}
        return [profile.name for profile in self.profiles if profile.is_personal and profile.name not in shown]

    @property
    def has_text(self) -> bool:
        return any(field in self.roles for field in TEXT_FIELDS[1:]) or {"title", "rating"} <= set(self.roles)

    @property
    def signature(self) -> str:
        """The same for next month's export from the same place."""
        return hashlib.sha256(ascii(sorted(map(plain_name, self.names))).encode()).hexdigest()[:16]


def guess_layout(grids: Sequence[Grid], choices: Choices) -> tuple[Grid, Layout]:
    """The sheet that looks most like reviews, and how to read it."""
    found, problem = [], StarTrackError(EMPTY)
    for grid in grids:
        try:
            found.append((grid, _layout(grid, choices)))
        except StarTrackError as error:
            problem = error
    if not found:
        raise problem
    grid, layout = max(found, key=lambda pair: _likeness(pair[1]))
    if str(problem) == _NO_ROWS and not any(_likeness(layout)[1:3]):
        raise problem  # what was found is only a cover sheet
    rivals = [other.sheet or "" for _, other in found if other is not layout and _likeness(other)[:2] >= (True, True)]
    return grid, replace(layout, sheets=tuple(each.sheet for each in grids if each.sheet), rivals=tuple(rivals))


def body(grid: Grid, header: Header) -> Iterator[pd.DataFrame]:
    """The rows below the header, with named columns beside `FAULT`."""
    for batch in grid.batches():
        below = batch.iloc[batch.index.searchsorted(header.end, side="right") :]
        if len(below):
            yield below.rename(columns=dict(enumerate(header.names)))


def _likeness(layout: Layout) -> tuple[bool, bool, bool, int, int]:
    telling = sum(role in layout.roles for role in ("rating", "product", "date"))
    rows = len(layout.first_rows)
    return layout.has_text and rows > 0, telling > 0, rows > 3, telling, rows


def _layout(grid: Grid, choices: Choices) -> Layout:
    if grid.names is not None:
        header = Header(NO_HEADER, NO_HEADER, unique_names(list(grid.names)))
    elif tops := list(islice((batch for batch in grid.batches() if len(batch)), 1)):
        header = find_header(tops[0], choices.header_row)
    else:
        raise StarTrackError(EMPTY)
    first_rows, samples = _sampled(grid, header)
    profiles = [Profile(name, samples[name]) for name in header.names]
    roles = guess_roles(profiles, first_rows, choices.roles)
    return Layout(header, roles, profiles, first_rows, grid.names is not None, grid.sheet)


def _sampled(grid: Grid, header: Header) -> tuple[pd.DataFrame, dict[str, list[str]]]:
    """The first sound rows, and some filled cells of each column, from further down if it starts blank."""
    batches, firsts = body(grid, header), []
    for batch in batches:
        firsts.append(batch)
        if sum(map(len, firsts)) >= _FIRST_ROWS:
            break
    if not firsts:
        raise StarTrackError(EMPTY if not header.row else _NO_ROWS)
    read = pd.concat(firsts)
    first = read.head(_FIRST_ROWS)
    sound = first[first[FAULT] == ""] if (first[FAULT] == "").any() else first
    samples = {name: spread(sound[name], _CELLS_SAMPLED).tolist() for name in header.names}
    rest: pd.DataFrame | None = read.iloc[_FIRST_ROWS:]
    while rest is not None and (blank := [name for name, cells in samples.items() if not cells]):
        samples |= {name: spread(rest[name], _CELLS_SAMPLED).tolist() for name in blank}
        rest = next(batches, None)
    return sound.drop(columns=FAULT), samples
