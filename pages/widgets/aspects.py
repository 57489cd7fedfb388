"""A project's aspects, and the control that merges, renames and ignores them."""

from collections.abc import Callable, Hashable

import streamlit as st

from pages.widgets.errors import refusals_shown
from pages.widgets.text import escape
from startrack_core.analysis.aspect_edits import LONGEST_NAME, AspectEdits
from startrack_core.analysis.aspects import Aspects, find_aspects
from startrack_core.projects.loading import PROJECTS_IN_MEMORY
from startrack_core.projects.project import Project
from startrack_core.projects.snapshot import Snapshot

_PICKED, _NAME, _RESTORED = "aspects to edit", "aspect name", "nouns to restore"


def project_aspects(project: Project, snapshot: Snapshot) -> Aspects:
    """The aspects with the analyst's edits. Corrections and filters don't change them, so they are found once."""
    edits = project.aspect_edits()
    basis = (snapshot.reviews_version, snapshot.model and snapshot.model.predictions_file, edits.names, edits.shown)
    return _found(basis, snapshot, edits)


@st.cache_resource(max_entries=PROJECTS_IN_MEMORY, show_spinner="Finding the aspects…")
def _found(basis: Hashable, _snapshot: Snapshot, _edits: AspectEdits) -> Aspects:
    return find_aspects(_snapshot.table, _snapshot.index, _edits)


def edit_aspects_button(project: Project, aspects: Aspects) -> None:
    tooltip = "Merge, rename or ignore aspects. The project keeps your edits, for every page and export."
    popover = st.popover("Edit aspects", icon=":material/edit:", help=tooltip, key="edit aspects", on_change="rerun")
    if not popover.open:
        return

    def save(edit: Callable[[AspectEdits], AspectEdits]) -> None:
        with refusals_shown():
            project.edit_aspects(edit)
            st.session_state.update({_PICKED: [], _NAME: "", _RESTORED: []})

    with popover, st.container(width=440):
        picked = st.multiselect(
            "Aspects", aspects.names, key=_PICKED, select_all=False, placeholder="One to rename, several to merge"
        )
        nouns = aspects.nouns_of(picked)
        if picked:
            st.caption(f"Written as: {escape(aspects.forms_of(picked))}")
        st.text_input("New name", key=_NAME, max_chars=LONGEST_NAME, placeholder=picked[0] if picked else None)
        with st.container(horizontal=True):
            st.button(
                "Merge" if len(picked) > 1 else "Rename",
                type="primary",
                disabled=not picked,
                on_click=save,
                args=(lambda edits: edits.naming(nouns, st.session_state[_NAME].strip() or picked[0]),),
            )
            st.button("Ignore", disabled=not picked, on_click=save, args=(lambda edits: edits.showing(nouns, False),))
            st.button(
                "Undo my edits",
                disabled=not project.aspect_edits().touches(nouns),
                help="Split a merged aspect again, and give it its own name back.",
                on_click=save,
                args=(lambda edits: edits.without(nouns),),
            )
        st.multiselect(
            "Bring back",
            aspects.ignored(),
            key=_RESTORED,
            select_all=False,
            placeholder="Choose among the ignored nouns",
            help="Those that you ignored, and those left out as too general, such as “thing” or the product itself.",
            on_change=save,
            args=(lambda edits: edits.showing(st.session_state[_RESTORED], True),),
        )
