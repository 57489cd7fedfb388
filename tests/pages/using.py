"""Setting a page's scene, and finding things on it."""

import pandas as pd

from startrack_core.layout import SAMPLE_FOLDER
from tests.pages.shapes import project_of


def button(app, label):
    return next(each for each in app.button if each.label == label)


def small_project(rated, unrated=20):
    """Some of the sample's reviews, with no model yet."""
    reviews = pd.read_excel(SAMPLE_FOLDER / "hotels-rated.xlsx", engine="calamine").dropna().drop_duplicates("Review")
    reviews = reviews.sample(rated + unrated, random_state=0, ignore_index=True)
    reviews["Rating"] = reviews["Rating"].where(reviews.index < rated)
    return project_of(reviews)
