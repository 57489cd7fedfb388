"""Made-up reviews with planted phrases, so that the right drivers and aspects are known."""

from functools import cache

import numpy as np
import pandas as pd

from startrack_core.language.index import index_reviews
from startrack_core.reviews.schema import TEXT_FIELDS

MARKS = {
    1: ["The staff were rude.", "We met rude staff.", "The staff were horrible."],
    2: ["The breakfast was poor."],
    3: ["The pool was okay."],
    4: ["It has a good location."],
    5: ["We had a very nice room.", "It was a really good room.", "The room was very nice."],
}
FILLER = ["We went in the middle of the week.", "I liked this hotel, and this hotel is near a park.", "We came by car."]


def table_of(texts, **columns):
    blank = dict.fromkeys(TEXT_FIELDS, "") | {"product": "Alder", "rating": np.nan, "date": pd.NaT}
    return pd.DataFrame(blank | {"text": texts} | columns).astype({"rating": float})


def indexed(texts, **columns):
    table = table_of(texts, **columns)
    return table, index_reviews(table)


@cache
def planted():
    """600 reviews of three hotels. Seven in ten hold their own level's phrase, and the rest another level's."""
    random = np.random.default_rng(0)
    stars = np.tile([1, 2, 3, 4, 5], 120)
    voiced = np.where(random.random(len(stars)) < 0.7, stars, random.integers(1, 6, len(stars)))
    texts = [f"{random.choice(FILLER)} {random.choice(MARKS[level])}" for level in voiced]
    return indexed(texts, rating=stars, product=np.tile(["Alder", "Birch", "Cedar"], 200))
