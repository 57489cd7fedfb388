from startrack_core.projects import library
from tests.pages.shapes import chain, project_of
from tests.pages.using import button


def test_a_project_is_created_and_opened(run_page):
    app = run_page("projects")
    assert "no projects yet" in app.info[0].value
    button(app, "Create").click().run()
    assert "Give the project a name" in app.error[0].value
    app.text_input[0].set_value("Spring")
    button(app, "Create").click().run()
    assert [listing.name for listing in library.list_projects()] == ["Spring"]
    assert app.sidebar.selectbox(key="project").value == library.list_projects()[0].id


def test_the_address_picks_the_project_and_otherwise_the_newest_opens(run_page):
    older, newer = library.create_project("Older"), library.create_project("Newer")
    assert run_page("projects", older).sidebar.selectbox(key="project").value == older.id
    assert run_page("projects").sidebar.selectbox(key="project").value == newer.id


def test_a_project_that_is_gone_is_not_swapped_for_another(run_page):
    library.create_project("Other")
    gone = library.create_project("Gone")
    app = run_page("projects", gone)
    library.delete_project(gone.id)
    app.run()
    assert "renamed or deleted" in app.sidebar.warning[0].value
    assert app.sidebar.selectbox(key="project").value is None


def test_a_damaged_project_can_still_be_deleted(run_page):
    project = library.create_project("Broken")
    (project.folder / "project.sqlite").write_bytes(b"not a database" * 100)
    app = run_page("projects")
    assert any("damaged" in caption.value for caption in app.caption)
    button(app, "Delete").click().run()
    button(app, "Delete for good").click().run()
    assert library.list_projects() == []


def test_filters_stay_behind_when_the_project_changes(run_page):
    first, second = project_of(chain()), project_of(chain())
    app = run_page("projects", first, **{"price.min": "150", "brand.is": "North"})
    assert app.sidebar.number_input(key="price.min").value == 150
    app.sidebar.selectbox(key="project").set_value(second.id).run()
    assert app.sidebar.number_input(key="price.min").value is None
    assert app.sidebar.multiselect(key="brand.is").value == []
