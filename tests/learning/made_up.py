"""Small made-up reviews whose wording follows their stars."""

import numpy as np
import pandas as pd

OPINIONS = [
    ("terrible", "awful"),
    ("poor", "disappointing"),
    ("average", "okay"),
    ("good", "nice"),
    ("superb", "perfect"),
]
THINGS = ("room", "bed", "breakfast", "pool", "view", "lobby", "garden", "shower")


def made_up(count=400, seed=0, noise=0.5):
    random = np.random.default_rng(seed)
    stars = random.choice(5, count, p=[0.1, 0.1, 0.15, 0.25, 0.4])

    def sentence(level):
        said = int(np.clip(round(level + random.normal(0, noise)), 0, 4))
        return f"The {random.choice(THINGS)} was {random.choice(OPINIONS[said])}."

    texts = [
        " ".join(sentence(level) for _ in range(4)) + f" Booking ref{seed}x{row}." for row, level in enumerate(stars)
    ]
    return pd.DataFrame({"text": texts, "rating": stars + 1.0, "product": random.choice(list("abcde"), count)})
