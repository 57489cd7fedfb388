"""Rankings: who is ahead, and whether the lead is real."""

from typing import Any

import pandas as pd
import streamlit as st

from pages.widgets.charts import show
from pages.widgets.downloads import download_table
from pages.widgets.filters import current_filters, filter_note, remembered, remembered_for_rows
from pages.widgets.glossary import TERMS
from pages.widgets.groups import choose_grouping, own_brand_button, own_names, product_link
from pages.widgets.ranking_charts import ranking_chart
from pages.widgets.session import need_reviews, open_page
from pages.widgets.text import counted, escape
from pages.widgets.training_prompt import training_prompt
from startrack_core import palette
from startrack_core.analysis.details import product_details, with_details
from startrack_core.analysis.likeness import unfamiliar_warning
from startrack_core.analysis.periods import LENGTHS, date_range
from startrack_core.analysis.rankings import rank_products
from startrack_core.analysis.stars import has_stars
from startrack_core.analysis.verdicts import basis_note, lead_verdict, leaders_and_own, own_verdict
from startrack_core.learning.lessons import MIN_RATED
from startrack_core.projects.project import Project
from startrack_core.projects.snapshot import Snapshot
from startrack_core.reviews.scale import Scale

CHARTED = 12
NOTES = {"Yours": palette.OWN_BRAND, "Too close to call": "gray", "Clear lead": "blue"}
SHARE = "The share of the reviews at this level: known stars counted, plus the model's probabilities summed."


def main(project: Project, snapshot: Snapshot) -> None:
    table, filters = snapshot.table, current_filters(snapshot)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        by = choose_grouping(snapshot, "Rank by", "by")
        settings = choose_settings(snapshot)
        own_brand_button(project, snapshot)
    filter_note(snapshot)
    training_prompt(project, snapshot)

    def rank() -> tuple[pd.DataFrame, int, str | None]:
        rows = filters.mask(table)
        ranking = rank_products(table, snapshot.rater, scale=snapshot.scale, by=by, rows=rows, **settings)
        return ranking, table[by][rows].nunique(dropna=False), unfamiliar_warning(table, snapshot.rater, rows)

    ranking, groups, warning = remembered(snapshot, ("ranking", filters, by, settings), rank)
    if ranking.empty:
        advice = "Lower “Fewest reviews”." if groups else "Widen or clear the filters in the sidebar."
        st.info(f"Nothing is left to rank. {advice}", icon=":material/filter_alt_off:")
        return
    if warning:
        st.warning(warning, icon=":material/warning:")

    own = own_names(project, snapshot, by)
    st.markdown(escape(lead_verdict(ranking, by)))
    if standing := own_verdict(ranking, own, by):
        st.markdown(f"◆ {escape(standing)}")
    if len(charted := leaders_and_own(ranking, own, CHARTED)):
        show(ranking_chart(charted, own, snapshot.scale), "The leaders' scores, each with its 95% interval")
    too_few = f" {groups - len(ranking):,} with too few reviews are hidden." if groups > len(ranking) else ""
    st.caption(f"{basis_note(ranking)}{too_few} Click a heading to sort, or tick rows to compare them.")
    details = pd.DataFrame()
    if by == "product":
        details = remembered_for_rows(snapshot, "details", lambda: product_details(table))
    picked = draw_table(ranking, details, own, by, snapshot.scale)
    with st.container(horizontal=True, vertical_alignment="center"):
        download_table(lambda: with_details(ranking, details), "rankings")
        names = ranking.iloc[picked or [0], 1].tolist()
        product_link(
            names, by, f"Strengths and weaknesses of {counted(len(picked), 'ticked row') if picked else 'the leader'}"
        )


