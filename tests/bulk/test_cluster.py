"""On real Dask processes, which listen on loopback only."""

import json
import os
import pickle
import socket
import subprocess
import sys
import time
from contextlib import nullcontext
from pathlib import Path

import psutil
import pytest

from tests.command_line import RATED, UNRATED, cells

distributed = pytest.importorskip("distributed", reason="the cluster extra is not installed")
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        address_file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", address_file)
        wait_until(lambda: address_file.exists() and address_file.read_text().endswith("}"))
        self.address = json.loads(address_file.read_text())["address"]
        self.client = distributed.Client(self.address, timeout=60, set_as_default=False)

    def _start(self, *arguments):
        command = [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK]
        self.processes.append(subprocess.Popen(command, stderr=subprocess.DEVNULL))
        return self.processes[-1]

    def staff(self, workers):
        for _ in range(workers - len(self.client.nthreads())):
            self._start("worker", self.address, "--no-nanny", "--nthreads", "1", "--local-directory", self.folder)
        self.client.wait_for_workers(workers, timeout=120)
        return self.client.run(os.getpid)

    def stop(self):
        self.client.close()
        for process in self.processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    started = Cluster(tmp_path_factory.mktemp("cluster"))
    yield started
    started.stop()


@pytest.fixture
def files(startrack):
    """One review in two files, to show that duplicates are found across them."""
    unrated = cells(UNRATED)
    unrated[:700].to_parquet("a.parquet")
    unrated[699:1500].to_parquet("b.parquet")
    unrated[1500:].to_csv("c.csv", index=False)
    return ["a.parquet", "b.parquet", "c.csv", RATED]


def midway(monkeypatch, command, action):
    """Do something once, when the command's progress bar passes its middle."""
    waiting = [action]

    def progress(stage, done):
        if done > 0.5 and waiting:
            waiting.pop()()

    monkeypatch.setattr(f"startrack_core.commands.{command}.progress_bar", lambda: nullcontext(progress))
    return waiting


def run_both(startrack, cluster, command, files, model):
    startrack(
        command, *files, "--model", model, "--out", "far.csv", "--scheduler", cluster.address, "--batch-size", 200
    )
    startrack(command, *files, "--model", model, "--out", "here.csv")
    assert Path("far.csv").read_bytes() == Path("here.csv").read_bytes()


@pytest.mark.parametrize("command", ["rate", "rank"])
def test_results_equal_the_local_ones(startrack, cluster, files, model, command):
    cluster.staff(2)
    before = cluster.client.run(lambda dask_worker: dask_worker.state.executed_count)
    run_both(startrack, cluster, command, files, model)
    after = cluster.client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert [after[worker] > count for worker, count in before.items()] == [True, True]


def test_the_model_travels_once_and_is_dropped_afterwards(startrack, cluster, model, monkeypatch):
    cluster.staff(2)
    sizes = {"submit": [], "register_plugin": []}

    def measured(name):
        real = getattr(distributed.Client, name)

        def send(client, *arguments, **options):
            sizes[name].append(len(pickle.dumps(arguments)))
            return real(client, *arguments, **options)

        return send

    for name in sizes:
        monkeypatch.setattr(distributed.Client, name, measured(name))
    run_both(startrack, cluster, "rate", [UNRATED], model)
    (model_size,) = sizes["register_plugin"]
    assert len(sizes["submit"]) > 10
    assert max(sizes["submit"]) < model_size / 4
    plugins = cluster.client.run(lambda dask_worker: " ".join(dask_worker.plugins))
    assert "startrack" not in " ".join(plugins.values())


@pytest.mark.parametrize("command", ["rate", "rank"])
def test_a_worker_killed_midway_changes_nothing(startrack, cluster, files, model, monkeypatch, command):
    (address, pid), _ = cluster.staff(2).items()
    victim, real, lost = psutil.Process(pid), distributed.Client.submit, []

    def submit(client, *arguments, **options):
        """Freeze the worker, let it be given one batch, and kill it with that batch in hand."""
        if waiting or lost:
            return real(client, *arguments, **options)
        victim.suspend()
        lost.append(real(client, *arguments, workers=[address], allow_other_workers=True, **options))
        wait_until(lambda: lost[0].key in client.processing()[address])
        victim.kill()
        return lost[0]

    waiting = midway(monkeypatch, command, lambda: None)
    monkeypatch.setattr(distributed.Client, "submit", submit)
    run_both(startrack, cluster, command, files, model)
    assert lost
    assert address not in cluster.client.nthreads()


def test_losing_every_worker_ends_with_a_message(startrack, cluster, model, monkeypatch):
    pids = cluster.staff(1).values()
    monkeypatch.setattr("startrack_core.bulk.cluster.NO_WORKER_SECONDS", 0.5)
    midway(monkeypatch, "rate", lambda: [psutil.Process(pid).kill() for pid in pids])
    arguments = ("rate", UNRATED, "--model", model, "--out", "out.csv", "--scheduler", cluster.address)
    assert "no workers" in startrack.refusal(*arguments, "--batch-size", 100)
    assert "no workers" in startrack.refusal(*arguments)
    assert list(Path().iterdir()) == []


def test_losing_the_scheduler_ends_with_a_message(startrack, model, monkeypatch, tmp_path_factory):
    doomed = Cluster(tmp_path_factory.mktemp("doomed"))
    try:
        doomed.staff(1)
        doomed.client.close()
        midway(monkeypatch, "rate", doomed.scheduler.kill)
        monkeypatch.setattr("startrack_core.bulk.cluster.CONNECT_SECONDS", 3)
        options = ("--out", "out.csv", "--scheduler", doomed.address, "--batch-size", 100)
        assert "scheduler was lost" in startrack.refusal("rate", UNRATED, "--model", model, *options)
    finally:
        doomed.stop()
    assert list(Path().iterdir()) == []


def test_no_scheduler_at_the_address(startrack, model, monkeypatch):
    monkeypatch.setattr("startrack_core.bulk.cluster.CONNECT_SECONDS", 0.5)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        for address in (f"tcp://127.0.0.1:{reserved.getsockname()[1]}", "tcp://127.0.0.1:port"):
            refusal = startrack.refusal("rate", UNRATED, "--model", model, "--out", "out.csv", "--scheduler", address)
            assert "No Dask scheduler answers" in refusal
