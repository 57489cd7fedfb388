"""Compiling the kernels ahead of need. Numba keeps them on disk, so only a first start pays for it."""

from startrack_core.language.index import index_reviews
from startrack_core.learning.rater import MIN_RATED, StarRater


def warm_up() -> None:
    stars = [1 + number % 2 for number in range(MIN_RATED)]
    reviews = [f"Room {number} was {'not ' * (2 - star)}very good." for number, star in enumerate(stars)]
    StarRater().fit(reviews, stars).explain(reviews[0])
    index_reviews(reviews)
