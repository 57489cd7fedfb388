"""The workbook's chart of the leaders, with their intervals."""

import pandas as pd

from startrack_core.palette import OTHERS, OWN_BRAND
from startrack_core.projects.sheets import Sheet
from startrack_core.reviews.scale import Scale

LEADERS = 15
_ROW_PIXELS = 20


def add_ranking_chart(sheet: Sheet, ranking: pd.DataFrame, scale: Scale, own: set[str], is_tone: bool) -> None:
    """Draw above the ranking, which must be written next. The chart keeps its leaders when the table is sorted."""
    leaders = ranking[ranking["score"].notna()].head(LEADERS)
    if leaders.empty:
        return
    names, score = leaders.iloc[:, 1], leaders["score"]
    data = sheet.book.sheet(f"{sheet.name} chart")
    data.table(pd.DataFrame({"name": names.str.slice(0, 60), "score": score}))
    data.worksheet.hide()
    chart = sheet.book.workbook.add_chart({"type": "bar"})
    chart.add_series(
        {
            "name": "Score",
            "categories": [data.name, 1, 0, len(leaders), 0],
            "values": [data.name, 1, 1, len(leaders), 1],
            "values_data": score.tolist(),
            "gap": 45,
            "fill": {"color": OTHERS},
            "points": [{"fill": {"color": OWN_BRAND}} if name in own else None for name in names],
            "x_error_bars": {
                "type": "custom",
                "plus_values": (leaders["high"] - score).round(3).tolist(),
                "minus_values": (score - leaders["low"]).round(3).tolist(),
                "line": {"color": "#222222"},
            },
        }
    )
    unit = "tone" if is_tone else "stars"
    chart.set_title({"name": f"The leaders: score in {unit}, with its 95% interval", "name_font": {"size": 12}})
    chart.set_legend({"none": True})
    chart.set_y_axis({"reverse": True, "label_position": "low", "interval_unit": 1})
    grid = {"visible": True, "line": {"color": "#DDDDDD"}}
    chart.set_x_axis({"min": scale.low, "max": scale.high, "num_format": "0.0", "major_gridlines": grid})
    chart.show_hidden_data()
    rows = 5 + len(leaders)
    chart.set_size({"width": 900, "height": rows * _ROW_PIXELS})
    sheet.worksheet.insert_chart(sheet.row + 1, 0, chart, {"object_position": 3})
    sheet.row += rows + 2
