"""The saved outcome of each experiment, which knows when the project has moved on."""

import io
from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from startrack_core.projects.database import Records, transaction
from startrack_core.projects.project import Project
from startrack_core.projects.snapshot import Snapshot


@dataclass(frozen=True)
class Result:
    table: pd.DataFrame
    arguments: dict[str, Any]
    stale: str | None


def save_result(records: Records, name: str, table: pd.DataFrame, arguments: dict[str, Any], basis: Snapshot) -> None:
    saved = {
        "table": table.to_json(orient="table", double_precision=15),
        "attributes": table.attrs,
        "arguments": arguments,
        "basis": _basis(basis),
    }
    records.put("result", name, saved)


def load_result(project: Project, name: str) -> Result | None:
    with transaction(project.folder) as records:
        saved = records.get("result", name)
    if saved is None:
        return None
    table = pd.read_json(io.StringIO(saved["table"]), orient="table")
    table.attrs = saved["attributes"]
    snapshot = project.snapshot()
    is_current = snapshot is not None and saved["basis"] == _basis(snapshot)
    stale = "The rated reviews or the model have changed since this was worked out. Run it again to update it."
    return Result(table, saved["arguments"], None if is_current else stale)


def _basis(snapshot: Snapshot) -> dict[str, Any]:
    return asdict(snapshot.lessons) | {"model": snapshot.model and snapshot.model.id}
