"""StarTrack's dashboard: the navigation and the sidebar that all pages share."""

from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from pages.widgets.errors import refusals_shown, show_error
from serving.guard import Guard
from serving.preload import first_page_drawn, load_engine, load_frame
from serving.startup import lifespan
from serving.team import configured_team

WIDGETS = Path(__file__).parent / "pages" / "widgets"
# Each page's file, title, icon and tooltip.
MENU = [
    ("overview", "Overview", "dashboard", "The leaders, the movers and the commonest complaints."),
    ("data", "Data", "upload_file", "Add review files, and see how each row was read."),
    ("train", "Train", "model_training", "Learn from the rated reviews, to rate the rest."),
    ("rankings", "Rankings", "leaderboard", "Who is ahead, and whether the lead is real."),
    ("products", "Products", "compare_arrows", "Strengths and weaknesses, side by side."),
    ("changes", "What changed", "trending_up", "Which products and phrases really moved."),
    ("drivers", "Star drivers", "star", "The phrases behind each star level."),
    ("reviews", "Reviews", "rate_review", "Search, read and correct single reviews."),
    ("accuracy", "Accuracy", "target", "How far to trust the predicted stars."),
    ("lexicons", "Lexicons", "dictionary", "What each word list adds to the model."),
    ("projects", "Projects", "folder_open", "Create, rename, export, import and delete projects."),
]


def main() -> None:
    st.set_page_config(page_icon=WIDGETS / "icon.svg", layout="wide")
    st.logo(WIDGETS / "logo.svg", icon_image=WIDGETS / "icon.svg", size="large")
    st.html(WIDGETS / "style.css")
    pages = [
        st.Page(f"pages/{name}.py", title=title, icon=f":material/{icon}:", help=tooltip, default=name == "overview")
        for name, title, icon, tooltip in MENU
    ]
    page = st.navigation(pages, expanded=True)

    # Imported here, so that the server answers and the menu shows before pandas has loaded.
    load_frame()
    from pages.widgets.filters import filter_sidebar
    from pages.widgets.projects import project_picker, workbook_button
    from pages.widgets.session import mending, readable_snapshot

    project = snapshot = None
    with st.sidebar, refusals_shown():
        project = project_picker()
        if project and (snapshot := readable_snapshot(project)):
            with st.container():
                workbook_button(project, snapshot)
            filter_sidebar(snapshot)
    if st.user.get("is_logged_in"):
        st.sidebar.button("Sign out", icon=":material/logout:", type="tertiary", on_click=st.logout)
    if project or page is not pages[0]:
        load_engine()
    try:
        with refusals_shown(), mending(project):
            page.run()
    finally:
        first_page_drawn.set()
        if snapshot:
            snapshot.load_ahead()


# Given a function, Streamlit never runs a file in `pages/` on its own, as it would for a bookmark after a restart.
app = st.App(main, middleware=[Middleware(Guard)], lifespan=lifespan, on_script_error=show_error)
configured_team()  # refuses to go on, and so to listen, beyond this computer without sign-in

if __name__ == "__main__":  # Streamlit's AppTest runs this file as a script
    main()
