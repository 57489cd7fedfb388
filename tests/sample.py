"""Fixtures for the sample project, which is trained once a run and copied for each test."""

import functools
import shutil

import pytest

from startrack_core.projects import jobs, library
from startrack_core.projects.sample import open_sample


def finish_jobs(project):
    """Wait for the project's background work, which must succeed."""
    for job in reversed(jobs.recent(project)):
        finished = jobs.wait(project, job.id)
        assert finished.state == "done", finished.error


@functools.cache
def _trained_home(run_folder):
    home = run_folder / "trained sample"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STARTRACK_HOME", str(home))
        finish_jobs(open_sample())
    return home


@pytest.fixture
def sample_project(tmp_path_factory, projects_folder):
    """The made-up hotels with a trained model, as a copy that a test may change."""
    (trained,) = (folder for folder in _trained_home(tmp_path_factory.getbasetemp()).iterdir() if folder.is_dir())
    shutil.copytree(trained, projects_folder / trained.name)
    return library.open_project(trained.name)
