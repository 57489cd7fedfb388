"""Loading the libraries in the background, so that neither the first page nor the next one waits long for them."""

import gc
import threading
from collections.abc import Callable
from functools import cache
from importlib import import_module

_LONGEST_HEAD_START = 5  # seconds
_ENGINE = ("startrack_core.learning.rater", "startrack_core.reviews.reading", "pages.widgets.summary")

first_page_drawn = threading.Event()


def _once(load: Callable[[], None]) -> Callable[[], None]:
    """Later callers wait for the first. Two threads that import one large library at once can deadlock."""
    lock, cached = threading.Lock(), cache(load)

    def locked() -> None:
        with lock:
            cached()

    return locked


@_once
def load_frame() -> None:
    """What the sidebar and the welcome page need."""
    import_module("pages.widgets.session")


@_once
def load_engine() -> None:
    """What the pages with reviews need."""
    load_frame()
    for name in _ENGINE:
        import_module(name)
    gc.freeze()  # the libraries stay for good, so the collector need not walk through them again


def preload() -> None:
    """Load the frame while the browser opens; then the engine, and its kernels while the analyst chooses a file."""
    load_frame()
    from startrack_core.projects import jobs

    first_page_drawn.wait(_LONGEST_HEAD_START)
    compiled = jobs.warm_up()
    load_engine()
    compiled.wait()
    import_module("startrack_core.learning.warmup").warm_up()  # by now it only loads the kernels, for the pages
