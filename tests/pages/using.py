"""Setting a page's scene, and finding things on it."""

import pandas as pd

from startrack_core.layout import SAMPLE_FOLDER
from startrack_core.projects import jobs, library
from tests.sample import finish_jobs


def button(app, label):
    return next(each for each in app.button if each.label == label)


def words(app):
    """All that the page says, without Markdown's escapes."""
    parts = [*app.markdown, *app.caption, *app.info, *app.warning, *app.error]
    return " ".join(part.value for part in parts).replace("\\", "")


def small_project(rated, unrated=20):
    """Some of the sample's reviews, with no model yet."""
    reviews = pd.read_excel(SAMPLE_FOLDER / "hotels-rated.xlsx", engine="calamine").dropna().drop_duplicates("Review")
    reviews = reviews.sample(rated + unrated, random_state=0, ignore_index=True)
    reviews["Rating"] = reviews["Rating"].where(reviews.index < rated)
    project = library.create_project("Small")
    jobs.start(project, "import", files=[jobs.NewFile("small.csv", reviews.to_csv(index=False).encode())])
    finish_jobs(project)
    return project
