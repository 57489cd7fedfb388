"""The headline figures, the confusion table and the tables of measures for one set of predictions."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from pages.widgets.charts import show
from pages.widgets.downloads import download_table
from pages.widgets.glossary import TERMS
from pages.widgets.text import escape, plotly_text
from startrack_core.analysis.measures import MEASURES, Measures
from startrack_core.palette import HIGH, LOW, translucent

HEADLINE = ("exact", "within_one", "mae", "macro_mae")
_SHADES = [
    (0, translucent(LOW, 0.6)),
    (0.5, translucent(LOW, 0)),
    (0.5, translucent(HIGH, 0)),
    (1, translucent(HIGH, 0.6)),
]
_FORMATS = {"exact": ".1%", "within_one": ".1%", "bias": "+.2f", "calibration_error": ".1%"}


def figure_text(key: str, value: float) -> str:
    return "–" if np.isnan(value) else format(value, _FORMATS.get(key, ".3f"))


def percent_column(title: str, tooltip: str | None = None) -> Any:
    return st.column_config.NumberColumn(title, help=tooltip, format="percent", step=0.001)


def show_figures(table: pd.DataFrame, columns: dict[str, Any], alt: str) -> None:
    """A table with percentages. Streamlit cuts them off at their step, so they are rounded first."""
    st.dataframe(table.round(3), hide_index=True, column_config=columns, placeholder="–", alt=alt)


def headline(measures: Measures) -> None:
    for place, key in zip(st.columns(len(HEADLINE)), HEADLINE, strict=True):
        name, meaning = MEASURES[key]
        level, guessing = measures.guessing(key)
        with place.container(border=True, gap=None, height="stretch"):
            st.metric(name, figure_text(key, getattr(measures, key)), help=meaning)
            st.caption(f"Always guessing {escape(level)}: {figure_text(key, guessing)}")


def confusion_chart(measures: Measures, key: str, on_click: Callable[[tuple[int, int]], None] | None = None) -> None:
    """Draw counts, shares and totals. `on_click` gets a cell's true and predicted level, as positions."""
    counts, shares = measures.confusion(), measures.confusion(shares=True)
    size, names = len(counts), [plotly_text(name, 18) for name in counts.index]
    true, predicted = np.indices(counts.shape).reshape(2, -1)
    of_row = measures.counts / np.maximum(measures.counts.sum(axis=1, keepdims=True), 1)
    shading = go.Heatmap(
        z=np.where(np.eye(size - 1), 1, -1) * np.sqrt(of_row),
        colorscale=_SHADES,
        zmin=-1,
        zmax=1,
        xgap=3,
        ygap=3,
        showscale=False,
        hoverinfo="skip",
    )
    # A heat map can't be clicked, so invisible markers lie over it and carry the figures.
    cells = go.Scatter(
        x=predicted.tolist(),
        y=true.tolist(),
        mode="markers+text",
        marker={"symbol": "square", "size": 48, "color": "rgba(0,0,0,0)"},
        customdata=[
            (f"{counts.iat[row, column]:,}", f"{shares.iat[row, column]:.1%}", names[row], names[column])
            for row, column in zip(true, predicted, strict=True)
        ],
        texttemplate="<b>%{customdata[0]}</b><br>%{customdata[1]}",
        hovertemplate="Truly %{customdata[2]}, predicted %{customdata[3]}: %{customdata[0]}<extra></extra>",
    )
    axis = {"tickvals": list(range(size)), "ticktext": names, "showgrid": False, "zeroline": False, "fixedrange": True}
    layout = {
        "xaxis": axis | {"title": "Predicted stars", "side": "top", "range": [-0.5, size - 0.5]},
        "yaxis": axis | {"title": "True stars", "range": [size - 0.5, -0.5]},
        "showlegend": False,
        "hoverdistance": 60,
    }

    def clicked() -> None:
        for point in st.session_state[key].selection.points:
            if on_click and max(cell := (point["y"], point["x"])) < size - 1 and measures.counts[cell]:
                on_click(cell)

    show(
        go.Figure([shading, cells], layout),
        "Reviews by true and predicted stars",
        height=80 + 54 * size,
        key=key,
        on_select=clicked if on_click else "ignore",
        selection_mode="points",
    )


def confusion_download(measures: Measures, key: str) -> None:
    parts = [measures.confusion().add_prefix("predicted "), measures.confusion(True).add_prefix("share predicted ")]
    download_table(pd.concat(parts, axis=1).reset_index(), "confusion-table", key=f"{key} download")


def measure_tables(measures: Measures, key: str) -> None:
    overall, by_level, ranking = st.tabs(["All reviews", "Each star level", "Ranking products"], key=f"{key} tabs")
    with overall:
        _overall(measures, key)
    with by_level:
        _by_level(measures, key)
    with ranking:
        _ranking(measures, key)


def _overall(measures: Measures, key: str) -> None:
    summary = measures.summary()
    rows = [
        {
            "Measure": row.measure,
            "Model": figure_text(name, row.model),
            "Always guessing one level": escape(
                figure_text(name, row.guessing) + (f" (always {row.guessed_level})" if row.guessed_level else "")
            ),
            "Meaning": escape(row.meaning),
        }
        for name, row in summary.iterrows()
    ]
    st.table(pd.DataFrame(rows), border="horizontal", hide_index=True)
    download_table(summary, "measures", key=f"{key} measures")


def _by_level(measures: Measures, key: str) -> None:
    table = measures.by_level()
    shares = {
        column: st.column_config.ProgressColumn(
            term.capitalize(), help=TERMS[term], format="percent", step=0.001, color=HIGH
        )
        for column in ("precision", "recall", "relaxed_precision")
        for term in [column.replace("_", " ")]
    }
    others: dict[str, Any] = {
        "level": "Stars",
        "reviews": st.column_config.NumberColumn("Reviews", format="localized"),
        "mae": st.column_config.NumberColumn("Average error", format="%.2f", help=MEASURES["mae"][1]),
    }
    show_figures(table, shares | others, "Accuracy of each level")
    download_table(table, "accuracy-by-level", key=f"{key} levels")


def _ranking(measures: Measures, key: str) -> None:
    if measures.ranking is None or measures.ranking["kendall_distance"].isna().all():
        st.info("Checking a ranking takes at least two products with different average stars.")
        return
    st.caption(f"If every star were hidden, how well would products be ranked? {escape(TERMS['ranking error'])}")
    columns = {
        "least_reviews": st.column_config.NumberColumn("Products with at least", format="%d review(s)"),
        "products": st.column_config.NumberColumn("Products", format="localized"),
        "kendall_distance": percent_column("Pairs in the wrong order", TERMS["ranking error"]),
    }
    show_figures(measures.ranking, columns, "Ranking errors")
    st.caption("Always guessing one level ties every pair, which scores 50%.")
    download_table(measures.ranking, "ranking-errors", key=f"{key} ranking")
