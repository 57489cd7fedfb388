"""The workbook's chart of the leaders, with their intervals."""

import pandas as pd

from startrack_core.palette import OTHERS, OWN_BRAND
from startrack_core.projects.sheets import Sheet
from startrack_core.reviews.scale import Scale

LEADERS = 15
_ROW_PIXELS = 20
_LABEL_LENGTH = 55


def add_ranking_chart(sheet: Sheet, ranking: pd.DataFrame, scale: Scale, own: set[str], is_tone: bool) -> None:
    """Draw above the ranking, which must be written next. The chart keeps its leaders when the table is sorted."""
    leaders = ranking[ranking["score"].notna()].head(LEADERS)
    if leaders.empty:
        return
    names, score = leaders.iloc[:, 1], leaders["score"]
    data = sheet.book.sheet(f"{sheet.name} chart")
    shortened = names.where(names.str.len() <= _LABEL_LENGTH, names.str.slice(0, _LABEL_LENGTH) + "…")
    labels = leaders["rank"].astype("str") + ". " + shortened
    above, below = leaders["high"] - score, score - leaders["low"]
    data.table(pd.DataFrame({"name": labels, "score": score, "above": above, "below": below}))
    data.worksheet.hide()
    chart = sheet.book.workbook.add_chart({"type": "bar"})
    chart.add_series(
        {
            "name": "Score",
            "categories": [data.name, 1, 0, len(leaders), 0],
            "values": [data.name, 1, 1, len(leaders), 1],
            "categories_data": labels.tolist(),
            "values_data": score.tolist(),
            "gap": 45,
            "fill": {"color": OTHERS},
            "points": [{"fill": {"color": OWN_BRAND}} if name in own else None for name in names],
            "x_error_bars": {
                "type": "custom",
                "plus_values": f"='{data.name}'!$C$2:$C${len(leaders) + 1}",
                "plus_data": above.tolist(),
                "minus_values": f"='{data.name}'!$D$2:$D${len(leaders) + 1}",
                "minus_data": below.tolist(),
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
