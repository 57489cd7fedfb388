"""What the server does on starting, the same for `startrack` and for `streamlit run dashboard.py`."""

import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

import streamlit as st
from streamlit import config

from serving.preload import preload
from serving.team import Team, configured_team


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    address = _address(configured_team())
    config.set_option("server.allowedHosts", [*config.get_option("server.allowedHosts"), urlsplit(address).hostname])
    print(f"StarTrack is running at {address}\nKeep this window open. Press Ctrl+C to stop.", flush=True)
    if not config.get_option("server.headless"):
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    threading.Thread(target=preload, daemon=True).start()
    yield


def _address(team: Team | None) -> str:
    if team:
        return team.origin
    host = config.get_option("server.address")
    host = "localhost" if host == "127.0.0.1" else f"[{host}]" if ":" in host else host
    return (
        f"{'https' if config.get_option('server.sslCertFile') else 'http'}://{host}:{config.get_option('server.port')}"
    )
