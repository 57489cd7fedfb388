"""Which project this tab is on. Its name is in the address, so tabs stay apart and bookmarks work."""

import streamlit as st

from pages.widgets.downloads import download_file
from pages.widgets.errors import refusals_shown
from pages.widgets.filters import current_filters
from pages.widgets.text import escape
from startrack_core.projects import jobs, library, sample
from startrack_core.projects.project import Project
from startrack_core.projects.snapshot import Snapshot

_PICKER = "project"
_OPEN = "open project"
_WANTED = "wanted project"


def current_project() -> Project | None:
    """This tab's project; None while there is none."""
    return library.open_project(opened[0]) if (opened := st.session_state.get(_OPEN)) else None


def switch_project(project: Project) -> None:
    """Put this tab on `project`. The sidebar follows on the next run."""
    st.session_state[_WANTED] = project.id
    st.session_state[_OPEN] = (project.id, project.name)


def receiving_project() -> Project | None:
    """The project that new files go to; None if one will be made. An analyst's reviews never join the made-up ones."""
    project = current_project()
    return None if project is None or project.name == sample.NAME else project


def ensure_project(name: str = "My reviews") -> Project:
    """The receiving project, made now if there is none."""
    project = receiving_project() or library.create_project(name)
    switch_project(project)
    return project


def project_picker() -> Project | None:
    """Draw the choice of project, and return the chosen one."""
    names = {listing.id: listing.name for listing in library.list_projects() if not listing.problem}
    with st.container():
        chosen = _chosen(names)
    st.session_state[_OPEN], before = None, st.session_state.get(_OPEN)
    if not names:
        st.caption("No project yet. One is made when you add your first file.")
        return None
    if chosen and (st.session_state.get(_PICKER) != chosen or before != (chosen, names[chosen])):
        if _PICKER not in st.session_state and _PICKER not in st.query_params:
            st.query_params[_PICKER] = names[chosen]  # a widget doesn't write its first value to the address
        st.session_state[_PICKER] = chosen
    picked = st.selectbox(
        "Project",
        list(names),
        index=None,
        format_func=names.__getitem__,
        key=_PICKER,
        bind="query-params",
        required=True,
        placeholder="Choose a project",
        help="A project holds a set of reviews, its model and your corrections. Manage them on Projects.",
    )
    chosen = picked or chosen
    if before and before[0] != chosen:
        _forget_filters()
    st.session_state[_OPEN] = chosen and (chosen, names[chosen])
    return current_project()


def _forget_filters() -> None:
    """One project's price range or dates would hide another's reviews."""
    for key in map(str, st.session_state):
        if key.endswith((".min", ".max")):
            st.session_state[key] = None
        elif key.endswith((".is", ".in")):
            st.session_state[key] = []


def _chosen(names: dict[str, str]) -> str | None:
    """The project to open. One that is gone is never swapped for another without a word."""
    state = st.session_state
    if (wanted := state.pop(_WANTED, None) or state.get(_PICKER)) in names:
        return wanted
    if _OPEN not in state and _PICKER not in st.query_params:
        return next(iter(names), None)
    known, name = state.get(_OPEN) or (None, st.query_params.get(_PICKER) if _OPEN not in state else None)
    found = next((id_ for id_ in names if id_ == known or (known is None and name in (id_, names[id_]))), None)
    if name and not found:
        st.warning(f"The project “{escape(name)}” was renamed or deleted, or can't be opened.")
    return found


def close_project() -> None:
    """Forget this tab's project, as after deleting it; the newest other one opens."""
    st.session_state[_OPEN] = None
    st.session_state[_WANTED] = next((listing.id for listing in library.list_projects()), None)


def sample_button(label: str = "Open the sample", primary: bool = False) -> None:
    """One click opens made-up hotel reviews in a project of their own, and trains on them."""
    tooltip = "A few thousand made-up reviews of fictional hotels, in a project of their own."
    if st.button(label, icon=":material/science:", type="primary" if primary else "secondary", help=tooltip):
        switch_project(sample.open_sample())
        st.switch_page("pages/overview.py")


def workbook_button(project: Project, snapshot: Snapshot) -> None:
    """One click builds the Excel workbook for the current filters, and the browser saves it when it is ready."""
    key = f"workbook {project.id}"
    wanted = (snapshot.version, current_filters(snapshot))
    job_id, built_for = st.session_state.get(key, (None, None))
    job = jobs.status(project, job_id) if job_id else None
    building = bool(job and job.running)
    if job and job.state == "done" and job.file and built_for == wanted:
        download_file(job.file.read_bytes, f"{project.name}.xlsx", "Save the workbook", key="workbook", width="stretch")
        if st.session_state.get("workbook saved") != job.id:
            st.session_state["workbook saved"] = job.id
            st.html(_CLICK_SAVE, unsafe_allow_javascript=True)
    elif st.button(
        "Building the workbook…" if building else "Excel workbook",
        icon=":material/table_view:",
        width="stretch",
        disabled=building,
        help="Rankings, your rows with their predictions, star drivers and accuracy, under the current filters.",
    ):
        with refusals_shown():
            st.session_state[key] = (jobs.start(project, "workbook", filters=wanted[1].to_json()).id, wanted)
            st.rerun()


# The button is loaded lazily, so it may not be there yet when this runs.
_CLICK_SAVE = """<script>(function save(tries) {
  const button = document.querySelector(".st-key-workbook button");
  if (button) button.click(); else if (tries) setTimeout(save, 100, tries - 1);
})(50)</script>"""
