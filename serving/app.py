"""The dashboard as a web application, the same for `startrack` and for `streamlit run dashboard.py`."""

import threading
import webbrowser
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

import streamlit as st
from starlette.middleware import Middleware
from streamlit import config

from serving.guard import Guard
from serving.team import Team, configured_team


def guarded_app(main: Callable[[], None], on_error: Callable[[Exception], bool]) -> st.App:
    """Wrap the dashboard. Refuses to listen beyond this computer unless sign-in is set up."""
    app = st.App(main, middleware=[Middleware(Guard)], lifespan=_lifespan, on_script_error=on_error)
    configured_team()  # read after `st.App`, which tells Streamlit where the settings are
    return app


@asynccontextmanager
async def _lifespan(app: st.App) -> AsyncIterator[None]:
    address = _address(configured_team())
    config.set_option("server.allowedHosts", [*config.get_option("server.allowedHosts"), urlsplit(address).hostname])
    print(f"StarTrack is running at {address}\nKeep this window open. Press Ctrl+C to stop.", flush=True)
    if not config.get_option("server.headless"):
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    threading.Thread(target=_warm_up, daemon=True).start()
    yield


def _address(team: Team | None) -> str:
    if team:
        return team.origin
    host = config.get_option("server.address")
    host = "localhost" if host == "127.0.0.1" else f"[{host}]" if ":" in host else host
    return (
        f"{'https' if config.get_option('server.sslCertFile') else 'http'}://{host}:{config.get_option('server.port')}"
    )


def _warm_up() -> None:
    """Load the engine while the browser opens, and compile its kernels while the analyst chooses a file."""
    from startrack_core.projects import jobs

    jobs.warm_up()
