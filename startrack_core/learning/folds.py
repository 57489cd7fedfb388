"""Dividing reviews into folds, with every copy of a review in the same one."""

import numpy as np
import pandas as pd

from startrack_core.language.compiled import Array
from startrack_core.language.corpus import fingerprint
from startrack_core.language.texts import Reviews, as_texts
from startrack_core.language.tokens import tokenize
from startrack_core.threads import in_threads

N_FOLDS = 8
FINAL = -1
"""In place of a fold: the model for reviews that were not trained on. Arrays by fold keep it in their last row."""

_STOCK_PHRASE_REPEATS = 5


def fingerprints(reviews: Reviews) -> Array:
    """A key for each review, which its copies share."""
    batches = as_texts(reviews).batches()
    return np.concatenate(list(in_threads(lambda batch: fingerprint(tokenize(batch.passages())), batches)))


def originals(prints: Array) -> Array:
    """For each review, the row of its first copy.

    A few words that many people wrote ("Great product") are that many reviews, not copies of one.
    """
    codes, _ = pd.factorize(prints)
    first = np.flatnonzero(~pd.Series(codes).duplicated())[codes]
    stock_phrase = (prints & np.uint64(1) == 1) & (np.bincount(codes)[codes] >= _STOCK_PHRASE_REPEATS)
    return np.where(stock_phrase, np.arange(len(prints)), first)


def assign_folds(prints: Array, levels: Array, seed: int) -> Array:
    """A fold for each review. Levels are spread evenly, and the order of the rows plays no part."""
    original = originals(prints)
    distinct = np.flatnonzero(original == np.arange(len(prints)))
    salt, odd = np.random.default_rng(seed).integers(1 << 63, size=2, dtype=np.uint64)
    shuffled = (prints[distinct] ^ salt) * (odd | np.uint64(1))
    fold = np.empty(len(prints), np.int8)
    fold[distinct[np.lexsort((shuffled, np.asarray(levels)[distinct]))]] = np.arange(len(distinct)) % N_FOLDS
    return fold[original]
