"""A killed server or worker leaves the project as it was before, or as it should be after."""

import os
import random
import subprocess
import sys
import time
from pathlib import Path

import pytest

from startrack_core.projects import jobs, library

KILLS = {"import": 14, "train": 12, "correct": 8, "remove": 8, "delete": 8}


@pytest.fixture(scope="module")
def killed(trained_folder, tmp_path_factory):
    if not hasattr(os, "fork"):
        pytest.skip("the victims are forked, which this platform cannot do")
    scratch = tmp_path_factory.mktemp("kills")
    plan = [f"{action}={count}" for action, count in KILLS.items()]
    driver = Path(__file__).with_name("kill_driver.py")
    subprocess.run([sys.executable, driver, trained_folder, scratch, *plan], check=True)
    return scratch


def opened(home, monkeypatch):
    """All that a restarted server would show of the one project in `home`; None if it has gone."""
    monkeypatch.setenv("STARTRACK_HOME", str(home))
    if not (listings := library.list_projects()):
        assert list(home.iterdir()) == []
        return None, None
    project = library.open_project(listings[0].id)
    assert jobs.active(project) == []
    snapshot, contents = project.snapshot(), project.contents()
    assert {path.name for path in project.files.folder.iterdir()} == contents.files()
    assert not list(project.folder.rglob("*.upload"))
    shown = (
        snapshot.table.to_csv(float_format="%.5f"),
        [upload.name for upload in contents.uploads],
        {review: correction.stars for review, correction in project.corrections().items()},
        (snapshot.rater.method, snapshot.index.matrix.shape, snapshot.report.counts),
    )
    return project, shown


@pytest.mark.parametrize("action", KILLS)
def test_fifty_kills(action, killed, trained_folder, monkeypatch):
    monkeypatch.setattr(jobs, "_START_SECONDS", 0)
    _, before = opened(trained_folder.parent, monkeypatch)
    _, after = opened(killed / action / "after", monkeypatch)
    assert before != after
    finished = []
    for number in range(KILLS[action]):
        project, shown = opened(killed / action / str(number), monkeypatch)
        assert shown in (before, after)
        finished.append(shown == after)
        if project:
            assert all(job.state == ("done" if shown == after else "failed") for job in jobs.recent(project))
            project.correct("still writable", 3)
    assert set(finished) == {False, True}


def test_a_kill_inside_a_commit_loses_no_correction_that_was_confirmed(trained):
    server = (
        "import itertools, sys; from startrack_core.projects import library;"
        "project = library.open_project(sys.argv[1])\n"
        "for n in itertools.count(len(project.corrections())): project.correct(str(n), 3); print(n, flush=True)"
    )
    seeded = random.Random(0)
    for _ in range(4):
        with subprocess.Popen([sys.executable, "-c", server, trained.id], stdout=subprocess.PIPE) as process:
            first = process.stdout.readline()
            time.sleep(seeded.uniform(0, 0.05))
            process.kill()
            confirmed = int([first, *process.stdout.read().split()][-1]) + 1
        assert list(trained.corrections()) in ([str(n) for n in range(confirmed + extra)] for extra in (0, 1))
