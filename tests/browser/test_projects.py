from playwright.sync_api import expect

from startrack_core.projects import library


def picker(tab):
    return tab.sidebar.get_by_role("combobox", name="Project")


def row(tab, name):
    return tab.main.get_by_test_id("stHorizontalBlock").filter(has_text=name)


def test_two_tabs_stay_apart_and_a_bookmark_outlives_the_server(server, new_tab):
    for name in ("Cameras & lenses", "Hotels"):
        library.create_project(name)
    first, second = new_tab(server).open("projects"), new_tab(server).open("projects")
    first.choose("Project", "Cameras & lenses")
    expect(row(first, "Cameras")).to_contain_text("Open in this tab")
    first.go("Lexicons")
    second.go("Lexicons")
    assert first.page.url.endswith("/lexicons?project=Cameras+%26+lenses")
    assert second.page.url.endswith("/lexicons?project=Hotels")

    bookmark = first.page.url
    for tab in (first, second):
        tab.page.goto("about:blank")
    server.kill()
    server.start()
    first.page.goto(bookmark)
    first.see("what each lexicon adds")
    expect(picker(first)).to_have_value("Cameras & lenses")

    second.open("lexicons", project="No such")
    expect(second.sidebar).to_contain_text("“No such” was renamed or deleted")


def test_rename_export_delete_and_import(tab):
    library.create_project("Draft")
    tab.open("projects").click("Rename")
    tab.page.get_by_label("New name").fill("Final")
    tab.click("Save the name").see("Final")
    expect(picker(tab)).to_have_value("Final")
    tab.page.wait_for_url("**/projects?project=Final")

    exported = tab.download("Export")
    tab.click("Delete").click("Delete for good").see("no projects yet")
    tab.upload(
        {"name": exported.suggested_filename, "mimeType": "application/zip", "buffer": exported.path().read_bytes()}
    )
    tab.click("Import").see("Open in this tab")
    expect(picker(tab)).to_have_value("Final")
    tab.page.wait_for_url("**/projects?project=Final")
    assert tab.errors() == []
