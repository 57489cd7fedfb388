"""A project's saved models, and taking a model from elsewhere."""

import streamlit as st

from pages.widgets.jobs import job_button
from pages.widgets.text import counted, escape
from startrack_core.learning.methods import METHODS
from startrack_core.projects import jobs, library
from startrack_core.projects.contents import Model
from startrack_core.projects.project import Project


def describe_model(model: Model) -> str:
    """One line of Markdown."""
    source = f"from “{model.origin}”" if model.origin else f"trained {model.trained[:16].replace('T', ' at ')}"
    title = METHODS[model.method].title if model.method in METHODS else model.method
    return escape(f"{title} · learned from {counted(model.reviews, 'review')} · {source}")


def earlier_models(project: Project) -> None:
    contents = project.contents()
    earlier = [model for model in reversed(contents.models) if model.id != contents.model_id]
    if not earlier:
        return
    with st.expander(f"Earlier models ({len(earlier)})", icon=":material/history:"):
        for model in earlier:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(describe_model(model), width="stretch")
                for label, kind in (("Use", "use-model"), ("Delete", "remove-model")):
                    job_button(label, project, kind, {"model": model.id}, key=f"{kind} {model.id}")


def borrow_model(project: Project, expanded: bool) -> None:
    others = {each.id: each.name for each in library.list_projects() if each.trained and each.id != project.id}
    with st.expander("Use a model from elsewhere", expanded=expanded and bool(others), icon=":material/move_down:"):
        st.caption("No ratings are needed. A model does best on reviews like those that it learned from.")
        left, right = st.columns(2)
        with left:
            source = st.selectbox(
                "From another project",
                list(others),
                index=None,
                format_func=others.__getitem__,
                placeholder="Choose a project" if others else "No other project has a model",
            )
            job_button("Use that project's model", project, "use-model", {"source": source}, disabled=source is None)
        with right:
            file = st.file_uploader(
                "From a model file", help="Downloaded from this page, or made by `startrack train`."
            )
            files = [jobs.NewFile(file.name, file.getvalue())] if file else []
            job_button("Use that file", project, "use-model", {"files": files}, disabled=file is None)
