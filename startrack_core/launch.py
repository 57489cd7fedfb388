"""Starting the dashboard from any working folder."""

import os
import sys
from importlib import import_module

from startrack_core.layout import APP_FOLDER


def start_dashboard(port: int | None = None, browser: bool = True, host: str | None = None) -> None:
    """Serve the dashboard until interrupted. Without `port`, the first free one from 8501 is taken."""
    # Set here as well as in the settings file, because the environment outranks that file.
    os.environ["STREAMLIT_SERVER_ADDRESS"] = host or "127.0.0.1"
    os.environ["STREAMLIT_BROWSER_GATHER_USAGE_STATS"] = "false"
    os.environ["STREAMLIT_SERVER_HEADLESS"] = str(not browser)
    if port is not None:
        os.environ["STREAMLIT_SERVER_PORT"] = str(port)
    sys.argv = [str(APP_FOLDER / "dashboard.py")]  # Streamlit looks for its settings beside the script that was run
    sys.path.insert(0, str(APP_FOLDER))
    import_module("dashboard").app.run()
