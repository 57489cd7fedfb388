"""The worker that a server keeps ready."""

import threading

import numba
import pytest

from startrack_core.projects import jobs, processes
from startrack_core.projects.run import Run


@pytest.fixture
def ready():
    threading.Thread(target=processes._stand_by, daemon=True).start()
    worker = processes._ready.get(timeout=600)
    processes._ready.put(worker)
    assert processes.compiled.wait(60)
    return worker


def test_a_job_goes_to_the_ready_worker_which_then_ends(trained, ready):
    job = jobs.start(trained, "train", method="svr")
    assert jobs._workers[job.folder] is ready
    assert jobs.wait(trained, job.id).state == "done"
    assert ready.wait(60) == 0


def test_an_idle_worker_ends_with_its_server_and_is_never_given_a_job(ready):
    ready.stdin.close()  # as the system does for a server that stops
    assert ready.wait(60) == 0
    assert processes._take_ready() is None


def test_compiling_shows_as_a_stage_and_does_not_count_towards_the_time_left(empty):
    seen = []

    class Watcher(numba.core.event.RecordingListener):
        def on_start(self, event):
            seen.append(run._report())

    run = Run(empty, None)
    with run.noting_compilation(), numba.core.event.install_listener("numba:compile", Watcher()):
        run.progress("Learning", 0.5)
        began = run._report()["began"]
        numba.njit(lambda number: number + 1)(1)
    assert "first time only (step 1)" in seen[0]["stage"]
    assert (seen[0]["share"], seen[0]["began"]) == (0.5, None)
    assert run._report()["stage"] == "Learning"
    assert run._report()["began"] > began
