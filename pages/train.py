"""Learn from the rated reviews, or take a model from elsewhere."""

from typing import Any

import streamlit as st

from pages.widgets.downloads import download_file
from pages.widgets.filters import remembered
from pages.widgets.glossary import TERMS
from pages.widgets.jobs import job_button
from pages.widgets.models import borrow_model, describe_model, earlier_models
from pages.widgets.session import need_reviews, open_page, page_button
from pages.widgets.text import escape
from pages.widgets.training import choose_method, choose_settings, deep_notice, unavailable_methods
from startrack_core.analysis.measures import measure_table
from startrack_core.analysis.readiness import Readiness, readiness
from startrack_core.learning.lessons import MIN_RATED
from startrack_core.learning.methods import METHODS
from startrack_core.projects import jobs
from startrack_core.projects.project import Project
from startrack_core.projects.snapshot import Snapshot


def show_model(project: Project, snapshot: Snapshot) -> None:
    model, held_out, rater = snapshot.model, snapshot.held_out, snapshot.rater
    if model is None or held_out is None or rater is None:
        return
    with st.card("Your model is ready", icon=":material/check_circle:", caption=describe_model(model)):
        if len(held_out):
            verdict = remembered(snapshot, "verdict", lambda: measure_table(held_out, snapshot.scale).verdict())
            st.markdown(escape(verdict), help=TERMS["held out"])
        for note in rater.notes_:
            st.caption(escape(note))
        with st.container(horizontal=True, vertical_alignment="center"):
            page_button("See the rankings", "rankings")
            download_file(
                lambda: project.files.checked(model.file, "the model").read_bytes(),
                f"{project.name}.startrack",
                "Download the model",
                help="For a colleague, or for `startrack rate`. It holds no review text.",
            )
            st.page_link("pages/accuracy.py", label="More on its accuracy", icon=":material/target:")


def show_material(ready: Readiness) -> None:
    rated, unrated = st.columns(2)
    rated.metric("Reviews to learn from", f"{ready.rated:,}", help="They have text, and stars from a customer or you.")
    unrated.metric("Reviews to rate", f"{ready.unrated:,}", help="They have text, but no stars yet.")


def show_ways_forward(obstacle: str, offer_deep: bool) -> None:
    st.warning(escape(obstacle), icon=":material/warning:")
    if offer_deep:
        st.caption("The Deep method, under Method and settings, needs no ratings at all.")
    with st.container(horizontal=True):
        st.page_link("pages/data.py", label="Add a rated file", icon=":material/upload_file:")
        st.page_link("pages/reviews.py", label="Rate some reviews yourself", icon=":material/rate_review:")
        st.page_link("pages/rankings.py", label="Rank without a model", icon=":material/leaderboard:")


def train_button(project: Project, snapshot: Snapshot, ready: Readiness, settings: dict[str, Any]) -> None:
    is_pretrained = METHODS[settings["method"]].pretrained
    obstacle = None if is_pretrained and ready.rated < MIN_RATED else ready.obstacle
    if obstacle:
        show_ways_forward(obstacle, offer_deep=ready.rated < MIN_RATED and "deep" not in unavailable_methods(snapshot))
    elif snapshot.model is None or snapshot.stale:
        for warning in [*snapshot.warnings, *ready.warnings]:
            st.warning(escape(warning), icon=":material/warning:")
    if is_pretrained:
        deep_notice(snapshot)
    if snapshot.model and "appraisal_file" in snapshot.model.settings and "files" not in settings:
        name = escape(snapshot.model.settings["appraisal_file"])
        st.info(f"The model in use has your lexicon “{name}”. To keep it, add it again under Method and settings.")
    with st.container(horizontal=True, vertical_alignment="center"):
        job_button(
            "Train again" if snapshot.model else "Train the model",
            project,
            "train",
            settings,
            type="secondary" if snapshot.model and not snapshot.stale else "primary",
            icon=":material/model_training:",
            disabled=bool(obstacle) or any(job.kind == "train" for job in jobs.active(project)),
        )
        st.caption(f"Method: {escape(METHODS[settings['method']].title)}. You can keep browsing while it runs.")


project = open_page("Train", "StarTrack learns from the reviews that have stars, and then rates those that have none.")
snapshot = need_reviews("Training needs reviews, some of them with stars.")
assert project is not None
ready = remembered(snapshot, "readiness", lambda: readiness(snapshot.table, snapshot.scale))

with st.container():
    show_model(project, snapshot)
with st.container(border=True):
    show_material(ready)
    button_place = st.container()
    with st.expander("Method and settings", icon=":material/tune:"):
        method = choose_method(snapshot, project.id)
        st.divider()
        settings = choose_settings(snapshot, project.id)
    with button_place:
        train_button(project, snapshot, ready, {"method": method} | settings)
borrow_model(project, expanded=bool(ready.obstacle) and snapshot.model is None)
earlier_models(project)
