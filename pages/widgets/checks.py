"""The further checks on the Accuracy page. Each runs in the background, and its last result is kept."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from pages.widgets.charts import show
from pages.widgets.downloads import download_table
from pages.widgets.glossary import TERMS
from pages.widgets.jobs import job_button, job_progress
from pages.widgets.measures import confusion_chart, confusion_download, measure_tables, percent_column, show_figures
from pages.widgets.text import escape
from pages.widgets.training import deep_notice, unavailable_methods
from startrack_core.analysis.measures import MEASURES, Measures
from startrack_core.learning.methods import METHODS
from startrack_core.palette import HIGH, MUTED, OTHERS
from startrack_core.projects import jobs
from startrack_core.projects.project import Project
from startrack_core.projects.snapshot import Snapshot
from startrack_core.reviews.formats.opening import SUFFIXES

# Each check's experiment and the question that it answers.
CHECKS = {
    "Compare methods": ("methods", "Which method suits your reviews? Each is tested on the same held-out reviews."),
    "More reviews?": ("learning-curve", "Would more rated reviews help? This trains on ever more of those you have."),
    "Fewer features?": ("reduction", f"How does accuracy depend on the reduction level? {TERMS['reduction level']}"),
    "Unseen products": (
        "unseen-products",
        "Does it work for new products? Each is rated by a model that never saw it.",
    ),
    "Latest period": ("latest-period", "Does it keep up? The newest fifth is rated by a model of the older reviews."),
    "Second file": ("second-file", "How does it do on other rated reviews? The file is not added to the project."),
}
_ERROR_NAME = MEASURES["macro_mae"][0]


def show_checks(project: Project, snapshot: Snapshot) -> None:
    st.header("Further checks", anchor=False)
    st.caption("These leave your model as it is, and use all rated reviews whatever the filters.")
    chosen = st.segmented_control(
        "Check", list(CHECKS), default="Compare methods", required=True, key="check", label_visibility="collapsed"
    )
    name, question = CHECKS[chosen]
    with st.container(border=True):
        st.markdown(question)
        _run_button(project, name, _arguments(name, snapshot))
        if result := project.result(name):
            if result.stale:
                st.warning(escape(result.stale), icon=":material/history:")
            st.markdown(f"**{escape(result.table.attrs['conclusion'])}**")
            files = [f"File: {file}." for file in result.arguments.get("files", [])]
            if notes := [*files, *result.table.attrs["notes"]]:
                st.caption(escape(" ".join(notes)))
            _show_result(name, result.table)


def _arguments(name: str, snapshot: Snapshot) -> dict[str, Any] | None:
    """What the check needs from the analyst; None until they have given it."""
    if name == "methods":
        reasons = unavailable_methods(snapshot)
        offered = [method for method in METHODS if method not in reasons]
        methods = st.pills(
            "Methods",
            offered,
            selection_mode="multi",
            default=[method for method in offered if method != "deep"],
            format_func=lambda method: METHODS[method].title,
            help="\n\n".join(f"**{escape(each.title)}**: {escape(each.good_for)}" for each in METHODS.values()),
        )
        if "deep" in methods:
            deep_notice(snapshot)
        return {"methods": methods} if methods else None
    if name == "second-file":
        file = st.file_uploader("A file of rated reviews", type=list(SUFFIXES))
        return {"files": [jobs.NewFile(file.name, file.getvalue())]} if file else None
    return {}


def _run_button(project: Project, name: str, arguments: dict[str, Any] | None) -> None:
    last = next((job for job in jobs.recent(project) if job.arguments.get("name") == name), None)
    if last and last.running:
        job_progress(project, last.id)
        return
    job_button(
        "Run the check",
        project,
        "experiment",
        {"name": name} | (arguments or {}),
        icon=":material/play_arrow:",
        disabled=arguments is None,
    )
    if last and last.state == "failed":
        st.error(escape(last.error), icon=":material/error:")


def _show_result(name: str, table: pd.DataFrame) -> None:
    if name == "methods":
        table = table.assign(method=table["method"].map(lambda method: METHODS[method].title))
    if name in _CHARTS:
        show(_CHARTS[name](table), table.attrs["conclusion"], height=300)
    columns: dict[str, Any] = {
        key: percent_column(title, meaning)
        if key in ("exact", "within_one", "calibration_error")
        else st.column_config.NumberColumn(title, help=meaning, format="%+.2f" if key == "bias" else "%.3f")
        for key, (title, meaning) in MEASURES.items()
    } | {
        "method": "Method",
        "test": st.column_config.TextColumn("Test", help=f"The usual check: {TERMS['held out']}"),
        "training_reviews": st.column_config.NumberColumn("Learned from", format="localized"),
        "reduction": percent_column("Features kept"),
        "reviews": st.column_config.NumberColumn("Tested on", format="localized"),
        "seconds": st.column_config.NumberColumn("Seconds", format="%.1f", help="How long training took."),
    }
    show_figures(table, columns, "The figures of the check")
    download_table(table, name)
    if "measures" in table.attrs:
        with st.expander("Confusion table and all measures"):
            measures = Measures.from_json(table.attrs["measures"])
            confusion_chart(measures, "check confusion")
            confusion_download(measures, "check")
            measure_tables(measures, "check")


def _method_bars(table: pd.DataFrame) -> go.Figure:
    bars = go.Bar(
        x=table["macro_mae"],
        y=table["method"],
        orientation="h",
        marker_color=[HIGH] + [OTHERS] * (len(table) - 1),
        texttemplate="%{x:.3f}",
        hoverinfo="skip",
    )
    return go.Figure(bars, {"xaxis": {"title": f"{_ERROR_NAME} (lower is better)"}, "yaxis": {"autorange": "reversed"}})


def _curve(table: pd.DataFrame, across: str, title: str, number_format: str) -> go.Figure:
    lines = [
        go.Scatter(x=table[across], y=table[key], name=MEASURES[key][0], line_color=colour, mode="lines+markers")
        for key, colour in (("macro_mae", HIGH), ("mae", MUTED))
    ]
    layout = {
        "xaxis": {"title": title, "type": "log", "tickvals": table[across], "tickformat": number_format},
        "yaxis": {"title": "Stars off (lower is better)", "hoverformat": ".3f", "rangemode": "tozero"},
        "hovermode": "x unified",
    }
    return go.Figure(lines, layout)


_CHARTS: dict[str, Callable[[pd.DataFrame], go.Figure]] = {
    "methods": _method_bars,
    "learning-curve": lambda table: _curve(table, "training_reviews", "Rated reviews learned from", ","),
    "reduction": lambda table: _curve(table, "reduction", "Share of the features kept", ".1~%"),
}
