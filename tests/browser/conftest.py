"""A real server and a real Chromium. The helpers are in `driving.py`."""

import pytest

from tests.browser.driving import CHROMIUM_FLAGS, Server, Tab, find_chromium
from tests.sample import sample_project  # noqa: F401


@pytest.fixture(scope="session")
def chromium(require):
    path = find_chromium()
    require(path, "Chromium is absent; put it on the PATH or set STARTRACK_CHROMIUM")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def server(chromium, projects_folder, tmp_path):
    """`startrack`, started outside the checkout on this test's projects folder."""
    with Server(projects_folder, tmp_path) as running:
        yield running
    assert "Traceback" not in running.log


@pytest.fixture
def new_tab(chromium):
    """Opens a tab in a browser profile of its own. Afterwards, none may have asked for anything from elsewhere."""
    tabs = []

    def open_tab(server, **options):
        tabs.append(Tab(chromium, server.url, **options))
        return tabs[-1]

    yield open_tab
    for tab in tabs:
        tab.page.context.close()
    assert [address for tab in tabs for address in tab.outside_requests] == []


@pytest.fixture
def tab(server, new_tab):
    return new_tab(server)
