"""Create, open, rename, export, import and delete projects."""

import io

import streamlit as st

from pages.widgets.downloads import download_file
from pages.widgets.errors import refusals_shown
from pages.widgets.projects import close_project, current_project, sample_button, switch_project
from pages.widgets.session import start_page
from pages.widgets.text import counted, escape
from startrack_core.projects import archive, library
from startrack_core.projects.library import Listing
from startrack_core.projects.project import LONGEST_NAME


def show_project(listing: Listing, is_open: bool) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        with st.container(gap=None):
            st.markdown(f"**{escape(listing.name)}**" + (" :blue-badge[Open in this tab]" if is_open else ""))
            model = "trained" if listing.trained else "no model yet"
            facts = f"{counted(listing.reviews, 'review')} · {model} · created {listing.created[:10]}"
            st.caption(escape(listing.problem or facts))
        if not listing.problem:
            if not is_open and st.button("Open", key=f"open {listing.id}", type="primary"):
                switch_project(library.open_project(listing.id))
                st.switch_page("pages/overview.py")
            if st.button("Rename", key=f"rename {listing.id}"):
                rename(listing)
            download_file(
                lambda: exported(listing),
                listing.name + archive.SUFFIX,
                "Export",
                key=f"export {listing.id}",
                help="One file with the reviews, models and corrections: a backup, or a copy for a colleague.",
            )
        if st.button("Delete", key=f"delete {listing.id}", icon=":material/delete:"):
            delete(listing, is_open)


def exported(listing: Listing) -> bytes:
    content = io.BytesIO()
    archive.export_project(library.open_project(listing.id), content)
    return content.getvalue()


@st.dialog("Rename the project")
def rename(listing: Listing) -> None:
    with st.form("rename", border=False), refusals_shown():
        name = st.text_input("New name", listing.name, max_chars=LONGEST_NAME)
        st.caption("Bookmarks carry the project's name, so make them again afterwards.")
        if st.form_submit_button("Save the name", type="primary"):
            library.open_project(listing.id).rename(name)
            st.rerun()


@st.dialog("Delete the project?")
def delete(listing: Listing, is_open: bool) -> None:
    st.markdown(f"**{escape(listing.name)}** goes for good, with its reviews, models and corrections.")
    st.caption("Your original files are not touched. Export the project first if you may want it back.")
    with st.container(horizontal=True), refusals_shown():
        if st.button("Delete for good", type="primary"):
            library.delete_project(listing.id)
            if is_open:
                close_project()
            st.rerun()
        if st.button("Keep it"):
            st.rerun()


def create_form() -> None:
    with st.form("create", border=False), refusals_shown():
        name = st.text_input("Name", placeholder="Cameras, spring survey", max_chars=LONGEST_NAME)
        if st.form_submit_button("Create", type="primary", icon=":material/add:"):
            switch_project(library.create_project(name))
            st.switch_page("pages/data.py")


def import_form() -> None:
    with st.form("import", border=False, clear_on_submit=True), refusals_shown():
        file = st.file_uploader("A file that Export made", type="zip")
        if st.form_submit_button("Import", icon=":material/upload:"):
            if file is None:
                st.warning("Choose an exported project first.")
                return
            with st.spinner("Checking and unpacking the project"):
                switch_project(archive.import_project(file))
            st.rerun()


start_page("Projects", "A project keeps a set of reviews with its models and your corrections. It is saved as you go.")
project, listings = current_project(), library.list_projects()
for listing in listings:
    show_project(listing, is_open=bool(project and project.id == listing.id))
if not listings:
    st.info("There are no projects yet. Create one below, or look around the sample first.", icon=":material/info:")
    sample_button()

left, right = st.columns(2)
with left.card("New project", height="stretch"):
    create_form()
with right.card("Import a project", height="stretch"):
    import_form()
if not st.user.get("is_logged_in"):
    st.caption(f"Projects are kept in {escape(library.projects_folder())}")
