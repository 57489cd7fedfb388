"""Data: add review files, see what became of every row, take a file back and merge products."""

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pages.widgets.holdings import show_holdings
from pages.widgets.new_file import Draft, draft_card, drafts_for
from pages.widgets.projects import ensure_project, receiving_project, sample_button
from pages.widgets.session import open_page
from pages.widgets.text import counted
from startrack_core.projects import jobs
from startrack_core.projects.project import Project
from startrack_core.reviews.choices import Question

_ROUND = "upload round"  # an uploader can be emptied only by giving it a new key


def choose_files() -> list[UploadedFile]:
    return st.file_uploader(
        "Files of reviews: CSV, Excel, OpenDocument, JSON or Parquet, with or without ratings",
        accept_multiple_files=True,
        key=f"files {st.session_state.get(_ROUND, 0)}",
        help="One row for each review, as the review site or survey tool exported it. The files may differ in layout.",
    )


def add_buttons(project: Project | None, drafts: list[Draft]) -> None:
    waiting = sum(isinstance(draft.preview.problem, Question) for draft in drafts)
    refused = sum(draft.preview.problem is not None for draft in drafts) - waiting
    drafts = [draft for draft in drafts if draft.preview.problem is None]
    has_model = bool(project and project.contents().model)
    has_ratings = any(draft.preview.scale for draft in drafts)
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button(
            "Add and rank",
            type="primary",
            icon=":material/leaderboard:",
            disabled=bool(waiting) or not drafts,
            help="Add the reviews, rate them with the saved model and open the rankings."
            if has_model
            else "Add the reviews, learn from any that have stars and open the rankings.",
        ):
            add(drafts, train=has_ratings and not has_model)
            st.switch_page("pages/rankings.py")
        if st.button(
            "Add only",
            disabled=bool(waiting) or not drafts,
            help="Add the reviews and stay on this page, without training.",
        ):
            add(drafts, train=False)
            st.rerun()
        if waiting:
            st.caption(f"{counted(waiting, 'file')} below {'needs' if waiting == 1 else 'need'} your answer first.")
        elif refused:
            st.caption(f"{counted(refused, 'file')} below can't be read, and won't be added.")
        elif project is None:
            st.caption("These go into a new project.")


def add(drafts: list[Draft], train: bool) -> None:
    project = ensure_project()
    files = [jobs.NewFile(draft.name, draft.file.getvalue(), draft.choices) for draft in drafts]
    jobs.start(project, "import", files=files, train=train)
    for draft in drafts:
        if draft.guessed.layout:
            project.remember_choices(draft.guessed.layout.signature, draft.choices)
    st.session_state[_ROUND] = st.session_state.get(_ROUND, 0) + 1


project = open_page("Data", "Add exports as they are. You see how each is read before anything is saved.")
drafts = drafts_for(choose_files(), receiving_project())
if drafts:
    add_buttons(receiving_project(), drafts)
    for draft in sorted(drafts, key=lambda draft: draft.guessed.problem is None):
        draft_card(draft)
if project and (snapshot := project.snapshot()):
    show_holdings(project, snapshot)
elif not drafts and not (project and jobs.active(project)):
    st.info(
        "A file needs only a column of review text. With a few hundred **rated** reviews StarTrack learns to give "
        "stars to the **unrated** ones; both may be in one file. With a product and a date it ranks the products and "
        "follows them over time. No file at hand? Look around with made-up hotel reviews.",
        icon=":material/info:",
    )
    sample_button()
