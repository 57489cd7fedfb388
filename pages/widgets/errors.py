"""Telling the analyst what went wrong, without a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from pages.widgets.text import escape
from startrack_core.errors import StarTrackError


def show_error(error: Exception) -> bool:
    """Draw the message for an error. The True that it returns tells Streamlit to draw none of its own."""
    if isinstance(error, StarTrackError):
        message = str(error)
    elif isinstance(error, OSError):
        message = f"A file couldn't be read or written: {error.strerror or error}. Put that right and try again."
    else:
        message = (
            "Something went wrong on this page. Your saved work is unchanged. Reload the page to try again; "
            "the details are in the window where StarTrack was started."
        )
    st.error(escape(message), icon=":material/error:")
    return True


@contextmanager
def refusals_shown() -> Iterator[None]:
    """Show bad input or a full disk as a message in this place, and go on with the rest of the page."""
    try:
        yield
    except (StarTrackError, OSError) as error:
        show_error(error)