def choose_settings(snapshot: Snapshot) -> dict[str, Any]:
    """The keyword arguments of `rank_products` that the analyst can change."""
    tooltip = "Hide those with fewer reviews than this. The score already allows for small numbers."
    settings: dict[str, Any] = {
        "min_reviews": st.number_input("Fewest reviews", 1, key="fewest", bind="query-params", help=tooltip, width=140)
    }
    if remembered(snapshot, "date range", lambda: date_range(snapshot.table)):
        tooltip = "The ranking is compared with how it stood this long before the latest review."
        settings["period"] = st.selectbox(
            "Rank change over a", list(LENGTHS), 2, key="period", bind="query-params", help=tooltip, width=170
        )
    if snapshot.model is None and has_stars(snapshot.table):
        # Rating the first few reviews of an unrated file must not shrink the ranking to their products.
        scarce = snapshot.table["known_stars"].count() < min(MIN_RATED, len(snapshot.table) / 2)
        bases = ["tone", "stars"] if scarce else ["stars", "tone"]
        basis = st.selectbox("Going by", bases, key="basis", bind="query-params", help=TERMS["tone"], width=110)
        settings["tone"] = basis == "tone"
    return settings


def draw_table(ranking: pd.DataFrame, details: pd.DataFrame, own: set[str], by: str, scale: Scale) -> list[int]:
    """Returns the positions of the ticked rows."""
    name, tone = ranking.columns[1], "mean_tone" in ranking
    shown = ranking.assign(notes=row_notes(ranking, own))
    extras = {f"detail {position}": column for position, column in enumerate(details)}
    for key, column in extras.items():
        shown[key] = details[column].reindex(ranking[name]).array

    def number(label: str, tooltip: str, width: int, form: str = "%.2f") -> Any:
        return st.column_config.NumberColumn(label, help=tooltip, format=form, width=width)

    columns = {
        "rank": st.column_config.NumberColumn("#", width=40, pinned=True),
        name: st.column_config.TextColumn(by[:1].upper() + by[1:], width=225 if own else 280),
        "score": number(
            "Score",
            "The best estimate of the true mean. With few reviews it is pulled towards the average, so that one "
            "glowing review can't top the list, and the model's known biases are undone.",
            55,
        ),
        "low": number("Low", TERMS["interval"], 50),
        "high": number("High", TERMS["interval"], 50),
        "mean_tone": number("Mean tone", TERMS["tone"], 85),
        "mean_stars": number("Mean", "The plain mean: customers' stars where given, and expected stars elsewhere.", 55),
        "rated": number("Rated", "Reviews with stars from the customer, or from you.", 55, "localized"),
        "predicted": number("Predicted", "Reviews whose stars come from the model.", 75, "localized"),
        "rank_change": number(
            "Places up", f"Places gained since {ranking.attrs.get('since')}. Blank if it wasn't ranked then.", 75, "%d"
        ),
        "notes": st.column_config.MultiselectColumn(
            "Against the next",
            help="Whether the lead over the next in the ranking is more than chance and the model's errors explain.",
            options=list(NOTES),
            color=list(NOTES.values()),
            width=175 if own else 120,
        ),
        "reviews": st.column_config.NumberColumn("Reviews", format="localized"),
        **{key: st.column_config.Column(column) for key, column in extras.items()},
        **{
            f"share_{place}": number(level if scale.labels else f"{level} ★", SHARE, 70, "percent")
            for place, level in enumerate(scale.names, start=1)
        },
    }
    unused = {"rated", "predicted"} if tone else set()
    event = st.dataframe(
        shown[[column for column in columns if column in shown and column not in unused]],
        column_config=columns,
        hide_index=True,
        placeholder="",
        on_select="rerun",
        alt="The ranking",
    )
    return [row for row in event["selection"]["rows"] if row < len(ranking)]


def row_notes(ranking: pd.DataFrame, own: set[str]) -> list[list[str]]:
    has_next = ranking["score"].shift(-1).notna()
    return [
        ["Yours"] * (name in own) + ["Too close to call" if close else "Clear lead"] * followed
        for name, close, followed in zip(ranking.iloc[:, 1], ranking["too_close_to_call"], has_next, strict=True)
    ]


opened = open_page("Rankings")
reviews = need_reviews("Rankings need reviews.")
if opened:
    main(opened, reviews)
