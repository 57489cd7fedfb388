"""How long work says how far it has come."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Takes the stage, in plain words, and the finished share of the whole job. It may raise, to cancel."""


def silent(stage: str, done: float) -> None:
    """Report to nobody."""


def portion(progress: Progress, start: float, end: float) -> Progress:
    """Let a step count from 0 to 1 while it fills only `start` to `end` of its caller's job."""
    return lambda stage, done: progress(stage, start + done * (end - start))
