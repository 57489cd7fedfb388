"""From occurrences to counts: which features are common, and how often each review holds them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from startrack_core.language.compiled import Array, kernel
from startrack_core.language.features import Occurrences
from startrack_core.language.keys import KeyTable, find_slot

_MOST_REPEATS = 255


class Counts(NamedTuple):
    """A sparse matrix of reviews by features, by rows; a row's columns are in the order of the text."""

    bounds: Array
    columns: Array
    repeats: Array

    @classmethod
    def stack(cls, parts: Sequence["Counts"]) -> "Counts":
        lengths = np.concatenate([[0], *(np.diff(part.bounds) for part in parts)])
        return cls(np.cumsum(lengths), *(np.concatenate([part[array] for part in parts]) for array in (1, 2)))


def common_keys(batches: Sequence[Occurrences], counted: Sequence[Array], most: int) -> Array:
    """The keys that two or more of the counted reviews hold, commonest first, and at most that many."""
    keys = np.concatenate(
        [_distinct(found.keys, found.bounds, rows) for found, rows in zip(batches, counted, strict=True)]
    )
    keys.sort()
    repeated = keys[1:][keys[1:] == keys[:-1]]
    firsts = np.flatnonzero(np.r_[True, repeated[1:] != repeated[:-1]]) if len(repeated) else np.empty(0, int)
    reviews = np.diff(np.r_[firsts, len(repeated)]).clip(max=0xFFFF).astype(np.uint16)
    return np.asarray(repeated[firsts[np.argsort(~reviews, kind="stable")[:most]]])


@kernel
def _distinct(keys: Array, bounds: Array, counted: Array) -> Array:
    """The keys of the counted reviews, each once a review."""
    distinct = np.empty(len(keys), np.uint64)
    count = 0
    for review in range(len(counted)):
        if counted[review]:
            seen = np.zeros((4 << int(np.log2(bounds[review + 1] - bounds[review] + 1)), 1), np.uint64)
            for key in keys[bounds[review] : bounds[review + 1]]:
                slot = find_slot(seen, key)
                distinct[np.uint64(count)] = key
                count += seen[slot, 0] == 0
                seen[slot, 0] = key
    return distinct[:count]


def count(found: Occurrences, table: KeyTable) -> Counts:
    """How often each review holds each feature of the table."""
    return Counts(*_count(table.find(found.keys), found.bounds, len(table)))


@kernel
def _count(positions: Array, occurrence_bounds: Array, n_features: int) -> tuple[Array, Array, Array]:
    bounds = np.zeros(len(occurrence_bounds), np.int64)
    columns, repeats = np.empty(len(positions) + 1, np.uint32), np.empty(len(positions), np.uint8)
    tally = np.zeros(n_features + 1, np.uint8)
    tally[n_features] = 1  # unknown features pile up here, and so never look new
    count = 0
    for review in range(len(bounds) - 1):
        for position in positions[occurrence_bounds[review] : occurrence_bounds[review + 1]]:
            column = np.uint32(n_features if position < 0 else position)
            columns[np.uint64(count)] = column
            count += tally[column] == 0
            tally[column] = min(tally[column] + 1, _MOST_REPEATS)
        for entry in range(bounds[review], count):
            column = columns[np.uint64(entry)]
            repeats[np.uint64(entry)], tally[column] = tally[column], 0
        bounds[review + 1] = count
    return bounds, columns[:count], repeats[:count]
