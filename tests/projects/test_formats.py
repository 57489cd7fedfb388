"""Every format that StarTrack has ever saved still opens. scripts/make_format_fixtures.py adds today's."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from startrack_core.learning.rater import StarRater
from startrack_core.projects import archive, database, library

FORMATS = Path(__file__).with_name("formats")


@pytest.fixture(params=range(1, database.FORMAT + 1))
def saved(request):
    return FORMATS / str(request.param)


@pytest.fixture
def expected(saved):
    return pd.DataFrame(**json.loads((saved / "expected.json").read_text(encoding="utf-8")))


@pytest.fixture(params=["folder", "archive"])
def project(request, saved, projects_folder):
    if request.param == "archive":
        return archive.import_project(saved / f"exported{archive.SUFFIX}")
    return library.open_project(shutil.copytree(saved / "project", projects_folder / ("0" * 16)).name)


def test_the_project_opens_whole(project, expected):
    snapshot = project.snapshot()
    pd.testing.assert_frame_equal(snapshot.table[expected.columns], expected, check_dtype=False, atol=1e-4)
    assert (project.name, snapshot.stale) == ("Made-up hotels", None)
    assert [each.from_queue for each in project.corrections().values()] == [False, True]
    assert dict(project.aspect_edits().names) == {"bed": "Sleep", "room": "Sleep"}
    assert project.remembered_choices("a layout").date_order == "day-first"
    assert project.result("latest-period").stale is None
    assert snapshot.index.matrix.shape[0] == len(expected)
    assert snapshot.report.counts["duplicate"] == 1
    assert len(snapshot.rater.held_out_) == snapshot.model.reviews


def test_work_goes_on_in_the_project(project, expected, make, work):
    work.finish(project, "import", files=[make.csv("more.csv", 20, 3, rated=False)])
    table = project.snapshot().table
    assert table["expected_stars"].tail(20).notna().all()
    np.testing.assert_allclose(table["known_stars"][:-20], expected["known_stars"])
    assert work.finish(project, "workbook").file.exists()
    work.finish(project, "train")


def test_the_model_gives_the_stars_that_it_gave(saved, expected):
    rated = StarRater.load(saved / "model.startrack").rate(expected[["title", "text"]])
    np.testing.assert_allclose(rated["expected_stars"], expected["expected_stars"], atol=1e-3)
