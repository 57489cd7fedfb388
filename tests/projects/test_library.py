import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from startrack_core.errors import StarTrackError
from startrack_core.projects import jobs, library
from startrack_core.projects.sample import open_sample


def test_projects_are_listed_newest_first_with_what_they_hold(trained):
    newer = library.create_project("Next")
    listed = [(each.id, each.name, each.reviews, each.trained) for each in library.list_projects()]
    assert listed == [(newer.id, "Next", 0, False), (trained.id, "Hotels", 200, True)]


@given(st.text(min_size=1, max_size=40).map(str.strip).filter(bool))
def test_any_name_is_kept_as_typed(empty, name):
    library.open_project(empty.id).rename(name)
    assert library.list_projects()[0].name == name


@pytest.mark.parametrize("name", ["../up", "CON", 'a/b\\c:*?"<>|', "שלום 🙂"])
def test_a_name_never_becomes_a_path(name, projects_folder):
    project = library.create_project(name)
    assert project.name == name
    assert [path.name for path in projects_folder.iterdir()] == [project.id]


def test_names_stay_distinct(empty):
    second = library.create_project("Empty")
    assert second.name == "Empty (2)"
    with pytest.raises(StarTrackError, match="already"):
        second.rename("Empty")
    empty.rename("Empty")


@pytest.mark.parametrize("name", ["", "  ", "x" * 121])
def test_a_bad_name_is_refused(name):
    with pytest.raises(StarTrackError, match="name"):
        library.create_project(name)
    assert library.list_projects() == []


@pytest.mark.parametrize("project_id", ["", "..", "../home", "0" * 16])
@pytest.mark.parametrize("action", [library.open_project, library.delete_project])
def test_only_a_projects_id_finds_a_project(empty, action, project_id):
    with pytest.raises(StarTrackError, match="no such project"):
        action(project_id)


def test_a_deleted_project_leaves_the_disk_and_open_tabs_are_told(trained, projects_folder):
    assert trained.snapshot()
    library.delete_project(trained.id)
    for action in (trained.snapshot, lambda: trained.correct("r1-0", 3), lambda: jobs.start(trained, "train")):
        with pytest.raises(StarTrackError, match="deleted"):
            action()
    assert list(projects_folder.iterdir()) == []


def test_other_things_in_the_folder_are_left_alone(empty, projects_folder):
    for name in ("notes", ".deleted-notes", ".new-notes"):
        (projects_folder / name).mkdir()
        os.utime(projects_folder / name, (0, 0))
    assert [each.id for each in library.list_projects()] == [empty.id]
    assert len(list(projects_folder.iterdir())) == 4


def test_two_projects_stay_apart(trained, empty, make, work):
    work.finish(empty, "import", files=[make.csv("rated.csv", 150, 1)])
    empty.correct("r1-0", 1)
    empty.set_setting("own", {"column": "Brand", "values": ["North"]})
    assert (len(trained.snapshot().table), len(empty.snapshot().table)) == (200, 150)
    assert (trained.corrections(), trained.setting("own")) == ({}, None)
    assert trained.version() != empty.version()


def test_the_sample_is_imported_and_trained_once():
    project = open_sample()
    assert open_sample() == project
    (job,) = jobs.recent(project)
    assert jobs.wait(project, job.id).state == "done"
    table = open_sample().snapshot().table
    assert table["predicted_stars"][table["status"] == "unrated"].notna().all()
    assert len(jobs.recent(project)) == 1
