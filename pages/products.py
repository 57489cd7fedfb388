"""Products: one or several side by side, over time and aspect by aspect."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.widgets.aspects import edit_aspects_button, project_aspects
from pages.widgets.charts import show
from pages.widgets.downloads import download_table
from pages.widgets.filters import current_filters, filter_note, remembered
from pages.widgets.groups import TREND, choose_grouping, own_brand_button, own_names
from pages.widgets.product_charts import THIN_POINT, aspect_heat_map, trend_chart
from pages.widgets.ranking_charts import ranking_chart
from pages.widgets.review_card import show_quotes
from pages.widgets.review_html import COMPLAINT, PRAISE
from pages.widgets.session import need_reviews, open_page
from pages.widgets.text import counted, escape
from pages.widgets.training_prompt import training_prompt
from startrack_core.analysis.aspect_tables import aspect_profile, aspect_quotes, aspect_table, profile_verdict
from startrack_core.analysis.aspects import Aspects
from startrack_core.analysis.comparison import (
    MOST_COMPARED,
    PERIODS,
    default_groups,
    group_rows,
    groups_by_size,
    steady_period,
)
from startrack_core.analysis.filters import MOST_OPTIONS
from startrack_core.analysis.rankings import rank_products
from startrack_core.analysis.stars import TONE_SCALE
from startrack_core.analysis.trends import stars_over_time
from startrack_core.analysis.verdicts import basis_note
from startrack_core.projects.project import Project
from startrack_core.projects.snapshot import Snapshot

VIEWS = ["Strengths and weaknesses", TREND]
MAPPED_ASPECTS = 12
MEASURES = {"Stars gained": "stars_gained", "Tone": "tone"}
BAND = (
    "The band very likely (95%) holds the true mean of each period. "
    f"A hollow mark rests on fewer than {THIN_POINT} reviews."
)
ASPECT = "A side of the product that reviews praise or complain of, such as the room or the battery."
TONE = "From -1 (every opinion is a complaint) to +1 (every opinion is praise)."
GAINED = (
    "How far this aspect puts the mean stars above or below the others': how much more often it is praised or "
    "faulted here, times what that is worth in stars. With few reviews it is pulled towards 0."
)


def main(project: Project, snapshot: Snapshot) -> None:
    filters = current_filters(snapshot)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        by = choose_grouping(snapshot, "Compare by", "group")
        sizes = remembered(
            snapshot, ("sizes", filters, by), lambda: groups_by_size(snapshot.table, by, filters.mask(snapshot.table))
        )
        chosen = choose_groups(sizes, by)
        own_brand_button(project, snapshot)
    own = own_names(project, snapshot, by)
    names = [name for name in chosen if sizes.get(name, 0)] if chosen else default_groups(sizes, own)
    with st.container():
        filter_note(snapshot)
        training_prompt(project, snapshot)
        if hidden := [name for name in chosen if name not in names]:
            st.warning(f"No reviews are left for: {escape(', '.join(hidden))}.", icon=":material/filter_alt_off:")
        if not names:
            st.info("There is nothing to show. Widen or clear the filters in the sidebar.")
            return
        if not chosen and np.count_nonzero(sizes) > len(names):
            first = "Yours and the" if own & set(names) else "The"
            st.caption(f"{first} most reviewed are shown. Choose any others above.")

    strengths, standing = st.tabs(VIEWS, key="view", bind="query-params", on_change="rerun")
    if standing.open:
        with standing:
            draw_trend(snapshot, by, draw_standing(snapshot, by, names, own), own)
        return
    aspects = project_aspects(project, snapshot)
    with strengths:
        with st.container():
            top = st.container(horizontal=True, vertical_alignment="bottom", horizontal_alignment="distribute")
            if len(names) > 1:
                draw_heat_map(snapshot, aspects, by, names, own, top)
            with top:
                edit_aspects_button(project, aspects)
        subjects: list[str | None] = [*names, None] if chosen else [None, *names]
        draw_profile(snapshot, aspects, by, subjects if np.count_nonzero(sizes) > 1 else [names[0]])


def choose_groups(sizes: pd.Series, by: str) -> list[str]:
    if len(sizes) == 1:
        return []
    too_many = len(sizes) > MOST_OPTIONS
    return st.multiselect(
        "Products" if by == "product" else escape(by[:1].upper() + by[1:]),
        sizes.index[:MOST_OPTIONS].tolist(),
        key="products",
        bind="query-params",
        max_selections=MOST_COMPARED,
        select_all=False,
        accept_new_options=too_many,
        placeholder="Choose one, or several to compare",
        help="The most reviewed come first." + " Type in full any that is not listed." * too_many,
    )


def draw_standing(snapshot: Snapshot, by: str, names: list[str], own: set[str]) -> list[str]:
    """Returns the names in the order of the ranking."""
    table, filters = snapshot.table, current_filters(snapshot)
    ranking = remembered(
        snapshot,
        ("standing", filters, by),
        lambda: rank_products(
            table, snapshot.rater, scale=snapshot.scale, by=by, rows=filters.mask(table), period=None
        ),
    )
    if len(shown := ranking[ranking.iloc[:, 1].isin(names) & ranking["score"].notna()]):
        st.header(f"Place among {len(ranking):,}" if len(ranking) > 1 else "Score", anchor=False)
        chart = ranking_chart(shown, own, snapshot.scale)
        if len(shown) == 1:  # alone, its interval would fill the axis
            scale = TONE_SCALE if "mean_tone" in ranking else snapshot.scale
            chart.update_layout(xaxis_range=[scale.low, scale.high])
            st.caption(basis_note(shown))
        show(chart, "Each one's score, with its 95% interval")
    return list(dict.fromkeys([*shown.iloc[:, 1], *names]))


def draw_trend(snapshot: Snapshot, by: str, names: list[str], own: set[str]) -> None:
    table, filters = snapshot.table, current_filters(snapshot)

    def trend_by(period: str | None) -> pd.DataFrame:
        find = partial(stars_over_time, table, snapshot.scale, rater=snapshot.rater, by=by, groups=names, period=period)
        return remembered(snapshot, ("trend", filters, by, names, period), lambda: find(rows=filters.mask(table)))

    trend = trend_by(None)
    if trend["period"].nunique() < 2:
        st.caption(
            "There is no chart over time: these reviews have " + ("too few dates." if len(trend) else "no dates.")
        )
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.header("Over time", anchor=False, help=BAND)
        steady = steady_period(trend)
        period = st.segmented_control(
            "Each point is a",
            PERIODS,
            default=steady,
            required=True,
            key=f"points {steady}",
            label_visibility="collapsed",
        )
    if period != trend.attrs["period"]:
        trend = trend_by(period)
    show(trend_chart(trend, names, own), "The mean of each period, with its 95% band")
    download_table(trend, "over-time")


def draw_heat_map(
    snapshot: Snapshot, aspects: Aspects, by: str, names: list[str], own: set[str], controls: DeltaGenerator
) -> None:
    table, filters = snapshot.table, current_filters(snapshot)
    found = remembered(
        snapshot,
        ("aspects", filters, by, names),
        lambda: aspect_table(aspects, table, filters.mask(table), by=by, groups=names, top=MAPPED_ASPECTS),
    )
    if found.empty:
        return
    measure = "Tone"
    if found["stars_gained"].notna().any():
        tooltip = f"**Stars gained.** {GAINED}\n\n**Tone.** {TONE}"
        measure = controls.segmented_control(
            "Colour by", list(MEASURES), default="Stars gained", required=True, key="colour", help=tooltip
        )
    show(aspect_heat_map(found, MEASURES[measure], own), f"{measure} of each, by aspect", key="aspect-map")
    with st.container(horizontal=True, vertical_alignment="center"):
        download_table(found, "aspects-compared")
        st.caption("Blue is a strength and orange a weakness. A blank cell has no mention.")


def draw_profile(snapshot: Snapshot, aspects: Aspects, by: str, subjects: list[str | None]) -> None:
    """One of the `subjects` in detail, with quotes. None stands for all reviews."""
    table, filters = snapshot.table, current_filters(snapshot)
    subject, place = subjects[0], st.container()
    if len(subjects) > 1:
        position = place.selectbox(
            "In detail",
            range(len(subjects)),
            format_func=lambda position: subjects[position] or "All reviews together",
            key=f"detail {subjects}",
            width=520,
        )
        subject = subjects[position]
    rows = filters.mask(table)
    members = group_rows(table, by, subject, rows)
    question = (filters, by, subject)
    profile = remembered(snapshot, ("profile", question), lambda: aspect_profile(aspects, members, rows))
    if profile.empty:
        st.info("These reviews hold no opinion on any aspect. Choose more reviews, or bring back ignored aspects.")
        return
    st.markdown(escape(profile_verdict(profile)))
    draw_table(profile, key=f"profile {snapshot.version} {filters} {subject}")
    with st.container(horizontal=True, vertical_alignment="center"):
        download_table(profile, "aspects")
        st.caption("Click a row to read its quotes.")

    listed = profile["aspect"].tolist()
    aspect = st.selectbox(
        "Quotes about",
        list(dict.fromkeys([*listed, *aspects.names])),
        key="aspect",
        bind="query-params",
        width=260,
    )
    sides = ((1, "Praise", PRAISE), (-1, "Complaints", COMPLAINT))
    for place, (sign, label, colour) in zip(st.columns(2, gap="medium"), sides, strict=True):
        find = partial(aspect_quotes, aspects, aspect, members, sign)
        quotes = remembered(snapshot, ("quotes", question, aspect, sign), find)
        with place:
            st.markdown(f"**{label}** in {counted(len(quotes), 'review')}")
            show_quotes(
                snapshot,
                quotes,
                colour,
                key=f"quotes {filters} {subject} {aspect} {sign}",
                with_product=by != "product" or subject is None,
            )


def draw_table(profile: pd.DataFrame, key: str) -> None:
    def quote_clicked() -> None:
        for row, _ in st.session_state[key]["selection"]["cells"]:
            st.session_state["aspect"] = profile["aspect"].iloc[row]

    def number(label: str, tooltip: str, width: int, form: str = "localized") -> Any:
        return st.column_config.NumberColumn(label, help=tooltip, format=form, width=width)

    columns = {
        "aspect": st.column_config.TextColumn("Aspect", help=ASPECT, width=100, pinned=True),
        "mentions": number("Mentions", "Reviews that describe it, with or without a verdict.", 72),
        "praise": number("Praise", "Reviews that praise it.", 56),
        "complaints": number("Complaints", "Reviews that complain of it.", 84),
        "tone": number("Tone", TONE, 52, "%+.2f"),
        "others_tone": number("Others", "The tone of all the others' reviews under these filters.", 58, "%+.2f"),
        "stars_gained": number("Stars gained", GAINED, 90, "%+.3f"),
        "faulted_as": st.column_config.TextColumn("Faulted as", width=190),
        "praised_as": st.column_config.TextColumn("Praised as", width=190),
    }
    st.dataframe(
        profile[list(columns)].dropna(axis=1, how="all"),
        column_config=columns,
        hide_index=True,
        placeholder="",
        key=key,
        on_select=quote_clicked,
        selection_mode="single-cell",
        alt="Praise and complaints by aspect",
    )


opened = open_page("Products")
reviews = need_reviews("Comparing products needs reviews.")
if opened:
    main(opened, reviews)
