"""Reviews as Arrow strings, one array for each text field, and their division into batches."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from startrack_core.errors import StarTrackError
from startrack_core.language.compiled import Array
from startrack_core.reviews.schema import TEXT_FIELDS

BATCH_BYTES = 1 << 20
_BYTES_PER_EMPTY_REVIEW = 32  # keeps a batch of very short reviews from holding too many


@dataclass(frozen=True)
class Texts:
    """The title, text, pros and cons of some reviews, in that order; an absent field is all empty."""

    fields: tuple[pa.ChunkedArray, ...]

    def __len__(self) -> int:
        return len(self.fields[0])

    def take(self, rows: Array) -> "Texts":
        return Texts(tuple(field.take(rows) for field in self.fields))

    def filled(self) -> Array:
        """For each review and field, whether it holds more than white space."""
        return np.column_stack(
            [pc.and_not(pc.not_equal(field, ""), pc.utf8_is_space(field)).to_numpy() for field in self.fields]
        )

    def has_text(self) -> Array:
        return np.asarray(self.filled().any(axis=1))

    def sizes(self) -> Array:
        """The bytes in each review."""
        return np.sum([pc.binary_length(field).to_numpy() for field in self.fields], axis=0)

    def spread(self, most_bytes: int) -> Array:
        """The rows of all reviews or, if they hold more text than that, of a fixed draw that does not."""
        order = np.random.default_rng(0).permutation(len(self))
        taken = np.cumsum(self.sizes()[order] + _BYTES_PER_EMPTY_REVIEW) <= most_bytes
        return np.sort(order[taken])

    def batches(self) -> Iterator["Texts"]:
        """Runs of reviews small enough for their arrays to stay in the processor's cache; at least one."""
        batch_of = np.cumsum(self.sizes() + _BYTES_PER_EMPTY_REVIEW) // BATCH_BYTES
        for start, stop in pairwise([0, *(np.flatnonzero(np.diff(batch_of)) + 1), len(self)]):
            yield Texts(tuple(field.slice(start, stop - start) for field in self.fields))

    def passages(self) -> pa.Array:
        """All fields end to end: passage `field * len(self) + review`."""
        chunks = [chunk for field in self.fields for chunk in field.chunks]
        return pa.chunked_array(chunks, pa.large_string()).combine_chunks()

    def to_frame(self) -> pd.DataFrame:
        return pa.table(list(self.fields), names=list(TEXT_FIELDS)).to_pandas()


Reviews: TypeAlias = Texts | pd.DataFrame | Iterable[str]
"""A list of texts, or a frame with any of the columns title, text, pros and cons."""


def as_texts(reviews: Reviews) -> Texts:
    if isinstance(reviews, Texts):
        return reviews
    if isinstance(reviews, str):
        raise StarTrackError("Give a list of reviews, not one string: write [text] for a single review.")
    if isinstance(reviews, pd.DataFrame):
        named = {str(name).strip().lower(): reviews[name] for name in reviews.columns}
        columns = {name: _strings(named[name]) for name in TEXT_FIELDS if name in named}
        if not columns:
            raise StarTrackError("The reviews have no text. Give them a column named title, text, pros or cons.")
    else:
        columns = {"text": _strings(reviews)}
    absent = pa.chunked_array([pa.repeat(pa.scalar("", pa.large_string()), len(next(iter(columns.values()))))])
    return Texts(tuple(columns.get(name, absent) for name in TEXT_FIELDS))


def _strings(values: Any) -> pa.ChunkedArray:
    try:
        strings = pa.array(pd.Series(values, dtype="str"), pa.large_string())
    except UnicodeEncodeError as error:
        raise StarTrackError("A review holds half of a character (a lone surrogate), so it is not text.") from error
    filled = strings.fill_null("") if strings.null_count else strings
    return filled if isinstance(filled, pa.ChunkedArray) else pa.chunked_array([filled])
