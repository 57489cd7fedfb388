"""How every page begins: its title, this tab's project, the work in progress, and what is still missing."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

import streamlit as st

from pages.widgets.errors import show_error
from pages.widgets.jobs import job_button, job_panel
from pages.widgets.projects import current_project, sample_button
from pages.widgets.text import escape
from startrack_core.errors import StarTrackError
from startrack_core.projects import jobs
from startrack_core.projects.faults import Damaged, Outdated
from startrack_core.projects.project import Project
from startrack_core.projects.snapshot import Snapshot


def open_page(title: str, intro: str | None = None) -> Project | None:
    """Draw the top of a page, and return this tab's project if there is one."""
    start_page(title, intro)
    project = current_project()
    if project:
        with st.container():
            job_panel(project)
            if (snapshot := project.snapshot()) and snapshot.stale:
                st.warning(escape(snapshot.stale), icon=":material/history:")
    return project


def start_page(title: str, intro: str | None = None) -> None:
    """The heading alone, for a page that must work whatever state the project is in."""
    st.set_page_config(page_title=f"{title} · StarTrack")
    st.title(title, anchor=False)
    if intro:
        st.caption(intro)


def readable_snapshot(project: Project) -> Snapshot | None:
    """For the sidebar, which must keep working when the project is damaged."""
    try:
        return project.snapshot()
    except StarTrackError:
        return None


@contextmanager
def mending(project: Project | None) -> Iterator[None]:
    """Around a page: read again what changed meanwhile, and offer to repair what is damaged."""
    try:
        yield
    except Outdated:
        st.rerun()
    except Damaged as error:
        show_error(error)
        if project and not jobs.active(project):
            job_button("Repair the project", project, "repair", type="primary")


def current_snapshot() -> Snapshot | None:
    """This tab's reviews and results as they are now; None while there are no reviews."""
    project = current_project()
    return project.snapshot() if project else None


def need_reviews(purpose: str = "This page needs reviews.") -> Snapshot:
    """The current snapshot. Without reviews, say `purpose` and how to add some, and end the page."""
    if snapshot := current_snapshot():
        return snapshot
    _stop_while_working(purpose)
    st.info(f"{purpose} Add your own files, or look around with made-up hotel reviews first.", icon=":material/info:")
    with st.container(horizontal=True):
        page_button("Add reviews", "data", icon=":material/upload_file:")
        sample_button()
    st.stop()


def need_model(purpose: str = "This page needs a trained model.") -> Snapshot:
    """The current snapshot. Without a model, say `purpose` and how to train one, and end the page."""
    snapshot = need_reviews(purpose)
    if snapshot.model is None:
        _stop_while_working(purpose)
        empty_state(f"{purpose} There is no model in this project yet.", "Go to Train", "train")
    return snapshot


def _stop_while_working(purpose: str) -> None:
    project = current_project()
    if project and jobs.active(project):
        st.info(f"{purpose} It will fill in when the work above is done.", icon=":material/hourglass_top:")
        st.stop()


def empty_state(message: str, label: str, page: str) -> NoReturn:
    """End the page with why it has nothing to show, and a button to the page that puts it right."""
    st.info(message, icon=":material/info:")
    page_button(label, page)
    st.stop()


def page_button(label: str, page: str, icon: str = ":material/arrow_forward:") -> None:
    """The obvious next step, as a button to a page such as "rankings". The project and the filters go along."""
    if st.button(label, type="primary", icon=icon):
        st.switch_page(f"pages/{page}.py")
