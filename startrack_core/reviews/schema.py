"""The names of the columns that StarTrack itself gives to a table of reviews."""

from collections.abc import Iterable

TEXT_FIELDS = ("title", "text", "pros", "cons")
STANDARD_COLUMNS = ("product", "rating", *TEXT_FIELDS, "date")
SOURCE_COLUMNS = ("review_id", "source_file", "source_row", "status")
RESULT_COLUMNS = ("predicted_stars", "expected_stars", "confidence", "tone", "correction", "known_stars")
_PROBABILITY_PREFIX = "probability_"


def probability_columns(n_levels: int) -> list[str]:
    """One column for each level of the scale, lowest first."""
    return [f"{_PROBABILITY_PREFIX}{position}" for position in range(1, n_levels + 1)]


def is_reserved(name: str) -> bool:
    """Whether a column of the user's would clash with one of StarTrack's."""
    return name in STANDARD_COLUMNS + SOURCE_COLUMNS + RESULT_COLUMNS or name.startswith(_PROBABILITY_PREFIX)


def other_columns(columns: Iterable[str]) -> list[str]:
    """The user's own further columns, such as brand or price."""
    return [name for name in columns if not is_reserved(name)]
