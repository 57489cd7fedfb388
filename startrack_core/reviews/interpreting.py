"""From a file's cells to rows of reviews, each with a status."""

import datetime
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np
import pandas as pd
import pyarrow as pa

from startrack_core.errors import StarTrackError
from startrack_core.reviews import schema
from startrack_core.reviews.choices import Choices
from startrack_core.reviews.columns import lengths, matches, per_value, renamed, repeated, series, text_sizes
from startrack_core.reviews.formats.grid import FAULT
from startrack_core.reviews.formats.opening import SUFFIXES
from startrack_core.reviews.identity import KEY_COLUMNS, MAY_REPEAT, row_keys
from startrack_core.reviews.layout.guessing import Layout
from startrack_core.reviews.layout.names import name_score, plain_name
from startrack_core.reviews.limits import MOST_CHARACTERS
from startrack_core.reviews.schema import PRODUCT_ID, TEXT_FIELDS
from startrack_core.reviews.values.blanks import NO_VALUE
from startrack_core.reviews.values.dates import dates_of, day_texts, read_dates
from startrack_core.reviews.values.moderation import is_rejected
from startrack_core.reviews.values.rating_column import Ratings, read_ratings
from startrack_core.reviews.values.texts import own_words
from startrack_core.reviews.wording import counted, listed, quoted

_SUFFIX = re.compile(rf"(?i)(\.({'|'.join(SUFFIXES)}))+(?=$| \()")
_COPY_MARK = re.compile(r"(?i)( ?\(\d{1,2}\)|( -)? copy( \d+)?)+$")
_SUMMARY = r"(?i)^((grand |sub ?)?totals?|average|avg|mean|sum|count)\b[^.!]{0,20}$"
_NO_PRODUCT = r"^(NULL|null|nan|NaN|#N/A|\\N)$"


