"""Reviews: search and read them, check the doubtful ones, and give stars of your own."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st
from numpy.typing import NDArray

from pages.widgets.downloads import download_table
from pages.widgets.errors import refusals_shown
from pages.widgets.filters import current_filters, filter_note, remembered
from pages.widgets.review_card import show_reviews, show_typed_review
from pages.widgets.review_html import Review, level_name
from pages.widgets.session import need_reviews, open_page, page_button
from pages.widgets.text import counted, escape
from startrack_core.analysis import review_lists as lists
from startrack_core.analysis.pushes import strongest_pushes
from startrack_core.analysis.search import LONGEST_QUERY, search_places, search_reviews
from startrack_core.projects.project import Project
from startrack_core.projects.snapshot import Snapshot
from startrack_core.reviews.limits import MOST_CHARACTERS

Positions = NDArray[np.intp]

QUEUE_NOTE = "Your stars count in the rankings and the next training, but never in the accuracy figures."


def main(project: Project, snapshot: Snapshot) -> None:
    table, scale, filters = snapshot.table, snapshot.scale, current_filters(snapshot)
    filter_note(snapshot)
    corrections_bar(project, snapshot)
    everything, doubtful, contradicting, typed = st.tabs(
        ["All reviews", "Doubtful predictions", "Text contradicts stars", "Rate any text"],
        key="list",
        bind="query-params",
        on_change="rerun",
    )

    def queue(find: Callable[..., Positions], about: str, nothing: str) -> None:
        rows = remembered(snapshot, (find.__name__, filters), lambda: find(table, scale, filters.mask(table)))
        if not len(rows):
            st.info(nothing, icon=":material/task_alt:")
            return
        st.markdown(f"**{counted(len(rows), 'review')}** {about}")
        st.caption(f"Give a review your own stars, and it leaves the queue. {QUEUE_NOTE}")
        controls = partial(rating_control, project, snapshot, from_queue=True)
        show_reviews(snapshot, rows, key=f"{find.__name__} {filters}", controls=controls)
        download_table(lambda: lists.for_export(table, rows), find.__name__.replace("_", "-"))

    if everything.open:
        with everything:
            browse(project, snapshot)
    elif doubtful.open:
        with doubtful:
            if has_model(snapshot, "This queue lists the predictions that the model is least sure of."):
                queue(
                    lists.doubtful_predictions,
                    "without stars on which the model expects to be furthest off, the most doubtful first.",
                    "Nothing to check: no review here lacks stars and leaves the model in doubt.",
                )
    elif contradicting.open:
        with contradicting:
            judge = "the model" if snapshot.model else "the tone of the wording"
            queue(
                lists.contradicting_reviews,
                f"whose text, going by {judge}, is far from the customer's stars. Either of the two may be wrong.",
                "Nothing to check: no rated review here reads very differently from its stars.",
            )
    else:
        with typed:
            if has_model(snapshot, "This box rates any text that you type."):
                rate_typed(snapshot)


def has_model(snapshot: Snapshot, purpose: str) -> bool:
    if snapshot.model is None:
        st.info(f"{purpose} There is no model in this project yet.", icon=":material/info:")
        page_button("Go to Train", "train")
    return snapshot.model is not None


def browse(project: Project, snapshot: Snapshot) -> None:
    table, scale, filters = snapshot.table, snapshot.scale, current_filters(snapshot)
    with st.container(horizontal=True):
        query = st.text_input(
            "Search",
            key="search",
            bind="query-params",
            max_chars=LONGEST_QUERY,
            icon=":material/search:",
            placeholder='noisy "front desk"',
            help="Finds the reviews with all your words, in the text or the product's name. “nois” finds “noisy” and "
            "“noise”. Put an exact word or phrase in double quotes.",
        )
        stars = st.multiselect(
            "Stars",
            scale.names,
            key="stars",
            bind="query-params",
            placeholder="Any",
            select_all=False,
            help="The stars that a person gave or, where there are none, the predicted ones.",
            width=170,
        )
        source = st.selectbox("Show", lists.SOURCES, key="show", bind="query-params", width=215)
        orders = remembered(snapshot, "review orders", lambda: lists.orders_for(table))
        order = st.selectbox("Order", orders, key="order", bind="query-params", width=140)

    def find() -> Positions:
        levels = [scale.names.index(name) for name in stars]
        rows = lists.narrow_reviews(table, scale, filters.mask(table), levels=levels, source=source)
        return lists.sort_reviews(table, search_reviews(table, query, rows), order)

    question = ("reviews", filters, query, stars, source, order)
    rows = remembered(snapshot, question, find)
    if not len(rows):
        st.info("No review matches. Try fewer words, or widen the choices here and in the sidebar.")
        return
    st.markdown(f"**{counted(len(rows), 'review')}**")
    show_reviews(
        snapshot,
        rows,
        key=repr(question),
        places=partial(search_places, table, query),
        controls=partial(rating_control, project, snapshot, from_queue=False),
    )
    download_table(lambda: lists.for_export(table, rows), "reviews")


def rating_control(project: Project, snapshot: Snapshot, review: Review, *, from_queue: bool) -> None:
    scale, review_id, mine = snapshot.scale, review["review_id"], review["correction"]
    key = f"your stars {review_id}"

    def save() -> None:
        with refusals_shown():
            project.correct(review_id, st.session_state[key], from_queue=from_queue)
            st.toast(f"Saved: {escape(level_name(scale, st.session_state[key]))}", icon=":material/check:")

    st.session_state[key] = None if pd.isna(mine) else scale.levels[int(scale.nearest(mine))]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Your stars", width="content")
        st.segmented_control(
            "Your stars",
            scale.levels,
            format_func=lambda level: escape(scale.names[scale.levels.index(level)]),
            key=key,
            required=True,
            label_visibility="collapsed",
            size="small",
            on_change=save,
        )
        if pd.notna(mine):
            st.button("Undo", key=f"undo {review_id}", type="tertiary", on_click=undo, args=(project, review_id))
            if mine != review["known_stars"]:
                st.caption("Saved, but the customer's stars count until you switch on the override above.")


def corrections_bar(project: Project, snapshot: Snapshot) -> None:
    """What the analyst's own stars come to, and the switch that lets them override a customer's."""
    given, against = remembered(snapshot, "corrections", lambda: lists.count_corrections(snapshot.table))
    st.session_state["override"] = project.overrides_customers
    with st.container(horizontal=True, vertical_alignment="center"):
        st.toggle(
            "My stars override customers' stars",
            key="override",
            help="Your stars always count where the customer gave none. Switch this on to make them count everywhere, "
            "in the rankings and in training. The customers' own stars are kept either way.",
            on_change=lambda: project.set_override(st.session_state["override"]),
        )
        if given:
            differing = f", {against:,} differently from the customer" if against else ""
            st.caption(f"You have rated {counted(given, 'review')}{differing}.", width="content")
            st.button("Undo the last", icon=":material/undo:", type="tertiary", on_click=undo, args=(project, None))


def undo(project: Project, review_id: str | None) -> None:
    with refusals_shown():
        project.undo_correction(review_id)


def rate_typed(snapshot: Snapshot) -> None:
    rater = snapshot.rater
    assert rater is not None
    with st.form("typed review", border=False):
        typed = {"text": st.text_area("Review", placeholder="Type or paste a review.", max_chars=MOST_CHARACTERS)}
        if others := [field for field in rater.fields_ if field != "text"]:
            for place, field in zip(st.columns(len(others)), others, strict=True):
                typed[field] = place.text_input(f"{field.capitalize()} (optional)", max_chars=MOST_CHARACTERS)
        st.form_submit_button("Rate it", type="primary")
    if any(text.strip() for text in typed.values()):
        texts = pd.DataFrame([typed])
        review = typed | rater.rate(texts, scale=snapshot.scale).iloc[0].to_dict()
        show_typed_review(snapshot, review, strongest_pushes(review, rater.explain(texts).contributions, most=6))


opened = open_page("Reviews")
reviews = need_reviews("This page lets you search and read reviews.")
if opened:
    main(opened, reviews)
