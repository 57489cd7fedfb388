"""Save a small project and its model in today's format, for the tests that every later version must pass.

    python scripts/make_format_fixtures.py

It writes tests/projects/formats/N for the current format number and leaves the others alone. Once a format has been
released, its fixtures must stay as they are: raise the number instead. The reviews are the sample's, and made up.
"""

import json
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any

import pandas as pd

from startrack_core.layout import SAMPLE_FOLDER
from startrack_core.projects import archive, database, jobs, library
from startrack_core.projects.project import Project
from startrack_core.reviews.choices import Choices

TARGET = Path(__file__).parents[1] / "tests" / "projects" / "formats" / str(database.FORMAT)
RATED, UNRATED = 90, 20


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["STARTRACK_HOME"] = home
        project = _filled_project()
        shutil.rmtree(TARGET, ignore_errors=True)
        unwanted = shutil.ignore_patterns("*.lock", "jobs")
        shutil.copytree(project.folder, TARGET / "project", ignore=unwanted)
        shutil.copyfile(project.model_file(), TARGET / "model.startrack")
        archive.export_project(project, TARGET / f"exported{archive.SUFFIX}")
        (TARGET / "expected.json").write_text(json.dumps(_expected(project)) + "\n", encoding="utf-8")
    print(f"Wrote {TARGET}")


def _filled_project() -> Project:
    """A project with one of everything that is saved."""
    project = library.create_project("Made-up hotels")
    rated = pd.read_excel(SAMPLE_FOLDER / "hotels-rated.xlsx", engine="calamine", nrows=RATED)
    unrated = pd.read_csv(SAMPLE_FOLDER / "hotels-unrated.csv", nrows=UNRATED)
    frames = {"rated.csv": rated, "unrated.csv": pd.concat([unrated, unrated.tail(1)])}
    files = [jobs.NewFile(name, frame.to_csv(index=False).encode()) for name, frame in frames.items()]
    _finish(project, "import", files=files)
    project.correct(_table(project)["review_id"].iloc[-1], 2)
    project.correct(_table(project)["review_id"].iloc[-2], 4, from_queue=True)
    first, second = _table(project)["product"].unique()[:2]
    project.merge_products([first], into=second)
    project.edit_aspects(lambda edits: edits.naming(["bed", "room"], "Sleep").showing(["parking"], False))
    project.set_setting("own", {"column": "Brand", "values": [rated["Brand"][0]]})
    project.remember_choices("a layout", Choices(date_order="day-first"))
    _finish(project, "train")
    _finish(project, "experiment", name="latest-period")
    return project


def _finish(project: Project, kind: str, **arguments: Any) -> None:
    job = jobs.wait(project, jobs.start(project, kind, **arguments).id)
    if job.state != "done":
        raise SystemExit(job.error)
    jobs.dismiss(project, job.id)


def _table(project: Project) -> pd.DataFrame:
    snapshot = project.snapshot()
    assert snapshot
    return snapshot.table


def _expected(project: Project) -> dict[str, Any]:
    columns = ["product", "title", "text", "rating", "known_stars", "predicted_stars", "expected_stars"]
    return json.loads(_table(project)[columns].to_json(orient="split", index=False, double_precision=5))


if __name__ == "__main__":
    main()
