"""Telling one review from another, so that each counts once. All of it works on 64-bit hashes."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from startrack_core.reviews.columns import arrow, lengths, matches, series, text_sizes
from startrack_core.reviews.formats.grid import content_of, offsets_of
from startrack_core.reviews.schema import RATED, STARS_ONLY, TEXT_FIELDS, UNRATED
from startrack_core.reviews.values.blanks import NO_VALUE

Hashes = NDArray[np.uint64]

# The source's own id, or 0; the words alone; the product and day; and all of product, day, author and words.
KEY_COLUMNS = ("key_id", "key_words", "key_occasion", "key_content")
MAY_REPEAT = "key_may_repeat"

_FEW_WORDS = 10
_LONG_ID = 8
_NO_ID = rf"(?i)^({NO_VALUE}|\d[.,]\d+e\+\d+)$"  # Excel rounds long ids until they are all alike
_NO_AUTHOR = rf"(?i)^({NO_VALUE}|anon(ymous)?( user)?|guest|(an? )?(\w+ )?(customer|user|member|buyer|shopper))$"
_BEST_COPY_FIRST = (RATED, STARS_ONLY, UNRATED)
_HEX = np.frombuffer(b"".join(b"%02x" % byte for byte in range(256)), np.uint16)


def row_keys(rows: pd.DataFrame, product: pd.Series, ids: pd.Series | None, authors: pd.Series | None) -> pd.DataFrame:
    """The keys of a batch of rows. `settle` completes them once the whole file is known."""
    nothing = np.zeros(len(rows), np.uint64)
    sizes = text_sizes(rows)
    words = _mixed(*(_hashed(rows[field]) for field in TEXT_FIELDS))
    words = np.where(sizes == 0, _mixed(rows["rating"].fillna(0).to_numpy().view(np.uint64)), words)
    codes, products = product.factorize()
    place = _hashed(pd.Series(products).str.lower())[codes]
    occasion = _mixed(place, rows["date"].to_numpy().view(np.uint64))
    own_id = nothing if ids is None else np.where(matches(ids, _NO_ID), nothing, _hashed_ids(ids))
    author = nothing if authors is None else np.where(matches(authors, _NO_AUTHOR), nothing, _hashed(authors))
    may_repeat = (author == 0) & (sizes < 30 * _FEW_WORDS)
    short = [arrow(rows[field]).filter(may_repeat) for field in TEXT_FIELDS]
    joined = pc.binary_join_element_wise(*short, pa.scalar(" ", pa.large_string()))
    may_repeat[may_repeat] = ~pc.match_substring_regex(joined, rf"^\s*(?:\S+\s+){{{_FEW_WORDS - 1}}}\S").to_numpy()
    keys = (own_id, words, np.where(rows["date"].isna(), nothing, occasion), _mixed(occasion, author, words))
    return pd.DataFrame(dict(zip(KEY_COLUMNS, keys, strict=True)) | {MAY_REPEAT: may_repeat}, rows.index)


def settle(keys: pd.DataFrame) -> pd.DataFrame:
    """Number one file's equal short texts: two people may both write "Great", but a second upload adds nothing."""
    content, may_repeat = keys["key_content"].to_numpy().copy(), keys[MAY_REPEAT].to_numpy()
    short = pd.Series(content[may_repeat])
    content[may_repeat] = _mixed(short.to_numpy(), short.groupby(short).cumcount().to_numpy(np.uint64))
    return keys[list(KEY_COLUMNS)].assign(key_content=content)


def identities(files: Sequence[pd.DataFrame]) -> Hashes:
    """One identity for each row of the files' settled keys, in order."""
    found: list[Hashes] = []
    with_ids = files[0].iloc[:0]
    for keys in files:
        own = keys[keys["key_id"] != 0]
        if len(own) and len(with_ids):
            own = own.assign(key_id=_apart_from(with_ids, own))
        identity = keys["key_content"].to_numpy().copy()
        identity[keys["key_id"] != 0] = own["key_id"]
        found.append(identity)
        with_ids = pd.concat([with_ids, own])
    identity = np.concatenate(found)
    bare = np.concatenate([keys["key_id"].to_numpy() == 0 for keys in files])
    if len(with_ids) and bare.any():  # a copy without the id is still the same review
        known = with_ids.drop_duplicates("key_content")
        twin = pd.Index(known["key_content"]).get_indexer(pd.Index(identity[bare]))
        identity[bare] = np.where(twin >= 0, known["key_id"].to_numpy()[twin], identity[bare])
    return identity


def _apart_from(earlier: pd.DataFrame, own: pd.DataFrame) -> Hashes:
    """A file's ids. Where they mostly name other reviews in earlier files, as when each counts from 1, they yield."""
    ids = own["key_id"].to_numpy()
    first = earlier[earlier["key_id"].isin(ids)].drop_duplicates("key_id")
    twin = pd.Index(first["key_id"]).get_indexer(pd.Index(ids))
    if not (shared := twin >= 0).any():
        return ids
    words, occasion = (first[key].to_numpy()[twin] == own[key].to_numpy() for key in ("key_words", "key_occasion"))
    same = words | (occasion & (own["key_occasion"].to_numpy() != 0))
    if same[shared].mean() >= 0.5:
        return ids
    believed = (ids % 2 == 1) & (shared.sum() < 3)
    return np.where(shared & ~words & ~believed, _mixed(ids, own["key_content"].to_numpy()), ids)


def counted_copies(identity: Hashes, status: pd.Series) -> NDArray[np.intp]:
    """For each row, the position of the copy that counts: a rated one if there is one, else the first."""
    rank = pd.Index(_BEST_COPY_FIRST).get_indexer(pd.Index(status))
    order = np.argsort(rank, kind="stable")[(rank < 0).sum() :]
    codes, _ = pd.factorize(identity[order])
    copies = np.arange(len(identity))
    copies[order] = order[np.unique(codes, return_index=True)[1]][codes]
    return copies


def as_review_ids(identity: Hashes, index: pd.Index) -> pd.Series:
    digits = _HEX[identity.astype(">u8").view(np.uint8)]
    offsets = np.arange(len(identity) + 1, dtype=np.int64) * 16
    return series(pa.LargeStringArray.from_buffers(len(identity), pa.py_buffer(offsets), pa.py_buffer(digits)), index)


def _hashed_ids(ids: pd.Series) -> Hashes:
    """Odd for a long id, which two sources are unlikely to share by chance."""
    return _hashed(ids) << np.uint64(1) | (lengths(ids) >= _LONG_ID).astype(np.uint64)


def _hashed(column: pd.Series) -> Hashes:
    """0 for a blank cell."""
    hashes = [np.zeros(0, np.uint64)]
    for chunk in arrow(column).chunks:
        offsets, content = offsets_of(chunk), content_of(chunk).data
        found = np.zeros(len(chunk), np.uint64)
        if len(content):
            edges = pairwise((offsets - offsets[0]).tolist())
            found[:] = np.fromiter((xxh3_64_intdigest(content[start:end]) for start, end in edges), np.uint64)
            found[np.diff(offsets) == 0] = 0
        hashes.append(found)
    return np.concatenate(hashes)


def _mixed(*parts: Hashes) -> Hashes:
    """Saved corrections are keyed on the outcome, so this must never change."""
    mixed = np.ones(len(parts[0]), np.uint64)
    for part in parts:
        mixed = (mixed ^ part) * np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(29)
    return mixed
