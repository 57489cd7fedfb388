"""One name for each product, however the files spell or number it."""

from collections import Counter
from collections.abc import Mapping

import pandas as pd
import pyarrow as pa

from startrack_core.reviews.columns import repeated, series
from startrack_core.reviews.schema import PRODUCT_ID

NO_PRODUCT = "(no product)"

Mention = tuple[str, str]
"""A product's id and name as a row gives them. Either may be blank."""


def mentions(rows: pd.DataFrame) -> Counter[Mention]:
    codes, distinct = _coded(rows)
    return Counter(dict(zip(distinct, pd.Series(codes).value_counts().sort_index().tolist(), strict=True)))


def shown_names(counts: Counter[Mention]) -> dict[Mention, str]:
    """An id goes by its most frequent name, and names that differ only in letter case are one."""
    by_id: dict[str, str] = {}
    spellings: dict[str, str] = {}
    for (key, name), _ in counts.most_common():
        if name:
            spellings.setdefault(name.casefold(), name)
        if key and not by_id.get(key):
            by_id[key] = name and spellings[name.casefold()]
    namesakes = Counter(by_id.values())
    by_id = {key: f"{name} ({key})" if name and namesakes[name] > 1 else name or key for key, name in by_id.items()}
    # A file with one product column may hold another file's ids in it.
    return {(key, name): by_id.get(key or name) or spellings.get(name.casefold(), NO_PRODUCT) for key, name in counts}


def named(rows: pd.DataFrame, names: Mapping[Mention, str]) -> pd.Series:
    codes, distinct = _coded(rows)
    return series(pa.array([names[mention] for mention in distinct], pa.large_string()).take(codes), rows.index)


def _coded(rows: pd.DataFrame) -> tuple[pd.Series, list[Mention]]:
    id_codes, ids = (rows[PRODUCT_ID] if PRODUCT_ID in rows else repeated("", rows.index)).factorize()
    name_codes, names = rows["product"].factorize()
    codes, pairs = pd.factorize(id_codes * len(names) + name_codes)
    return codes, list(zip(ids[pairs // len(names)].tolist(), names[pairs % len(names)].tolist(), strict=True))
