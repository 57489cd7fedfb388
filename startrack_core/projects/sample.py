"""The project of made-up hotel reviews that a newcomer can open with one click."""

from startrack_core.layout import SAMPLE_FOLDER
from startrack_core.projects import jobs, library
from startrack_core.projects.project import Project

NAME = "Sample: made-up hotel reviews"
_FILES = ("hotels-rated.xlsx", "hotels-unrated.csv")


def open_sample() -> Project:
    """The sample project. The first time, a job fills it and trains its model."""
    existing = [listing for listing in library.list_projects() if listing.name == NAME]
    project = library.open_project(existing[0].id) if existing else library.create_project(NAME)
    if not project.contents().uploads:
        jobs.start(project, "import", files=[jobs.NewFile(name, SAMPLE_FOLDER / name) for name in _FILES], train=True)
    return project
