"""Finding reviews by their words."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from startrack_core.analysis.filters import Rows, as_mask
from startrack_core.errors import StarTrackError
from startrack_core.reviews.schema import TEXT_FIELDS

LONGEST_QUERY = 200
_BLOCK = 20_000
_TERM = re.compile(r'["“„]([^"“”]*)["”“]|([^\s"“”„]+)')
_APOSTROPHES = "'’"


def search_reviews(table: pd.DataFrame, query: str, rows: Rows = None) -> NDArray[np.bool_]:
    """Which of the rows hold every term of the query, in any text field or the product's name, in any case.

    A term matches the start of a word ("nois" finds "noisy"); in double quotes it matches whole words, in order.
    """
    mask = as_mask(rows, len(table))
    columns = [pa.array(table[name], pa.large_string()) for name in (*TEXT_FIELDS, "product") if name in table]
    terms = set(_terms(query))
    columns = [column for column in columns if terms and pc.max(pc.binary_length(column)).as_py()]
    for start, body, end in sorted(terms, key=lambda term: -len(term[1])):
        for first in range(0, len(table), _BLOCK):
            left, found = mask[first : first + _BLOCK], np.zeros(min(_BLOCK, len(table) - first), dtype=bool)
            for column in columns:
                # Word boundaries make the scan five times slower, so they are tried only where the letters occur.
                texts = column.slice(first, _BLOCK)
                hits = _matching(texts, body, left & ~found)
                found |= _matching(texts, start + body + end, hits) if start or end else hits
            left &= found
    return mask


def search_places(table: pd.DataFrame, query: str, rows: NDArray[np.intp]) -> pd.DataFrame:
    """Where the query's terms stand in a few reviews: review (row position), field, start, end."""
    patterns = [re.compile(f"(?a:{start}){body}(?a:{end})", re.IGNORECASE) for start, body, end in _terms(query)]
    found = [
        (row, field, *match.span())
        for row in rows
        for field in TEXT_FIELDS
        for pattern in patterns
        for match in pattern.finditer(table[field].iloc[row])
    ]
    return pd.DataFrame(found, columns=["review", "field", "start", "end"])


def _terms(query: str) -> list[tuple[str, str, str]]:
    """For each term, a pattern for its letters, between those for its two ends; Python and Arrow read them alike."""
    if len(query) > LONGEST_QUERY:
        raise StarTrackError(f"A search can have {LONGEST_QUERY} characters at most.")
    terms = []
    for quoted, bare in _TERM.findall(query):
        if words := (quoted or bare).split():
            body = "[\\s\u00a0]+".join("".join(map(_literal, word)) for word in words)
            terms.append((_boundary(words[0][0]), body, _boundary(words[-1][-1]) if quoted else ""))
    return terms


def _literal(character: str) -> str:
    return f"[{_APOSTROPHES}]" if character in _APOSTROPHES else re.escape(character)


def _boundary(character: str) -> str:
    # Arrow knows the word boundaries of ASCII only, and Chinese has none.
    return r"\b" if character.isascii() and character.isalnum() else ""


def _matching(texts: pa.Array, pattern: str, among: NDArray[np.bool_]) -> NDArray[np.bool_]:
    def matches(candidates: pa.Array) -> NDArray[np.bool_]:
        return np.asarray(pc.match_substring_regex(candidates, pattern, ignore_case=True).fill_null(False))

    if 2 * among.sum() > len(among):  # cheaper than copying most of the texts
        return among & matches(texts)
    found = np.zeros(len(among), dtype=bool)
    if among.any():
        found[among] = matches(texts.filter(among))
    return found