@dataclass(frozen=True, eq=False)
class Interpreter:
    """All that is decided about one file. It turns any batch of its cells into rows in the same way."""

    name: str
    layout: Layout
    ratings: Ratings
    dates: dict[str, datetime.date]
    kept: list[str]
    total: int
    strays: dict[str, int]
    notes: list[str]

    @classmethod
    def surveying(cls, batches: Iterable[pd.DataFrame], name: str, layout: Layout, choices: Choices) -> "Interpreter":
        """Look at every rating and date, since the last row can settle the scale or the order of day and month."""
        roles = layout.roles
        if not layout.has_text and not any(choices.roles.get(field) for field in TEXT_FIELDS):
            raise StarTrackError(
                f"No column holds review text. The columns are {listed(layout.names, 12)}. "
                "Choose the one with the text (--text-column in a command), or export the reviews with their text."
            )
        ratings, days, total, has_words = Counter[str](), Counter[str](), 0, False
        for batch in batches:
            total += len(batch)
            sound = batch[[roles[role] for role in ("rating", "date") if role in roles]].loc[_is_data(batch, layout)]
            has_words = has_words or any(lengths(batch[roles[field]]).any() for field in TEXT_FIELDS if field in roles)
            if "rating" in roles:
                ratings.update(_counts(sound.iloc[:, 0]))
            if "date" in roles:
                days.update(_counts(day_texts(sound.iloc[:, -1])))
        if not has_words:
            columns = listed(roles[field] for field in TEXT_FIELDS if field in roles)
            raise StarTrackError(f"No row has any text in {columns}. Export the reviews again with their text.")
        found = read_ratings(ratings, roles.get("rating", ""), choices)
        dates = read_dates(days, roles.get("date", ""), choices.date_order)
        kept = [
            profile.name
            for profile in layout.profiles
            if (choices.keep_personal or profile.name not in layout.personal)
            and (profile.sample or not re.fullmatch(r"Column \d+", profile.name))
        ]
        strays = {cell: count for cell, count in ratings.most_common() if cell not in found.values}
        return cls(name, layout, found, dates, kept, total, strays, _notes(layout, kept, found, days, dates))

    def original(self, batch: pd.DataFrame) -> pd.DataFrame:
        return batch[self.kept].set_axis(pd.Index(self.kept, dtype="str"), axis=1)

    @property
    def other_columns(self) -> dict[str, str]:
        """The name in the table of each kept column that has no standard part there."""
        standard = {name for role, name in self.layout.roles.items() if role in (*schema.STANDARD_COLUMNS, PRODUCT_ID)}
        names: dict[str, str] = {}
        for name in self.kept:
            if name not in standard:
                shown = name
                while schema.is_reserved(shown) or shown in (PRODUCT_ID, *KEY_COLUMNS, MAY_REPEAT, *names.values()):
                    shown = f"own {shown}"
                names[name] = shown
        return names

    def rows(self, batch: pd.DataFrame) -> pd.DataFrame:
        """The standard columns, the file's others as text, where each row is from, and its keys."""
        roles, index = self.layout.roles, batch.index
        blank = repeated("", index)
        cells = {role: batch[name] for role, name in roles.items()}
        names = {role: renamed(cells[role], _product_name) for role in ("product", PRODUCT_ID) if role in cells}
        product = next(iter(names.values()), None)
        if product is None:
            product = repeated(product_from_file(self.name), index)
        ratings = cells.get("rating", blank)
        rows = pd.DataFrame(
            {
                "product": product,
                "rating": per_value(ratings, lambda cell: self.ratings.values.get(cell, np.nan), float),
                **{field: own_words(cells[field]) if field in cells else blank for field in TEXT_FIELDS},
                "date": dates_of(day_texts(cells.get("date", blank)), self.dates),
                **({PRODUCT_ID: names[PRODUCT_ID]} if len(names) == 2 else {}),
                **{shown: batch[name] for name, shown in self.other_columns.items()},
                "source_file": repeated(self.name, index),
                "source_row": index.to_numpy(),
            },
            index,
            copy=False,
        )
        rows["status"], rows["status_reason"] = self._statuses(batch, rows)
        grouped_by = names[PRODUCT_ID].where(names[PRODUCT_ID] != "", product) if len(names) == 2 else product
        return pd.concat([rows, row_keys(rows, grouped_by, cells.get("id"), cells.get("author"))], axis=1)

    def _statuses(self, batch: pd.DataFrame, rows: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
        roles, rated = self.layout.roles, rows["rating"].notna().to_numpy()
        sizes = text_sizes(rows)
        too_long = sizes > MOST_CHARACTERS
        if too_long.any():
            too_long[too_long] = sum(rows[field][too_long].str.len() for field in TEXT_FIELDS) > MOST_CHARACTERS
        faults: list[tuple[str, np.ndarray, str | pd.Series]] = [  # the first that applies is the one reported
            (schema.UNREADABLE, lengths(batch[FAULT]) > 0, batch[FAULT]),
            (schema.UNREADABLE, ~_is_data(batch, self.layout), "it repeats the header, or sums up the other rows"),
        ]
        if name := roles.get("status"):
            why = renamed(batch[name], lambda cell: f"{name} is {quoted(cell)}" * is_rejected(cell, plain_name(name)))
            faults.append((schema.REJECTED, lengths(why) > 0, why))
        if name := roles.get("rating"):
            why = renamed(batch[name], self.ratings.fault)
            faults.append((schema.UNREADABLE, lengths(why) > 0, why))
        faults.append((schema.TOO_LONG, too_long, f"it has over {MOST_CHARACTERS:,} characters"))
        faults.append((schema.UNREADABLE, (sizes == 0) & ~rated, "it has neither text nor a rating"))
        place = schema.STATUSES.index
        codes = np.select([sizes == 0, rated], [place(schema.STARS_ONLY), place(schema.RATED)], place(schema.UNRATED))
        reasons = repeated("", rows.index)
        for status, chosen, reason in reversed(faults):
            if chosen.any():
                codes[chosen], reasons = place(status), reasons.mask(chosen, reason)
        return series(pa.array(schema.STATUSES, pa.large_string()).take(codes), rows.index), reasons


def product_from_file(name: str) -> str:
    """
    >>> product_from_file("Kettle K2.5 (1).csv.gz")
    'Kettle K2.5'
    """
    return _COPY_MARK.sub("", _SUFFIX.sub("", PurePath(name).name)).strip() or name


def _product_name(cell: str) -> str:
    return "" if re.match(_NO_PRODUCT, cell) else " ".join(cell.split())


def _counts(column: pd.Series) -> dict[str, int]:
    counts = column.value_counts(sort=False)
    return dict(zip(counts.index.tolist(), counts.tolist(), strict=True))


def _is_data(batch: pd.DataFrame, layout: Layout) -> np.ndarray:
    """False for a broken row, a header that was pasted in again, and a line of totals."""
    named = dict.fromkeys(layout.roles.values())
    repeats = np.logical_and.reduce([lengths(batch[name]) == len(name.encode()) for name in named])
    if repeats.any():
        repeats[repeats] = np.logical_and.reduce([batch[name][repeats].str.lower() == name.lower() for name in named])
    first, texts = layout.names[0], [layout.roles[field] for field in TEXT_FIELDS if field in layout.roles]
    totals = np.logical_and.reduce([lengths(batch[name]) == 0 for name in texts if name != first] or [repeats & False])
    if first in texts:
        totals[:] = False
    elif totals.any():
        totals[totals] = matches(batch[first][totals], _SUMMARY)
    return ~(repeats | totals) & (lengths(batch[FAULT]) == 0)


def _notes(
    layout: Layout, kept: list[str], ratings: Ratings, days: Counter[str], dates: dict[str, datetime.date]
) -> list[str]:
    notes = []
    if layout.rivals:
        notes.append(
            f"Only the sheet {quoted(layout.sheet or '')} was read. {listed(layout.rivals)} may hold reviews too."
        )
    if left_out := [name for name in layout.personal if name not in kept]:
        notes.append(f"Left out, as e-mail or IP addresses: {listed(left_out)}.")
    spare = [each for each in layout.profiles if each.name not in layout.roles.values()]
    if unused := [each.name for each in spare if name_score(each.name, "text") >= 4 and each.is_prose]:
        notes.append(f"Kept beside the reviews, but not read as their text: {listed(unused, 4)}.")
    if ratings.in_doubt and ratings.scale:
        notes.append(f"No rating is above {ratings.scale.high:g}, so that is taken as the top of the scale.")
    if unread := [text for text in days if text not in dates and not re.fullmatch(NO_VALUE, text.casefold())]:
        count = counted(sum(days[text] for text in unread), "review")
        notes.append(f"The date of {count} could not be read and is left blank: {listed(unread, 3)}.")
    return notes
