"""The overview as one printable HTML file. Its charts are inline SVG: it runs no script and loads nothing."""

from datetime import date
from importlib.resources import files

import numpy as np
import pandas as pd
from jinja2 import Environment, StrictUndefined
from numpy.typing import ArrayLike

from startrack_core import palette
from startrack_core.analysis.names import short_name
from startrack_core.analysis.overview import Overview
from startrack_core.analysis.verdicts import basis_note, lead_verdict, leaders_and_own

_LEADERS = 10
_MOVERS = 8
_PHRASES = 8


class Axis:
    """Places values from 4 to 96 per cent of a chart's width or height, and offers round ticks."""

    def __init__(self, values: ArrayLike) -> None:
        numbers = np.asarray(values, dtype=float)
        self.low, high = (float(numbers.min()), float(numbers.max())) if numbers.size else (0.0, 1.0)
        self.span = high - self.low or 1
        step = next(step for step in np.outer(10.0 ** np.arange(-2, 12), [1, 2, 5]).flat if self.span / step <= 5)
        self.ticks = (np.arange(np.ceil(self.low / step), np.floor(high / step) + 1) * step + 0).tolist()

    def __call__(self, value: float) -> float:
        return round(4 + 92 * float(value - self.low) / self.span, 2)


def report_html(overview: Overview, title: str, stale: str | None = None) -> str:
    """`stale` is any notice that the model is out of date."""
    leaders = leaders_and_own(overview.ranking, overview.own, _LEADERS, most_own=3)
    changes = overview.changes
    movers = changes.movers.head(_MOVERS) if changes else pd.DataFrame(columns=["low", "high"])
    phrases = changes.phrases.sort_values("p_value").head(_PHRASES) if changes else pd.DataFrame()
    trend = overview.find_trend()
    if len(trend) > 1:
        elapsed = trend["period"] - trend["period"].min()
        trend["place"] = 100 * elapsed / elapsed.max()

    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    template = environment.from_string(files(__package__).joinpath("report.html.jinja").read_text(encoding="utf-8"))
    return template.render(
        title=title,
        today=date.today(),
        overview=overview,
        unit="tone" if overview.tone else "stars",
        own=overview.own,
        notices=[notice for notice in (stale, overview.warning) if notice],
        verdicts=[lead_verdict(overview.ranking), *overview.standing],
        basis=basis_note(overview.ranking),
        leaders=leaders.to_dict("records"),
        score_axis=Axis(leaders[["low", "high"]]),
        movers=movers.to_dict("records"),
        change_axis=Axis(np.append(movers[["low", "high"]], 0)),
        phrases=phrases.to_dict("records"),
        trend=trend.to_dict("records"),
        trend_period=trend.attrs["period"],
        trend_axis=Axis(trend[["low", "high"]]),
        complaints=overview.complaints.to_dict("records"),
        short_name=short_name,
        palette=palette,
        star_colours=palette.star_colours(len(overview.scale.levels)),
    )
