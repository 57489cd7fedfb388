"""Noticing when Numba compiles, which it does once after installing and which reports no progress of its own."""

import time

from numba.core.event import Event, Listener


class Compilation(Listener):
    """Numba compiles one function at a time, together with the functions that it calls."""

    def __init__(self) -> None:
        self.steps = 0
        self._depth = 0
        self._began = self._seconds = 0.0

    @property
    def under_way(self) -> bool:
        return self._depth > 0

    @property
    def seconds(self) -> float:
        return self._seconds + (time.time() - self._began if self.under_way else 0)

    def on_start(self, event: Event) -> None:
        if not self.under_way:
            self._began = time.time()
        self._depth += 1
        self.steps += 1

    def on_end(self, event: Event) -> None:
        self._seconds = self.seconds if self._depth == 1 else self._seconds
        self._depth -= 1
