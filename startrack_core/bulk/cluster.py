"""Rating batches on a Dask cluster. Workers get the model and the texts, and need no access to the files."""

import logging
import uuid
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import cast

import dask
import pandas as pd
from distributed import Client, Future, KilledWorker, WorkerPlugin, get_worker
from distributed.comm import CommClosedError

from startrack_core.bulk.executors import Executor
from startrack_core.errors import StarTrackError
from startrack_core.learning.rater import StarRater
from startrack_core.reviews.scale import Scale

CONNECT_SECONDS = 10
NO_WORKER_SECONDS = 60
_CHECK_SECONDS = 2
BATCHES_PER_WORKER = 2  # one being rated and one waiting, which keeps workers busy and memory bounded


class ModelOnWorker(WorkerPlugin):
    """The scheduler hands this to each worker once, and to any that joins later."""

    def __init__(self, model: bytes) -> None:
        self.model = model

    def setup(self, worker: object) -> None:
        self._rater: StarRater | None = None
        self._busy = Lock()

    def rate(self, texts: pd.DataFrame, scale: Scale) -> pd.DataFrame:
        # One batch at a time, since the rater itself uses every core.
        with self._busy:
            if self._rater is None:
                with TemporaryDirectory() as folder:
                    path = Path(folder, "model")
                    path.write_bytes(self.model)
                    self._rater = StarRater.load(path)
            return self._rater.rate(texts, scale=scale)


@contextmanager
def cluster_executor(address: str, rater: StarRater) -> Iterator[Executor]:
    """Connect, and keep the model on the workers until the block ends."""
    name = f"startrack-model-{uuid.uuid4().hex}"
    # Batches travel inside their tasks, not scattered, so that the scheduler can repeat a dead worker's.
    with dask.config.set({"distributed.admin.large-graph-warning-threshold": "2GB"}), _connect(address) as client:
        _wait_for_a_worker(client)
        try:
            _send_model(client, name, rater)
            yield partial(_rate_in_order, client, name)
        finally:
            if client.status == "running":
                with suppress(Exception):  # a worker that never got the model can't drop it
                    client.unregister_worker_plugin(name)


def _connect(address: str) -> Client:
    # Dask logs a traceback for each lost connection; the errors raised here say the same in one line.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise StarTrackError(
            f'No Dask scheduler answers at "{address}". Give the address that `dask scheduler` prints, '
            "such as tcp://127.0.0.1:8786."
        ) from error


def _wait_for_a_worker(client: Client) -> None:
    try:
        client.wait_for_workers(1, timeout=NO_WORKER_SECONDS)
    except TimeoutError:
        raise StarTrackError("The cluster has no workers. Start one with `dask worker`, and run this again.") from None


def _send_model(client: Client, name: str, rater: StarRater) -> None:
    """As its file, which a worker checks for damage and for a format that it knows."""
    with TemporaryDirectory() as folder:
        rater.save(path := Path(folder, "model"))
        model = path.read_bytes()
    try:
        client.register_plugin(ModelOnWorker(model), name=name)
    except ImportError as error:
        raise StarTrackError(
            f"A worker can't load StarTrack ({error}). Install the same version on every computer of the cluster."
        ) from error


def _rate_in_order(client: Client, name: str, batches: Iterable[pd.DataFrame], scale: Scale) -> Iterator[pd.DataFrame]:
    pending: deque[Future] = deque()
    try:
        for texts in batches:
            pending.append(client.submit(rate_batch, name, texts, scale, pure=False))
            while len(pending) >= BATCHES_PER_WORKER * max(len(client.nthreads()), 1):
                yield _result(client, pending.popleft())
        while pending:
            yield _result(client, pending.popleft())
    except KilledWorker as error:
        raise StarTrackError(
            "Several workers in turn died on the same batch. Give them more memory, or lower --batch-size."
        ) from error
    except (CancelledError, ConnectionError, CommClosedError) as error:
        raise StarTrackError("The connection to the Dask scheduler was lost. Start it and run this again.") from error


def _result(client: Client, future: Future) -> pd.DataFrame:
    """A batch may take any time, but Dask would also wait for ever once the last worker is gone."""
    while True:
        with suppress(TimeoutError):
            return future.result(timeout=_CHECK_SECONDS)
        if not future.done():
            _wait_for_a_worker(client)


def rate_batch(name: str, texts: pd.DataFrame, scale: Scale) -> pd.DataFrame:
    """The task that runs on a worker."""
    return cast(ModelOnWorker, get_worker().plugins[name]).rate(texts, scale)
