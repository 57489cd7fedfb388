"""What the commands that use a model share: their options, and what they say of the model."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from startrack_core.commands.console import show_notes

if TYPE_CHECKING:
    import pandas as pd

    from startrack_core.learning.rater import StarRater
    from startrack_core.reviews.batches import Stream
    from startrack_core.reviews.scale import Scale

ModelFile = Annotated[Path, typer.Option(metavar="PATH", help="A model from `startrack train` or the dashboard.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Rate on the Dask cluster whose scheduler has this address.")
]
BatchSize = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Reviews rated at once: 10,000, or 200 with the deep method.")
]

_BATCH_ROWS, _DEEP_BATCH_ROWS = 10_000, 200


def batch_rows(chosen: int | None, rater: "StarRater | None") -> int:
    """Small for the slow method, so that the bar moves and all workers of a cluster get a share."""
    return chosen or (_DEEP_BATCH_ROWS if rater and rater.method == "deep" else _BATCH_ROWS)


def announce_deep(reviews: "pd.DataFrame", times: float = 1) -> None:
    """Say what the language model will cost before it starts on these reviews, or on `times` as many."""
    from startrack_core.learning.deep import deep_estimate

    size, seconds = deep_estimate(reviews)
    if size:
        show_notes([f"The language model is downloaded first: {size / 1e6:,.0f} MB, once."])
    if (minutes := seconds * times / 60) >= 1:
        length = f"{minutes:.0f} min" if minutes < 120 else f"{minutes / 60:,.0f} hours"
        show_notes([f"Reading the reviews will take about {length}. What is read is kept, should you stop."])


def before_rating(rater: "StarRater", stream: "Stream", scheduler: str | None) -> None:
    show_notes(scale_notes(rater, stream.scale))
    if rater.method == "deep" and scheduler is None:
        first = next(iter(stream))
        announce_deep(first.table, stream.total / len(first.rows))


def scale_notes(rater: "StarRater", scale: "Scale") -> list[str]:
    own = rater.scale_
    if (own.low, own.high) == (scale.low, scale.high):
        return []
    return [
        f"The model rates from {own.low:g} to {own.high:g}. Its stars are mapped onto the reviews' own scale, "
        f"{scale.low:g} to {scale.high:g}; if that is not their scale, give --scale."
    ]
