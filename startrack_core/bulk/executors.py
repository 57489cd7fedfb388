"""Where batches are rated. The executor is all that differs between a local run and one on a cluster."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from startrack_core.errors import StarTrackError
from startrack_core.learning.rater import StarRater
from startrack_core.reviews.scale import Scale

Executor = Callable[[Iterable[pd.DataFrame], Scale], Iterator[pd.DataFrame]]
"""Takes batches of texts, a few at a time, and yields what `StarRater.rate` gives for each, in order."""


@contextmanager
def open_executor(rater: StarRater, model: Path, scheduler: str | None) -> Iterator[Executor]:
    """Rate here with `rater`, or on the Dask cluster at `scheduler` with the file that it was loaded from."""
    if scheduler is None:
        yield lambda batches, scale: (rater.rate(texts, scale=scale) for texts in batches)
        return
    try:
        from startrack_core.bulk.cluster import cluster_executor
    except ImportError as error:
        raise StarTrackError(
            'A cluster needs Dask. Install StarTrack with its "cluster" extra, here and on each worker.'
        ) from error
    with cluster_executor(scheduler, model.read_bytes()) as executor:
        yield executor
