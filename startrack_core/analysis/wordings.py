"""What customers really wrote, behind a feature such as `[Increase] [Positive] room`."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from startrack_core.analysis.feature_counts import as_mask, spread
from startrack_core.analysis.filters import Rows
from startrack_core.reviews.schema import TEXT_FIELDS

if TYPE_CHECKING:
    from startrack_core.language.index import PhraseIndex

MOST_READ = 200
_SAMPLE = 4000


def typical_wordings(index: "PhraseIndex", columns: Sequence[int], rows: Rows = None, most: int = 3) -> list[list[str]]:
    """The commonest phrases behind each LM-feature, from the index alone; none for other features."""
    sample = spread(np.flatnonzero(as_mask(rows, index.matrix.shape[0])), _SAMPLE)
    features, mentions = index.features.iloc[list(columns)], index.mentions
    if not (features["kind"] == "lm").any():
        return [[] for _ in columns]
    holders = index.matrix[sample][:, columns].toarray() > 0
    in_sample = as_mask(sample, index.matrix.shape[0])[mentions["review"].to_numpy()]
    # Where a review has just one phrase about the noun, that phrase must be the one behind the feature.
    alone = mentions[in_sample & mentions["noun"].isin(features["noun"])].drop_duplicates(
        ["review", "noun"], keep=False
    )
    held = holders[np.searchsorted(sample, alone["review"].to_numpy())]
    nouns, parts = alone["noun"].to_numpy(), alone[["opinion", "modifier", "noun"]].to_numpy()
    wordings = []
    for place, (kind, noun) in enumerate(zip(features["kind"], features["noun"], strict=True)):
        said = Counter(map(tuple, parts[held[:, place] & (nouns == noun)] if kind == "lm" else ()))
        wordings.append([" ".join(filter(None, words)) for words, _ in said.most_common(most)])
    return wordings


def feature_places(table: pd.DataFrame, index: "PhraseIndex", column: int, rows: NDArray[np.intp]) -> pd.DataFrame:
    """Where a feature stands in up to MOST_READ of the rows: review (row position), field, start, end, wording."""
    from startrack_core.language.places import locate

    sample = spread(rows, MOST_READ)
    reviews = table[[field for field in TEXT_FIELDS if field in table]].iloc[sample].reset_index(drop=True)
    places = locate(reviews, index.features["key"].iloc[column], index.features["name"].iloc[column])
    return places.assign(review=sample[places["review"].to_numpy(dtype=np.intp)])


def count_wordings(places: pd.DataFrame) -> pd.DataFrame:
    """Each wording with the number of reviews that use it, commonest first."""
    said = places.assign(wording=places["wording"].astype("str").str.lower()).drop_duplicates(["review", "wording"])
    return said["wording"].value_counts().rename("reviews").reset_index()
