import pytest

from startrack_core.projects import jobs, library
from tests.projects.conftest import run_here

MARCH = (
    "Item,Medal rating,When,Comment,Aside\nLamp,Gold,01/02/2025,Bright and cool,Box was torn\n"
    "lamp-1,Tin,03/02/2025,Dim,\n"
)


@pytest.fixture
def started(monkeypatch):
    """The jobs that the page asks for, which don't run."""
    asked = []
    monkeypatch.setattr(jobs, "start", lambda project, kind, **arguments: asked.append((kind, arguments)))
    return asked


def upload(app, **files):
    return (
        app.file_uploader[0]
        .set_value([(f"{name}.csv", text.encode(), "text/csv") for name, text in files.items()])
        .run()
    )


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def test_answers_and_changes_are_used_and_remembered(run_page, started):
    app = upload(run_page("data"), march=MARCH + "Fan,Gold,04/02/2025,Quiet,\nFan,Tin,05/02/2025,Loud,\n")
    assert labelled(app.button, "Add and rank").disabled
    labelled(app.multiselect, "The ratings, from worst to best").set_value(["Tin", "Gold"]).run()
    labelled(app.button, "Use this order").click().run()
    app.radio[0].set_value("Day first: 1 February 2025").run()
    labelled(app.selectbox, "Title").set_value("Aside").run()
    first = app.dataframe[0].value.iloc[0]
    assert (first["rating"], first["date"].month, first["title"]) == (2, 2, "Box was torn")
    labelled(app.button, "Add only").click().run()
    ((kind, arguments),) = started
    assert (kind, arguments["files"][0].choices.labels, arguments["train"]) == ("import", ("Tin", "Gold"), False)

    upload(app, april=MARCH.replace("/02/", "/04/"))
    assert not app.warning
    assert app.dataframe[0].value["date"].dt.month.tolist() == [4, 4]


def test_a_wrong_file_does_not_hold_up_a_good_one(run_page, started):
    app = upload(run_page("data"), sales="sku,units\n1,20\n", good="rating,review\n5,Very good\n")
    assert "No column holds review text" in app.error[0].value
    labelled(app.button, "Add only").click().run()
    assert [file.name for file in started[0][1]["files"]] == ["good.csv"]


def test_rows_open_products_merge_and_a_file_is_taken_back(run_page, request):
    project = library.create_project("Shop")
    content = b"product,rating,review\nLamp,5,Bright\nLamp,44,Typo\nlamp-1,1,Dim\n"
    assert run_here(project, "import", files=[jobs.NewFile("shop.csv", content)]).state == "done"
    started, app = request.getfixturevalue("started"), run_page("data", project)
    app.pills(key="row group").set_value("unreadable").run()
    assert app.dataframe[0].value[["source_row", "text"]].to_numpy().tolist() == [[3, "Typo"]]
    labelled(app.multiselect, "Names of one product").set_value(["Lamp", "lamp-1"]).run()
    labelled(app.button, "Merge").click().run()
    assert project.merges() == {"lamp-1": "Lamp"}
    labelled(app.button, "Undo").click().run()
    assert project.merges() == {}
    labelled(app.button, "Remove the file").click().run()
    assert started == [("remove-upload", {"upload": project.contents().uploads[0].id})]
