"""What became of every row."""

from collections.abc import Mapping
from functools import cached_property

import pandas as pd

from startrack_core.reviews import schema

MEANINGS = {
    schema.RATED: "Text and stars. The model learns from these.",
    schema.UNRATED: "Text but no stars. The model rates these.",
    schema.STARS_ONLY: "They count in the rankings, but give the model nothing to learn from.",
    schema.DUPLICATE: "The same review is in the files more than once. It counts once, and a rated copy wins.",
    schema.REJECTED: "The file's own status column says that a moderator turned these down. They are left out.",
    schema.UNREADABLE: "A broken row, a rating outside the scale, or neither text nor stars. They are left out.",
    schema.TOO_LONG: "Over 100,000 characters, which is more likely a broken row than a review. They are left out.",
}


class Report:
    """The rows of one or more files, grouped by status."""

    def __init__(self, rows: pd.DataFrame) -> None:
        self._rows = rows

    @cached_property
    def counts(self) -> dict[str, int]:
        return status_counts(self._rows["status"])

    def rows(self, status: str) -> pd.DataFrame:
        return self._rows[self._rows["status"] == status]

    def lines(self, examples: int = 5) -> list[str]:
        """The counts, and where the first rows that were left out are, and why."""
        lines = [f"{len(self._rows):,} rows:"]
        for status, count in self.counts.items():
            if count:
                lines.append(f"{count:>11,}  {status}")
            if count and status not in schema.COUNTED:
                first = self.rows(status).head(examples)[["source_file", "source_row", "status_reason"]]
                lines += [f"{'':15}{file}, row {row}: {reason}" for file, row, reason in first.to_numpy()]
                lines += [f"{'':15}and {count - examples:,} more"] * (count > examples)
        return lines


def status_counts(status: pd.Series) -> dict[str, int]:
    counts: Mapping[str, int] = status.value_counts().to_dict()
    return {name: int(counts.get(name, 0)) for name in schema.STATUSES}
