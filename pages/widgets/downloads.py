"""Download buttons that never hand out stale bytes."""

import hashlib
import re
import secrets
from collections.abc import Callable
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

import streamlit as st

if TYPE_CHECKING:
    import pandas as pd


def download_table(
    frame: "pd.DataFrame | Callable[[], pd.DataFrame]", name: str, label: str = "Download CSV", **options: Any
) -> None:
    """Offer a table as CSV for Excel. The file is written only on a click, so a large table costs the page nothing."""

    def write() -> bytes:
        from startrack_core.reviews.writing import csv_bytes

        return csv_bytes(frame() if callable(frame) else frame)

    download_file(write, f"{name.removesuffix('.csv')}.csv", label, **options)


def download_file(content: bytes | Callable[[], bytes], name: str, label: str = "Download", **options: Any) -> None:
    """Offer a file; `options` go to `st.download_button`. A function runs on the click, and can't use Streamlit."""
    # Streamlit tells large files apart by name and a part of their bytes, so different content needs different names.
    mark = secrets.token_hex(4) if callable(content) else hashlib.sha256(content).hexdigest()[:8]
    path = PurePath(re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", name))
    options = {"key": f"download {name}", "icon": ":material/download:", "on_click": "ignore"} | options
    st.download_button(label, content, f"{path.stem[:80]}-{mark}{path.suffix}", **options)
