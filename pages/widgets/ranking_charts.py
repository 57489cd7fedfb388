"""Charts of scores and of changes: a dot for each product, with its interval through it."""

import pandas as pd
import plotly.graph_objects as go

from pages.widgets.text import plotly_text
from startrack_core import palette
from startrack_core.analysis.names import short_name
from startrack_core.reviews.scale import Scale

_ROW_HEIGHT = 26


def ranking_chart(shown: pd.DataFrame, own: set[str], scale: Scale | None = None, longest: int = 46) -> go.Figure:
    """Rows of a ranking. Given the `scale`, each one's star distribution is drawn beside it."""
    names = shown.iloc[:, 1].tolist()
    tone = "mean_tone" in shown
    details = [
        f"Score {row.score:.2f} ({row.low:.2f} to {row.high:.2f})<br>{row.reviews:,} reviews, {row.rated:,} with stars"
        for row in shown.itertuples()
    ]
    colours = [palette.OWN_BRAND if name in own else palette.OTHERS for name in names]
    labels = [f"{rank}. {_label(name, longest)}" for rank, name in zip(shown["rank"], names, strict=True)]
    figure = _dots(shown, "score", names, labels, details, colours, own)
    figure.update_layout(xaxis_title=f"{'Tone score' if tone else 'Score'} and 95% interval")
    if scale and not tone:
        star_colours = palette.star_colours(len(scale.levels))
        for position, (level, colour) in enumerate(zip(scale.names, star_colours, strict=True), start=1):
            figure.add_bar(
                x=shown[f"share_{position}"],
                y=list(range(len(shown))),
                orientation="h",
                xaxis="x2",
                name=plotly_text(level if scale.labels or len(scale.levels) > 6 else f"{level} ★", 16),
                marker={"color": colour, "line_width": 0},
                hovertemplate="%{x:.0%} of the reviews",
            )
        figure.update_layout(
            barmode="stack",
            bargap=0.35,
            xaxis_domain=[0, 0.6],
            xaxis2={"domain": [0.64, 1], "range": [0, 1], "tickformat": ".0%", "title": "Star distribution"},
            legend={"x": 0.96, "xanchor": "right", "traceorder": "normal"},
        )
    return figure


def change_chart(shown: pd.DataFrame, own: set[str], tone: bool, longest: int = 46) -> go.Figure:
    """Rows of `Changes.groups`. Only real moves have a colour."""
    shown = shown.sort_values("change", ascending=False)
    names = shown.iloc[:, 0].tolist()
    details = [
        f"{row.before:.2f} to {row.after:.2f}: {row.verdict}<br>"
        f"{row.reviews_before:,} and {row.reviews_after:,} reviews"
        for row in shown.itertuples()
    ]
    colours = [{"rose": palette.HIGH, "fell": palette.LOW}.get(verdict, palette.MUTED) for verdict in shown["verdict"]]
    figure = _dots(shown, "change", names, [_label(name, longest) for name in names], details, colours, own)
    figure.add_vline(0, line={"color": palette.MUTED, "width": 1})
    figure.update_layout(xaxis={"title": f"Change in {'tone' if tone else 'stars'} and 95% interval"})
    return figure


def _label(name: str, longest: int) -> str:
    return plotly_text(short_name(name, longest))


def _dots(
    shown: pd.DataFrame,
    value: str,
    names: list[str],
    labels: list[str],
    details: list[str],
    colours: list[str],
    own: set[str],
) -> go.Figure:
    points = shown[[value, "low", "high"]].set_axis(["x", "low", "high"], axis=1).reset_index(drop=True)
    points["text"] = [f"<b>{_label(name, 110)}</b><br>{more}" for name, more in zip(names, details, strict=True)]
    points["symbol"] = ["diamond" if name in own else "circle" for name in names]
    figure = go.Figure()
    for colour, rows in points.groupby(pd.Series(colours)):
        reach = {"array": rows["high"] - rows["x"], "arrayminus": rows["x"] - rows["low"]}
        figure.add_scatter(
            x=rows["x"],
            y=rows.index,
            mode="markers",
            marker={"color": colour, "size": 10, "symbol": rows["symbol"]},
            error_x={**reach, "color": colour, "width": 0, "thickness": 2},
            hovertext=rows["text"],
            hoverinfo="text",
            showlegend=False,
        )
    # Rows are numbered, not named: shortened names may be equal, and names that look like numbers would be sorted.
    marked = [
        f'<span style="color:{palette.OWN_BRAND}">◆</span> <b>{label}</b>' if name in own else label
        for name, label in zip(names, labels, strict=True)
    ]
    axis = {"tickvals": points.index, "ticktext": marked, "range": [len(points) - 0.5, -0.5]}
    return figure.update_layout(
        height=_ROW_HEIGHT * len(points) + 100,
        xaxis={"showgrid": True, "zeroline": False},
        yaxis={**axis, "showgrid": False, "zeroline": False},
    )
