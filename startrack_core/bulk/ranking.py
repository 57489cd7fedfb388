"""What a ranking needs of each product, added up batch by batch."""

import pandas as pd

from startrack_core.analysis.sums import add_sums, product_sums
from startrack_core.bulk.rating import Scoring
from startrack_core.errors import StarTrackError
from startrack_core.reviews.batches import Stream
from startrack_core.reviews.schema import SOURCE_COLUMNS, STANDARD_COLUMNS
from startrack_core.reviews.wording import listed, quoted


def group_column(stream: Stream, wanted: str) -> str:
    """The column of the reviews that the user means by `wanted`, in any letter case."""
    names = ["product", *(name for name in next(iter(stream)).rows if name not in STANDARD_COLUMNS + SOURCE_COLUMNS)]
    for name in names:
        if name.casefold() == wanted.strip().casefold():
            return name
    raise StarTrackError(f"There is no column {quoted(wanted)} to rank by. Choose among: {listed(names, 20)}.")


def total_sums(scoring: Scoring, by: str) -> pd.DataFrame:
    """The `product_sums` of all the batches."""
    parts: list[pd.DataFrame] = []
    for _, scored in scoring:
        parts.append(product_sums(scored, scoring.stream.scale, by=by))
        # Added up only when the new parts outgrow the total, so that many products cost no more than many reviews.
        if sum(map(len, parts[1:])) > len(parts[0]):
            parts = [add_sums(parts)]
    return add_sums(parts)
