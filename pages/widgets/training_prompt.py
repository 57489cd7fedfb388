"""What a page that works without a model says about getting one."""

import streamlit as st

from pages.widgets.jobs import job_button
from pages.widgets.text import counted
from startrack_core.learning.lessons import MIN_RATED
from startrack_core.projects import jobs
from startrack_core.projects.project import Project
from startrack_core.projects.snapshot import Snapshot


def training_prompt(project: Project, snapshot: Snapshot) -> None:
    """Say what the figures rest on while there is no model, and offer the next step."""
    if snapshot.model is not None or jobs.active(project):
        return
    rated = int(snapshot.table["known_stars"].count())
    unrated = len(snapshot.table) - rated
    if not unrated:
        return
    basis = (
        f"There is no model yet, so {counted(unrated, 'review')} without stars can't count in the stars here."
        if rated
        else "None of these reviews has stars, so this page goes by **tone**: how positive the wording is."
    )
    if rated >= MIN_RATED:
        st.info(f"{basis} Training gives them stars.", icon=":material/model_training:")
        job_button("Train now", project, "train", type="primary")
        return
    st.info(
        f"{basis} To predict stars, StarTrack needs at least {MIN_RATED} rated reviews, and does well from a few "
        "hundred. Add a rated file on Data, or rate some yourself on Reviews.",
        icon=":material/info:",
    )
