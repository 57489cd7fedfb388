"""StarTrack's engine: read reviews, learn to rate them, and rank the products."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from startrack_core.analysis.rankings import rank_products
    from startrack_core.errors import StarTrackError
    from startrack_core.learning.ordinal_svm import OrdinalSVM
    from startrack_core.learning.rater import StarRater
    from startrack_core.reviews.reading import read_reviews
    from startrack_core.reviews.scale import Scale

__all__ = ["OrdinalSVM", "Scale", "StarRater", "StarTrackError", "rank_products", "read_reviews"]

_HOMES = {
    "OrdinalSVM": "learning.ordinal_svm",
    "Scale": "reviews.scale",
    "StarRater": "learning.rater",
    "StarTrackError": "errors",
    "rank_products": "analysis.rankings",
    "read_reviews": "reviews.reading",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `startrack --help` loads neither pandas nor Numba.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
