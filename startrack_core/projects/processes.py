"""Starting worker processes. A server keeps one ready, so that a job need not wait for imports and compiled code."""

import functools
import json
import queue
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

Worker = subprocess.Popen[bytes]
AHEAD = "--ahead"

compiled = threading.Event()
"""Set once a worker has stood ready, and so has left the compiled code on disk for any process to load."""
_ready: queue.SimpleQueue[Worker] = queue.SimpleQueue()


def start_worker(project_folder: Path, job_id: str) -> Worker:
    """Give the job to the worker that stands ready, or else to a new one."""
    worker = _take_ready() or _spawn()
    assert worker.stdin
    with suppress(OSError), worker.stdin:  # a worker that has died is reported like any other
        worker.stdin.write(json.dumps([str(project_folder), job_id]).encode())
    return worker


@functools.cache
def keep_worker_ready() -> None:
    """From now on, have a worker waiting. The first compiles the engine while the analyst chooses a file."""
    threading.Thread(target=_replace_workers, daemon=True).start()


def _replace_workers() -> None:
    while _stand_by():
        pass


def _stand_by() -> bool:
    """Prepare one worker and see it out. It ends after one job, or when this process does."""
    worker = _spawn(AHEAD)
    assert worker.stdout
    with worker.stdout:
        is_ready = bool(worker.stdout.readline())
    if is_ready:
        _ready.put(worker)
        compiled.set()
    worker.wait()
    return is_ready


def _take_ready() -> Worker | None:
    with suppress(queue.Empty):
        while (worker := _ready.get_nowait()).poll() is not None:
            pass
        return worker
    return None


def _spawn(*options: str) -> Worker:
    """A new interpreter, not a fork: it starts alike on every platform, and Ctrl+C in the server passes it by."""
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
    else:
        flags = 0
    return subprocess.Popen(
        [sys.executable, "-m", "startrack_core.projects.worker", *options],
        cwd=Path(__file__).parents[2],  # finds this package even in a checkout that is not installed
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE if AHEAD in options else subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=flags,
    )
