"""Charts that set a few products side by side: over time, and aspect by aspect."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from pages.widgets.text import plotly_text
from startrack_core import palette

_SHADES = [palette.translucent(*shade) for shade in ((palette.LOW, 0.7), (palette.MIDDLE, 0.08), (palette.HIGH, 0.7))]
_DATE_FORMS = {"week": "week of %Y-%m-%d", "month": "%B %Y", "quarter": "Q%q %Y", "year": "%Y"}
_SMALLEST_RANGE = 0.03  # or the least difference would get the strongest colour
_LONGEST_GAP = {name: pd.Timedelta(days=2 * days) for name, days in zip(_DATE_FORMS, (7, 31, 92, 366), strict=True)}
THIN_POINT = 5


def trend_chart(trend: pd.DataFrame, names: list[str], own: set[str]) -> go.Figure:
    """Rows of `stars_over_time`: a line with its band for each of the names."""
    figure, period = go.Figure(), trend.attrs["period"]
    first_own = next((name for name in names if name in own), None)
    for position, name in enumerate(names):
        points = trend[trend.iloc[:, 0] == name]
        if points.empty:
            continue
        colour = palette.OWN_BRAND if name == first_own else palette.SERIES[position % len(palette.SERIES)]
        shared = {"legendgroup": str(position), "name": _label(name, own, 32)}
        # A line through periods with a review or two would be all spikes, so those stand apart, as hollow marks.
        thin = points["reviews"] < (THIN_POINT if (points["reviews"] >= THIN_POINT).mean() >= 0.5 else 0)
        hover = (
            f"%{{x|{_DATE_FORMS[period]}}}<br><b>%{{y:.2f}}</b> (%{{customdata[0]:.2f}} to %{{customdata[1]:.2f}})"
            "<br>%{customdata[2]:,} reviews"
        )
        figure.add_scatter(
            x=points["period"][thin],
            y=points["stars"][thin],
            mode="markers",
            marker={"symbol": "circle-open", "size": 6, "color": colour, "opacity": 0.6},
            customdata=points[["low", "high", "reviews"]][thin],
            hovertemplate=hover,
            showlegend=False,
            **shared,
        )
        # A line is not drawn across a long gap: nothing is known of what happened there.
        solid = points[~thin]
        stretches = [part for _, part in solid.groupby((solid["period"].diff() > _LONGEST_GAP[period]).cumsum())]
        gap = solid.iloc[:0].reindex([0])
        points = pd.concat([piece for part in stretches for piece in (part, gap)])
        figure.add_scatter(
            x=[day for part in stretches for day in (*part["period"], *part["period"][::-1], None)],
            y=[end for part in stretches for end in (*part["high"], *part["low"][::-1], None)],
            mode="lines",
            fill="toself",
            fillcolor=palette.translucent(colour, 0.2 if len(names) < 3 else 0.09),
            line_width=0,
            hoverinfo="skip",
            showlegend=False,
            **shared,
        )
        figure.add_scatter(
            x=points["period"],
            y=points["stars"],
            mode="lines+markers",
            line={"color": colour, "width": 3 if name in own else 2},
            marker={"symbol": "diamond" if name in own else "circle", "size": 7},
            customdata=points[["low", "high", "reviews"]],
            hovertemplate=hover,
            **shared,
        )
    return figure.update_layout(
        yaxis_title=f"{'Tone' if trend.attrs['tone'] else 'Stars'} by {period}",
        xaxis_type="date",
        showlegend=len(names) > 1,
        hoverlabel_namelength=-1,
        height=340,
    )


def aspect_heat_map(found: pd.DataFrame, measure: str, own: set[str]) -> go.Figure:
    """Rows of `aspect_table` for some groups, coloured by `stars_gained` or `tone`."""
    names, aspects = found.iloc[:, 0].unique().tolist(), found["aspect"].unique().tolist()
    shape = (len(names), len(aspects))
    values = found[measure].where(found["mentions"] > 0).to_numpy().reshape(shape)
    reach = 1 if measure == "tone" else np.nanmax(np.abs(values), initial=_SMALLEST_RANGE)
    notes = [
        f"<b>{plotly_text(row.aspect)}</b>: {plotly_text(row[1], 60)}<br>"
        f"{row.praise:,} praise it and {row.complaints:,} complain, of {row.mentions:,} that mention it"
        for row in found.itertuples()
    ]
    cells = go.Heatmap(
        z=values,
        hovertext=np.reshape(notes, shape),
        hoverinfo="text",
        hoverongaps=False,
        colorscale=_SHADES,
        zmin=-reach,
        zmax=reach,
        xgap=2,
        ygap=2,
        showscale=False,
    )
    rows, columns = np.nonzero(~np.isnan(values))
    digits = 2 if reach >= 0.15 else 3
    figures = [f"{value:+.{digits}f}" if round(value, digits) else "0" for value in values[rows, columns]]
    labels = go.Scatter(x=columns, y=rows, text=figures, mode="text", textfont_size=12, hoverinfo="skip")
    axis = {"showgrid": False, "zeroline": False, "fixedrange": True}
    layout = {
        "xaxis": axis | _ticks([plotly_text(aspect, 18) for aspect in aspects]) | {"side": "top"},
        "yaxis": axis | _ticks([_label(name, own, 30) for name in names]) | {"range": [len(names) - 0.5, -0.5]},
        "height": 90 + 34 * len(names),
    }
    return go.Figure([cells, labels], layout).update_xaxes(range=[-0.5, len(aspects) - 0.5])


def _label(name: str, own: set[str], longest: int) -> str:
    label = plotly_text(name, longest)
    return f'<b><span style="color:{palette.OWN_BRAND}">◆ {label}</span></b>' if name in own else label


def _ticks(labels: list[str]) -> dict[str, list]:
    return {"tickvals": list(range(len(labels))), "ticktext": labels}
