"""How much StarTrack takes, and how it says no."""

from startrack_core.errors import StarTrackError

MOST_FILE_BYTES = 500 * 2**20
MOST_UNPACKED_BYTES = 2 * 2**30
MOST_REVIEWS = 2_000_000
MOST_CHARACTERS = 100_000
MOST_COLUMNS = 2_000
MOST_SHEET_CELLS = 30_000_000


def check_file_size(size: int) -> None:
    if size > MOST_FILE_BYTES:
        raise StarTrackError(
            f"The file is {size / 2**20:,.0f} MB, and the limit is 500 MB a file. Split it, or compress it with gzip."
        )


def check_unpacked_size(size: int) -> None:
    if size > MOST_UNPACKED_BYTES:
        raise StarTrackError("The file unpacks to more than the limit of 2 GB. Split it into smaller files.")


def check_review_count(count: int) -> None:
    if count > MOST_REVIEWS:
        raise StarTrackError(
            f"That is more than the limit of two million ({MOST_REVIEWS:,}) reviews a project. "
            "Split the reviews by period or by product."
        )


def check_column_count(count: int) -> None:
    if count > MOST_COLUMNS:
        raise StarTrackError(
            f"The file has more than the limit of {MOST_COLUMNS:,} columns. "
            "It should have one row for each review; remove the columns that you don't need."
        )
