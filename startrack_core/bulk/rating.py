"""The user's own rows with the predictions beside them, batch by batch."""

from collections import deque
from collections.abc import Iterator

import pandas as pd

from startrack_core.bulk.executors import Executor
from startrack_core.progress import Progress, silent
from startrack_core.reviews.batches import Batch, Stream
from startrack_core.reviews.scale import Scale
from startrack_core.reviews.schema import TEXT_FIELDS, probability_columns

_RESULTS = ("predicted_stars", "expected_stars", "confidence")
_DECIMALS = 6
_SAMPLE_REVIEWS = 4000


class Scoring:
    """Iterate over it for each batch with its scored table: the reviews that count, and the executor's columns."""

    def __init__(self, stream: Stream, executor: Executor, progress: Progress = silent) -> None:
        self.stream, self._executor, self._progress = stream, executor, progress
        self._samples: list[pd.DataFrame] = []

    def __iter__(self) -> Iterator[tuple[Batch, pd.DataFrame]]:
        waiting: deque[tuple[Batch, pd.DataFrame]] = deque()  # `tee` would hold on to dozens of finished batches
        done, total, self._samples = 0, self.stream.total, []

        def texts() -> Iterator[pd.DataFrame]:
            for batch in self.stream:
                waiting.append((batch, table := batch.table))
                yield table[list(TEXT_FIELDS)]

        self._progress(f"0 of {total:,} rows", 0)
        for results in self._executor(texts(), self.stream.scale):
            batch, table = waiting.popleft()
            scored = pd.concat([table, results.set_axis(table.index)], axis=1)
            sampled = scored.index % (total // _SAMPLE_REVIEWS + 1) == 0
            self._samples.append(scored.loc[sampled, ["rating", *TEXT_FIELDS, *results]].copy())
            yield batch, scored
            done += len(batch.rows)
            self._progress(f"{done:,} of {total:,} rows", done / total)

    def sample(self) -> pd.DataFrame:
        """A few thousand scored reviews, evenly spread over those that have gone by."""
        return pd.concat(self._samples, ignore_index=True)


def rated_rows(scoring: Scoring, *, probabilities: bool = False) -> Iterator[pd.DataFrame]:
    """Every row. One that does not count, such as a duplicate, gets no stars, so that averages stay right."""
    for batch, scored in scoring:
        added = _results(scored, scoring.stream.scale, probabilities).reindex(batch.rows.index)
        added.insert(0, "status", batch.rows["status"])
        yield pd.concat([_made_room(batch.original, list(added)), added], axis=1)


def _results(scored: pd.DataFrame, scale: Scale, probabilities: bool) -> pd.DataFrame:
    results = scored[[*_RESULTS, *probability_columns(len(scale.levels) * probabilities)]].round(_DECIMALS)
    if scale.labels:
        labels = dict(zip(scale.levels, scale.labels, strict=True))
        results.insert(len(_RESULTS), "predicted_label", scored["predicted_stars"].map(labels).astype("str"))
    return results


def _made_room(original: pd.DataFrame, added: list[str]) -> pd.DataFrame:
    """Rename the user's own "status" and the like. Case is ignored, as Excel's tables and databases do."""
    taken, renamed = {name.casefold() for name in (*original, *added)}, {}
    for name in original:
        if name.casefold() in added:
            renamed[name] = name
            while renamed[name].casefold() in taken:
                renamed[name] += " (original)"
            taken.add(renamed[name].casefold())
    return original.rename(columns=renamed)
