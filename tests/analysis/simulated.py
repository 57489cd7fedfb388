"""Made-up scored tables whose true means are known, from a pretend model with the faults of a real one."""

from types import SimpleNamespace

import numpy as np
import pandas as pd

from startrack_core.reviews.scale import Scale

FIVE = Scale.between(1, 5)


def simulate(products=200, reviews=20, hidden=0.0, seed=0, slope=0.7, lean=0.1, shift=0.0):
    """The scored table and each product's true mean. Reviews alternate between 2024 and 2025."""
    random = np.random.default_rng(seed)
    truth = 1 + 4 * random.beta(12, 5, products)
    codes = np.repeat(np.arange(products), reviews)
    later = np.arange(len(codes)) % 2
    means = np.clip(truth[codes] + later * np.broadcast_to(shift, products)[codes], 1.01, 4.99)
    stars = 1.0 + random.binomial(4, random.beta(means - 1, 5 - means))
    error = random.normal(0, lean, products)[codes] + random.normal(0, 0.4, len(codes))
    names = pd.Index([f"product {number:04}" for number in range(products)])
    table = pd.DataFrame(
        {
            "product": names[codes],
            "rating": np.where(random.random(len(codes)) < hidden, np.nan, stars),
            "expected_stars": 3.8 + slope * (stars - 3.8) + error,
            "date": pd.to_datetime(["2024-06-01", "2025-06-01"])[later],
        }
    )
    return table, pd.Series(truth, names)


def pretend_rater(**faults):
    training, _ = simulate(300, 30, seed=99, **faults)
    return SimpleNamespace(scale_=FIVE, held_out_=training.assign(group=training["product"].factorize()[0]))


def rated(**ratings):
    """A table from each product's list of stars."""
    rows = [(product, stars) for product, given in ratings.items() for stars in given]
    return pd.DataFrame(rows, columns=["product", "rating"]).astype({"rating": float})
