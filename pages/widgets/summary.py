"""The Overview of a project that has reviews: each part is a short answer, linked to its page."""

import plotly.graph_objects as go
import streamlit as st

from pages.widgets.aspects import project_aspects
from pages.widgets.charts import show
from pages.widgets.downloads import download_file
from pages.widgets.filters import current_filters, filter_note, remembered
from pages.widgets.groups import own_brand_button
from pages.widgets.ranking_charts import change_chart, ranking_chart
from pages.widgets.text import escape, plotly_text
from pages.widgets.training_prompt import training_prompt
from startrack_core import palette
from startrack_core.analysis.names import short_list
from startrack_core.analysis.overview import Overview, summarise
from startrack_core.analysis.verdicts import basis_note, lead_verdict, leaders_and_own
from startrack_core.projects.project import Project
from startrack_core.projects.snapshot import Snapshot

_LISTED = 5
_LONGEST_NAME = 28


def draw_summary(project: Project, snapshot: Snapshot) -> None:
    filters = current_filters(snapshot)
    filter_note(snapshot)
    training_prompt(project, snapshot)

    def work_out() -> Overview:
        return summarise(
            snapshot.table,
            snapshot.scale,
            filters,
            index=snapshot.index,
            aspects=project_aspects(project, snapshot),
            rater=snapshot.rater,
            held_out=snapshot.held_out,
            own=project.setting("own"),
        )

    overview = remembered(snapshot, ("overview", filters), work_out)
    if overview.ranking.empty:
        st.info("The filters hide every review. Widen or clear them in the sidebar.", icon=":material/filter_alt_off:")
        return
    name = project.name
    for place, (label, figure) in zip(st.columns(4), overview.headline.items(), strict=True):
        place.metric(label, figure)

    def report() -> bytes:
        from startrack_core.projects.report import report_html

        return report_html(overview, name, snapshot.stale).encode()

    with st.container(horizontal=True):
        tooltip = "This page as one HTML file with its charts, to print or send. It needs no network."
        download_file(report, f"{name}.html", "Printable report", help=tooltip)
        own_brand_button(project, snapshot)
    if overview.standing:
        st.markdown(f"◆ {escape(' '.join(overview.standing))}")
    leaders, movers = st.columns(2, border=True)
    complaints, trust = st.columns(2, border=True)
    with leaders:
        _leaders(overview)
    with movers:
        _movers(overview)
    with complaints:
        _complaints(overview)
    with trust:
        _trust(overview)


def _link(page: str, label: str, **query: str) -> None:
    st.page_link(f"pages/{page}.py", label=label, icon=":material/arrow_forward:", query_params=query)


def _leaders(overview: Overview) -> None:
    st.subheader("Leaders", anchor=False)
    st.markdown(escape(lead_verdict(overview.ranking)))
    if len(charted := leaders_and_own(overview.ranking, overview.own, _LISTED, most_own=1)):
        show(
            ranking_chart(charted, overview.own, longest=_LONGEST_NAME),
            "The leaders' scores, each with its 95% interval",
        )
    _link("rankings", "The whole ranking")


def _movers(overview: Overview) -> None:
    st.subheader("Movers", anchor=False)
    changes = overview.changes
    if changes is None:
        st.markdown("These reviews have no dates to compare.")
        _link("data", "Check the date column")
        return
    st.markdown(escape(changes.describe()))
    st.caption(changes.periods.describe())
    charted = changes.movers if len(changes.movers) else changes.groups
    if len(charted):
        chart = change_chart(charted.head(_LISTED), overview.own, changes.tone, _LONGEST_NAME)
        show(chart, "The clearest changes, each with its 95% interval")
    for note in changes.notes:
        st.caption(note)
    _link("changes", "All that changed")


def _complaints(overview: Overview) -> None:
    st.subheader("Commonest complaints", anchor=False)
    complaints = overview.complaints
    if complaints.empty:
        st.markdown("No complaint recurs in these reviews.")
        _link("reviews", "Read the reviews")
        return
    labels = [
        f"<b>{plotly_text(aspect, 20)}</b><br>{plotly_text(short_list(words, 30), 30)}"
        for aspect, words in zip(complaints["aspect"], complaints["wordings"], strict=True)
    ]
    places = list(range(len(labels)))
    bars = go.Bar(
        x=complaints["share"],
        y=places,
        orientation="h",
        marker_color=palette.LOW,
        customdata=complaints["complaints"],
        hovertemplate="%{customdata:,} reviews (%{x:.1%})<extra></extra>",
    )
    layout = {
        "xaxis": {"title": "Share of reviews", "tickformat": ".1~%", "showgrid": True},
        "yaxis": {"tickvals": places, "ticktext": labels, "autorange": "reversed"},
        "bargap": 0.45,
    }
    show(go.Figure(bars, layout), "What most reviews complain of", height=38 * len(labels) + 90)
    _link("products", "Complaints by product, with quotes", aspect=complaints["aspect"].iloc[0])


def _trust(overview: Overview) -> None:
    st.subheader("How far to trust it", anchor=False)
    if accuracy := overview.accuracy:
        exact, near = st.columns(2)
        exact.metric("Exactly right", f"{accuracy.exact:.0%}")
        near.metric("Within one star", f"{accuracy.within_one:.0%}")
    st.markdown(escape(overview.trust))
    st.caption(basis_note(overview.ranking))
    if overview.warning:
        st.warning(overview.warning, icon=":material/warning:")
    _link(*(("accuracy", "Accuracy in full") if accuracy else ("train", "Train a model")))
