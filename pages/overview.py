"""Overview: the way in for a newcomer and, once there are reviews, the first things to know about them."""

import streamlit as st

from pages.widgets.projects import sample_button
from pages.widgets.session import current_snapshot, open_page, page_button
from startrack_core.projects import jobs

STEPS = {
    "1. Add reviews": "A spreadsheet or an export from any review site, as it is. Some need stars; the rest don't.",
    "2. StarTrack learns": "It learns which words go with which stars, and gives stars to the reviews that have none.",
    "3. Read the answers": "Who is ahead, why, what changed, and how far to trust each of these.",
}


def welcome() -> None:
    st.markdown("#### Rate the reviews that have no stars, rank the products, and see why.")
    for place, (step, words) in zip(st.columns(len(STEPS), border=True), STEPS.items(), strict=True):
        place.markdown(f"**{step}**\n\n{words}")
    with st.container(horizontal=True):
        page_button("Add your reviews", "data", icon=":material/upload_file:")
        sample_button()


project = open_page("Overview")
snapshot = current_snapshot()
if project and snapshot:
    # Imported here, so that the first page of a first visit needs none of the analysis.
    from pages.widgets.summary import draw_summary

    draw_summary(project, snapshot)
elif project and jobs.active(project):
    st.info("The leaders, the movers and the commonest complaints will appear here.", icon=":material/hourglass_top:")
else:
    welcome()
