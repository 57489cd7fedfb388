"""Background work at the top of every page: its progress, Cancel, and how it ended."""

from typing import Any

import streamlit as st

from pages.widgets.errors import refusals_shown
from pages.widgets.text import duration, escape
from startrack_core.errors import StarTrackError
from startrack_core.projects import jobs
from startrack_core.projects.jobs import Job
from startrack_core.projects.project import Project

_BUSY_POLL_SECONDS = 0.5
_IDLE_POLL_SECONDS = 4


def job_button(
    label: str, project: Project, kind: str, arguments: dict[str, Any] | None = None, **options: Any
) -> None:
    """A button that starts a job, in time for the top of the page to show it. `options` go to `st.button`."""

    def start() -> None:
        with refusals_shown():
            jobs.start(project, kind, **arguments or {})

    st.button(label, on_click=start, **options)


def job_panel(project: Project) -> None:
    """Draw the running jobs and the outcome of those that ended. The page reloads when the project changes."""
    version, recent = project.version(), jobs.recent(project)
    running = [job.id for job in reversed(recent) if job.running]
    st.fragment(_watch, run_every=_BUSY_POLL_SECONDS if running else _IDLE_POLL_SECONDS)(project, version, running)
    announced = st.session_state.setdefault(f"announced {project.id}", {job.id for job in recent if not job.running})
    for job in recent:
        if job.state == "failed" or "not_trained" in job.result or (job.kind, job.state) == ("repair", "done"):
            if not any(_supersedes(later, job) for later in recent):
                _show_until_dismissed(project, job)
        elif job.state in ("done", "cancelled") and job.id not in announced:
            announced.add(job.id)
            if message := job.result.get("message") if job.state == "done" else f"Cancelled: {job.title}":
                st.toast(escape(message), duration="long")


@st.fragment(run_every=_BUSY_POLL_SECONDS)
def job_progress(project: Project, job_id: str) -> None:
    """A second bar, for a job that was started far down a page."""
    if job := jobs.status(project, job_id):
        _bar(job)


def _bar(job: Job) -> None:
    left = f" · about {duration(job.seconds_left)} left" if job.seconds_left else ""
    st.progress(min(max(job.share, 0.0), 1.0), f"**{escape(job.title)}** · {escape(job.stage)}{left}")


def _supersedes(later: Job, job: Job) -> bool:
    return later.id > job.id and (later.kind == job.kind or (later.kind == "train" and "not_trained" in job.result))


def _show_until_dismissed(project: Project, job: Job) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if job.error:
            st.error(escape(job.error), title=f"Not finished: {escape(job.title)}", icon=":material/error:")
        else:
            st.info(escape(job.result["message"]), icon=":material/info:")
        st.button("Dismiss", key=f"dismiss {job.id}", on_click=jobs.dismiss, args=(project, job.id))


def _watch(project: Project, drawn_version: str, drawn_jobs: list[str]) -> None:
    try:
        version, running = project.version(), jobs.active(project)
    except StarTrackError:  # deleted in another tab
        st.rerun()
    if (version, [job.id for job in running]) != (drawn_version, drawn_jobs):
        st.rerun()
    for job in running:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            _bar(job)
            st.button(
                "Cancel",
                key=f"cancel {job.id}",
                on_click=jobs.cancel,
                args=(project, job.id),
                help="Stop, and keep the project as it was. Otherwise the work goes on, even if you close this tab.",
            )
