"""Jobs in real worker processes."""

import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import psutil
import pytest

from startrack_core.errors import StarTrackError
from startrack_core.projects import jobs, library
from startrack_core.projects.faults import Outdated
from startrack_core.projects.job import Job
from startrack_core.projects.run import Cancelled, Run
from startrack_core.projects.tasks import models


def under_way(project, job):
    while jobs.status(project, job.id).stage == "Starting":
        time.sleep(0.02)
    return jobs._workers[job.folder]


def test_a_job_outlives_the_process_that_started_it(trained):
    server = (
        "import os, sys; from startrack_core.projects import jobs, library;"
        "jobs.start(library.open_project(sys.argv[1]), 'train', method='svr'); os._exit(1)"
    )
    subprocess.run([sys.executable, "-c", server, trained.id], check=False)
    (job,) = jobs.active(trained)
    assert jobs.wait(trained, job.id).state == "done"
    assert trained.snapshot().model.method == "svr"


@pytest.mark.parametrize("server_restarted", [False, True])
def test_a_killed_worker_is_reported_and_the_model_stays(trained, server_restarted):
    before = trained.contents()
    job = jobs.start(trained, "train", method="svr")
    worker = under_way(trained, job)
    if server_restarted:
        del jobs._workers[job.folder]
    assert jobs.status(trained, job.id).running
    # On Windows a virtual environment's python.exe runs the interpreter as its child.
    for process in [*psutil.Process(worker.pid).children(), worker]:
        process.kill()
    worker.wait()
    assert "stopped unexpectedly" in jobs.wait(trained, job.id).error
    assert trained.contents() == before


def test_cancel_ends_the_worker_and_leaves_nothing(trained, make, on_disk):
    version = trained.version()
    job = jobs.start(trained, "import", files=[make.file("more.csv", make.reviews(9, 3).assign(Review="Xylophone"))])
    worker = under_way(trained, job)
    jobs.cancel(trained, job.id)
    assert jobs.active(trained) == []
    worker.wait()
    assert (jobs.status(trained, job.id).state, trained.version()) == ("cancelled", version)
    assert not on_disk(trained.folder, "Xylophone")


def test_a_job_cancelled_at_the_last_moment_saves_nothing(trained, work, monkeypatch):
    def late(run):
        jobs.cancel(run.project, run.job.id)
        run.save(replace(before, model_id=None))

    before = trained.contents()
    monkeypatch.setattr(models, "train", late)
    assert (work.attempt(trained, "train").state, trained.contents()) == ("cancelled", before)


def test_deleting_a_project_stops_its_worker(trained, projects_folder):
    worker = under_way(trained, jobs.start(trained, "train", method="svr"))
    library.delete_project(trained.id)
    worker.wait()
    assert list(projects_folder.iterdir()) == []


def test_two_tabs_train_and_correct_while_ten_read(trained, make):
    ids, finished = trained.snapshot().table["review_id"], threading.Event()

    def tab(rows, kind, **arguments):
        job = jobs.start(trained, kind, **arguments)
        for row in rows:
            trained.correct(ids[row], row % 5 + 1)
        return jobs.wait(trained, job.id).state

    def read():
        sizes = set()
        while not finished.wait(0.2):
            snapshot = library.open_project(trained.id).snapshot()
            assert snapshot.table["expected_stars"].notna().all()
            with suppress(Outdated):  # a page then draws itself again
                assert snapshot.index.matrix.shape[0] == len(snapshot.table)
                assert snapshot.report.counts["rated"] == snapshot.table["rating"].count()
            sizes.add(len(snapshot.table))
        return sizes

    with ThreadPoolExecutor(12) as pool:
        readers = [pool.submit(read) for _ in range(10)]
        tabs = [
            pool.submit(tab, range(150, 175), "train", method="svr"),
            pool.submit(tab, range(175, 200), "import", files=[make.csv("more.csv", 40, 3)], train=True),
        ]
        try:
            assert [each.result() for each in tabs] == ["done", "done"]
        finally:
            finished.set()
        assert set().union(*(reader.result() for reader in readers)) == {200, 240}
    assert trained.snapshot().table["correction"][150:200].tolist() == [row % 5 + 1 for row in range(150, 200)]
    assert (len(trained.contents().models), trained.contents().count) == (3, 240)


def test_a_double_click_starts_one_job(empty):
    job = jobs.start(empty, "train", lexicons=("appraisal",))
    assert jobs.start(empty, "train", lexicons=("appraisal",)).id == job.id
    jobs.stop_all(empty)


def test_a_fault_in_the_code_reaches_the_analyst_without_a_traceback(empty, work, monkeypatch):
    monkeypatch.setattr(models, "train", lambda run: 1 / 0)
    job = work.attempt(empty, "train")
    assert "Nothing was lost" in job.error
    assert "Traceback" in (empty.folder / "last-error.txt").read_text()
    jobs.dismiss(empty, job.id)
    assert jobs.recent(empty) == []


def test_progress_is_passed_on_and_a_cancel_comes_back(empty, work, monkeypatch):
    def task(run: Run):
        run.progress("Halfway", 0.5)
        while (job := jobs.status(empty, run.job.id)).stage != "Halfway":
            time.sleep(0.02)
        seen.append(job.share)
        jobs.cancel(empty, job.id)
        with pytest.raises(Cancelled):
            while True:
                run.progress("Halfway", 0.5)
        seen.append("stopped")

    seen = []
    monkeypatch.setattr(models, "train", task)
    work.attempt(empty, "train")
    assert seen == [0.5, "stopped"]


def test_time_left_follows_the_pace_so_far(tmp_path):
    job = Job("1", "train", {}, tmp_path, began=100, updated=110, share=0.25)
    assert (job.seconds_left, replace(job, share=0.01).seconds_left) == (30, None)


def test_an_unknown_job_is_refused(empty):
    with pytest.raises(StarTrackError, match="no job called"):
        jobs.start(empty, "polish")
