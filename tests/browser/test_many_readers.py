from tests.browser.driving import Server

PAGES = ("", "rankings", "products", "changes", "drivers", "reviews", "accuracy", "lexicons", "data", "train")


def test_ten_browsers_open_ten_bookmarks_on_a_fresh_server(sample_project, projects_folder, tmp_path, new_tab):
    with Server(projects_folder, tmp_path) as server:
        tabs = [new_tab(server) for _ in PAGES]
        for tab, page in zip(tabs, PAGES, strict=True):
            tab.page.goto(f"{server.url}/{page}", wait_until="commit")
        titles = [tab.settle().main.get_by_role("heading", level=1).first.inner_text() for tab in tabs]
        assert len(set(titles)) == len(PAGES)
        for tab in tabs:
            assert tab.errors() == []
            assert tab.sidebar.get_by_role("combobox", name="Project").input_value() == sample_project.name
    assert "Traceback" not in server.log
