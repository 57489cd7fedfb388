"""Drawing a Plotly figure in StarTrack's style. The colours are in `startrack_core.palette`."""

from typing import TYPE_CHECKING, Any

import streamlit as st

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_TOOLBAR = {"displaylogo": False, "modeBarButtons": [["toImage"]], "toImageButtonOptions": {"scale": 2}}


def show(figure: "Figure", alt: str | None = None, *, height: int | None = None, **options: Any) -> Any:
    """Draw `figure`; `alt` says what it shows. `options`, such as `key` and `on_select`, go to `st.plotly_chart`."""
    figure.update_layout(
        margin={"l": 8, "r": 8, "t": 48 if figure.layout.title.text else 28, "b": 8},
        height=height or figure.layout.height or 360,
        dragmode=False,
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"} | figure.layout.legend.to_plotly_json(),
    )
    figure.update_xaxes(automargin=True)
    figure.update_yaxes(automargin=True)
    return st.plotly_chart(figure, config=_TOOLBAR, alt=alt, **options)
