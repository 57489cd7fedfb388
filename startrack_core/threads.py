"""Spreading work over the cores. StarTrack's kernels and Arrow release the GIL, so plain threads are enough."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from joblib import cpu_count

Item = TypeVar("Item")
Result = TypeVar("Result")

_CORES = cpu_count()  # those that this process may use, also in a container


def thread_count() -> int:
    """Every core, unless STARTRACK_THREADS says otherwise. Results never depend on it."""
    return int(os.environ.get("STARTRACK_THREADS") or _CORES)


def in_threads(work: Callable[[Item], Result], items: Iterable[Item], most: int | None = None) -> Iterator[Result]:
    """Map in order, running only a little ahead of the reader. For large items, `most` threads bound the memory."""
    threads = min(thread_count(), most or thread_count())
    with ThreadPoolExecutor(threads) as pool:
        waiting: deque[Future[Result]] = deque()
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > 2 * threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
