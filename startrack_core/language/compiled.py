"""How StarTrack compiles its hot loops and spreads them over the cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

import numba
from numpy.typing import NDArray

Array = NDArray[Any]
Item = TypeVar("Item")
Result = TypeVar("Result")

_njit: Any = numba.njit  # its stubs lack the options that skip unused wrappers, and so shorten compiling

kernel = _njit(cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True)
"""For loops that Python calls. They release the GIL, so plain threads run them side by side."""

in_place_kernel = _njit(cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True, _nrt=False)
"""For kernels that allocate nothing. Without Numba's reference counting, a branching loop runs up to thrice as fast."""

step = _njit(error_model="numpy", _nrt=False, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)
"""For the small functions that only kernels call."""


def thread_count() -> int:
    """Every core, unless STARTRACK_THREADS says otherwise. Results never depend on it."""
    return int(os.environ.get("STARTRACK_THREADS") or numba.config.NUMBA_DEFAULT_NUM_THREADS)  # type: ignore[attr-defined]


def in_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Map in order, running only a little ahead of the reader so that memory stays bounded."""
    threads = thread_count()
    with ThreadPoolExecutor(threads) as pool:
        waiting: deque[Future[Result]] = deque()
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > 2 * threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
