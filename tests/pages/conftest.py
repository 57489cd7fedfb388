"""Running pages without a browser."""

import pytest
from streamlit.runtime.pages_manager import PagesManager
from streamlit.testing.v1 import AppTest

from startrack_core.layout import APP_FOLDER
from tests.sample import sample_project  # noqa: F401


@pytest.fixture
def run_page(monkeypatch):
    """`run_page("rankings", project, **query)` runs a page through dashboard.py and returns the AppTest."""
    # The real server runs dashboard.py for every page. AppTest would run a file in pages/ on its own.
    monkeypatch.setattr(PagesManager, "is_pages_directory_enabled", False)

    def run(name, project=None, **query):
        app = AppTest.from_file(APP_FOLDER / "dashboard.py", default_timeout=180)
        app.query_params.update(query | ({"project": project.name} if project else {}))
        if name != "overview":
            app.switch_page(f"pages/{name}.py")
        app.run()
        assert not app.exception, app.exception[0].stack_trace
        return app

    return run
