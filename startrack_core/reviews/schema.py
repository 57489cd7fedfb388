"""The names of the columns that StarTrack itself gives to a table of reviews."""

from collections.abc import Iterable

TEXT_FIELDS = ("title", "text", "pros", "cons")
STANDARD_COLUMNS = ("product", "rating", *TEXT_FIELDS, "date")
SOURCE_COLUMNS = ("review_id", "source_file", "source_row", "status", "status_reason")
RESULT_COLUMNS = (
    *("predicted_stars", "expected_stars", "confidence", "familiarity", "trained_on"),
    *("tone", "correction", "known_stars"),
)
PRODUCT_ID = "product_id"  # present where a file has both an id and a name for its products
_PROBABILITY_PREFIX = "probability_"

RATED = "rated"
UNRATED = "unrated"
STARS_ONLY = "stars without text"
DUPLICATE = "duplicate"
REJECTED = "rejected or spam"
UNREADABLE = "unreadable"
TOO_LONG = "too long"
COUNTED = (RATED, UNRATED, STARS_ONLY)
STATUSES = (*COUNTED, DUPLICATE, REJECTED, UNREADABLE, TOO_LONG)


def probability_columns(n_levels: int) -> list[str]:
    """One column for each level of the scale, lowest first."""
    return [f"{_PROBABILITY_PREFIX}{position}" for position in range(1, n_levels + 1)]


def is_reserved(name: str) -> bool:
    """Whether a column of the user's would clash with one of StarTrack's."""
    return name in STANDARD_COLUMNS + SOURCE_COLUMNS + RESULT_COLUMNS or name.startswith(_PROBABILITY_PREFIX)


def other_columns(columns: Iterable[str]) -> list[str]:
    """The user's own further columns, such as brand or price."""
    return [name for name in columns if not is_reserved(name)]
