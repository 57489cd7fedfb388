"""Where batches are rated. The executor is all that differs between a local run and one on a cluster."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

import pandas as pd

from startrack_core.errors import StarTrackError
from startrack_core.reviews.scale import Scale

if TYPE_CHECKING:
    from startrack_core.learning.rater import StarRater

Executor = Callable[[Iterable[pd.DataFrame], Scale], Iterator[pd.DataFrame]]
"""Takes batches of texts, a few at a time, and yields the columns to add to each, in order."""


def model_executor(rater: "StarRater", scheduler: str | None = None) -> AbstractContextManager[Executor]:
    """Adds what `StarRater.rate` gives, worked out here or on the Dask cluster at `scheduler`."""
    if scheduler is None:
        return nullcontext(lambda batches, scale: (rater.rate(texts, scale=scale) for texts in batches))
    try:
        from startrack_core.bulk.cluster import cluster_executor
    except ImportError as error:
        raise StarTrackError(
            'A cluster needs Dask. In StarTrack\'s folder, here and on each worker, run: pip install ".[cluster]"'
        ) from error
    return cluster_executor(scheduler, rater)


def tone_executor(batches: Iterable[pd.DataFrame], scale: Scale) -> Iterator[pd.DataFrame]:
    from startrack_core.language.tone import lexicon_tone

    return (pd.DataFrame({"tone": lexicon_tone(texts)}) for texts in batches)


def idle_executor(batches: Iterable[pd.DataFrame], scale: Scale) -> Iterator[pd.DataFrame]:
    """Adds nothing, for a ranking by the customers' stars alone."""
    return (texts[[]] for texts in batches)
