"""One file as it was understood."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from startrack_core.reviews.scale import Scale


@dataclass(frozen=True, eq=False)
class FileReading:
    """`rows` has every row, with ratings on the file's own `scale` and no duplicate marked yet.

    `original` has the file's own cells, as text, row for row. `roles` names the column that plays each role.
    """

    name: str
    rows: pd.DataFrame
    original: pd.DataFrame
    scale: Scale | None
    scale_in_doubt: bool
    roles: dict[str, str]
    notes: list[str]

    def about(self) -> dict[str, Any]:
        """All but the two tables, as JSON can hold it."""
        return {
            "name": self.name,
            "scale": asdict(self.scale) if self.scale else None,
            "scale_in_doubt": self.scale_in_doubt,
            "roles": self.roles,
            "notes": self.notes,
            "columns": list(self.original.columns),
        }

    @classmethod
    def restore(cls, about: Mapping[str, Any], rows: pd.DataFrame, original: pd.DataFrame) -> "FileReading":
        scale = Scale(**about["scale"]) if about["scale"] else None
        return cls(about["name"], rows, original, scale, about["scale_in_doubt"], about["roles"], about["notes"])
