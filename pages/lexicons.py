"""What each lexicon contributes to the model."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from pages.widgets.charts import show
from pages.widgets.downloads import download_table
from pages.widgets.filters import remembered
from pages.widgets.glossary import TERMS
from pages.widgets.measures import percent_column, show_figures
from pages.widgets.session import empty_state, need_model, open_page
from pages.widgets.text import escape
from startrack_core.language.lexicons import LEXICONS
from startrack_core.learning.selection import FEWEST_FEATURES
from startrack_core.palette import SERIES

DESCRIPTIONS = {
    "sentiwordnet": "Scores tens of thousands of words by strength: “superb room” becomes `[Strongly Positive] room`.",
    "inquirer": "Marks words as positive or negative, with finer kinds such as `[Virtue]`, `[Hostile]` and `[Pain]`.",
    "appraisal": "Knows modifiers, too: “not very beautiful room” becomes `[Decrease] [Positive] [Quality] room`.",
}


def chart(table: pd.DataFrame, column: str, alt: str) -> None:
    bars = [
        go.Bar(
            name=name,
            x=rows["kept"],
            y=rows[column],
            marker_color=colour,
            texttemplate="%{y:.1%}",
            textposition="outside",
            cliponaxis=False,
            hovertemplate="%{y:.1%}",
        )
        for (name, rows), colour in zip(table.groupby("lexicon", sort=False), SERIES, strict=False)
    ]
    show(go.Figure(bars, {"yaxis": {"tickformat": ".0%"}, "legend": {"y": 1.08}}), alt, height=330, key=column)


open_page("Lexicons", "Lexicons are word lists. With them, the model can judge wordings that it has hardly seen.")
snapshot = need_model("This page shows what each lexicon adds to the model.")
rater = snapshot.rater
assert rater is not None
penetration = remembered(snapshot, "penetration", rater.penetration)
if penetration.empty or not penetration["features"].any():
    empty_state(
        "This model has no features from any lexicon: they were switched off, or its method doesn't use them.",
        "Go to Train",
        "train",
    )

table = penetration.assign(
    lexicon=penetration["lexicon"].map(lambda key: LEXICONS[key].name if key in LEXICONS else key),
    kept=penetration["reduction"].map(lambda share: "All features" if share >= 1 else f"Best {100 * share:.3g}%"),
)[["kept", "lexicon", "features", "share", "weight_share"]]
weight_help = "The share of the model's total weight, among the same features, that sits on this lexicon's."
left, right = st.columns(2)
with left.card("Share of the features", help=f"Penetration. {TERMS['penetration']}"):
    chart(table, "share", "Each lexicon's share of the model's features")
with right.card("Share of the weight", help=weight_help):
    chart(table, "weight_share", "Each lexicon's share of the model's weight")
st.caption(
    "A lexicon whose share is largest among the best features supplies the most telling ones. A feature counts for "
    "each lexicon that produces it; the remainder are plain words and phrases. The best share is never fewer than "
    f"{FEWEST_FEATURES} features. The filters don't apply here.",
    help=TERMS["feature"],
)
show_figures(
    table,
    {
        "kept": st.column_config.TextColumn("Among", help=f"The reduction level. {TERMS['reduction level']}"),
        "lexicon": "Lexicon",
        "features": st.column_config.NumberColumn("Features", format="localized", help=TERMS["lm-feature"]),
        "share": percent_column("Share of features", TERMS["penetration"]),
        "weight_share": percent_column("Share of weight", weight_help),
    },
    alt="Penetration of each lexicon",
)
download_table(table, "lexicons")

st.header("The three lexicons", anchor=False)
for place, (key, lexicon) in zip(st.columns(len(LEXICONS)), LEXICONS.items(), strict=True):
    with place.card(lexicon.name, height="stretch"):
        if key not in rater.lexicons:
            st.badge("Switched off in this model", color="gray")
        st.markdown(DESCRIPTIONS[key])
        st.caption(escape(lexicon.terms))
