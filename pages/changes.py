"""What changed: which products and phrases really moved between two periods."""

from datetime import date
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from pages.widgets.charts import show
from pages.widgets.downloads import download_table
from pages.widgets.filters import current_filters, filter_note, remembered
from pages.widgets.glossary import TERMS
from pages.widgets.groups import choose_grouping, own_names, product_link
from pages.widgets.ranking_charts import change_chart
from pages.widgets.review_card import show_reviews
from pages.widgets.session import empty_state, need_reviews, open_page
from pages.widgets.text import counted, escape
from pages.widgets.training_prompt import training_prompt
from startrack_core import palette
from startrack_core.analysis.changes import Changes, later_reviews, what_changed
from startrack_core.analysis.periods import LENGTHS, Periods, date_range, default_periods
from startrack_core.analysis.phrase_changes import phrase_reviews
from startrack_core.analysis.star_changes import FEWEST_REVIEWS, Codes
from startrack_core.analysis.wordings import feature_places
from startrack_core.projects.project import Project
from startrack_core.projects.snapshot import Snapshot

CHARTED = 12
VERDICTS = {"rose": "blue", "fell": "orange", "new": "violet", "no clear change": "gray", "Yours": palette.OWN_BRAND}
REAL = (
    "Among many products and phrases some always move by luck. StarTrack tests them all together, so that of those "
    "it calls real about 1 in 20 at most is luck. An interval can miss zero and still not pass this stricter test."
)


def main(project: Project, snapshot: Snapshot) -> None:
    table, filters = snapshot.table, current_filters(snapshot)
    span = remembered(snapshot, "date range", lambda: date_range(table))
    if span is None:
        empty_state("These reviews have no dates, so there are no periods to compare.", "Choose a date column", "data")
    rows = filters.mask(table)
    suggested = remembered(snapshot, ("default periods", filters), lambda: default_periods(table, rows))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        by = choose_grouping(snapshot, "Compare by", "by")
        periods = choose_periods(span, suggested) if suggested else None
    filter_note(snapshot)
    if periods is None:
        advice = "Choose a first and a last day for both periods."
        st.info(advice if suggested else "The reviews shown don't span two days, so there is nothing to compare.")
        return
    training_prompt(project, snapshot)

    def compare() -> Changes:
        return what_changed(
            table, snapshot.scale, periods, rater=snapshot.rater, rows=rows, by=by, index=snapshot.index
        )

    changes = remembered(snapshot, ("changes", filters, by, periods), compare)
    if changes.overall is None:
        st.info(
            f"Comparing {periods.describe()} finds {changes.reviews[1]:,} and {changes.reviews[0]:,} reviews. "
            f"Each needs at least {FEWEST_REVIEWS}: choose longer periods. The dates run from {span[0]} to {span[1]}."
        )
        return
    draw_overall(changes, changes.overall)
    sides = periods.sides(table, rows)
    if (ticked := draw_groups(changes, by, own_names(project, snapshot, by))) is not None:
        order = "worst" if ticked["change"] < 0 else "best"
        st.markdown(f"**Later reviews of {escape(ticked.iloc[0])}, {order} first**")
        show_reviews(snapshot, later_reviews(table, by, ticked, sides), key=f"later reviews {ticked.iloc[0]} {periods}")
    draw_phrases(snapshot, changes, sides)


def choose_periods(span: tuple[date, date], suggested: Periods) -> Periods | None:
    """None while a range is only half chosen."""
    bounds: dict[str, Any] = {
        "min_value": date(span[0].year - 2, 1, 1),
        "max_value": date(span[1].year + 1, 12, 31),
        "format": "YYYY-MM-DD",
        "bind": "query-params",
    }
    years = range(span[1].year, span[0].year - 1, -1)
    ways = ["latest", "around a date", *["two years"] * (len(years) > 1), "two periods"]
    tooltip = (
        "The latest reviews against earlier ones; before and after a date, such as a campaign's start; or any two."
    )
    way = st.selectbox("Periods", ways, key="periods", bind="query-params", help=tooltip, width=160)
    if way == "latest":
        return suggested
    if way == "around a date":
        day = st.date_input("Date", suggested.after[0], key="day", width=140, required=True, **bounds)
        length = st.selectbox("On each side", ["everything", *LENGTHS], key="window", bind="query-params", width=150)
        return Periods.split(span[0], day, span[1]) if length == "everything" else Periods.around(day, length)
    if way == "two years":
        earlier = st.selectbox("Earlier", years[1:], key="year1", bind="query-params", width=110)
        later = st.selectbox("Later", years[:-1], key="year2", bind="query-params", width=110)
        return Periods.years(earlier, later, *span)
    before, after = (
        st.date_input(label, days, key=key, width=230, **bounds)
        for label, days, key in (("Earlier", suggested.before, "before"), ("Later", suggested.after, "after"))
    )
    return Periods((before[0], before[1]), (after[0], after[1])) if len(before) == len(after) == 2 else None


def draw_overall(changes: Changes, overall: pd.Series) -> None:
    unit = "tone" if changes.tone else "stars"
    earlier, later, moved = st.columns(3)
    for place, side, reviews in zip((earlier, later), ("before", "after"), changes.reviews, strict=True):
        first, last = getattr(changes.periods, side)
        place.metric(f"{first} to {last}", f"{overall[side]:.2f} {unit}")
        place.caption(counted(reviews, "review"))
    moved.metric("Change, all reviews", f"{overall['change']:+.2f}", help=REAL)
    verdict = "No clear change" if overall["verdict"] == "no clear change" else f"Really {overall['verdict']}"
    moved.caption(f"{verdict} ({overall['low']:+.2f} to {overall['high']:+.2f})")
    for note in changes.notes:
        st.warning(note, icon=":material/warning:")


def draw_groups(changes: Changes, by: str, own: set[str]) -> pd.Series | None:
    """Returns the first ticked row."""
    st.subheader("Who moved", anchor=False, help=REAL)
    st.markdown(escape(changes.describe(by)))
    groups = changes.groups
    if groups.empty:
        return None
    name = groups.columns[0]
    rest = groups.iloc[CHARTED:]
    charted = pd.concat([groups.head(CHARTED), rest[rest[name].isin(own)].head(5)])
    show(change_chart(charted, own, changes.tone), "The clearest changes, each with its 95% interval")
    untested = (
        f" {changes.untested:,} more have under {FEWEST_REVIEWS} reviews in a period." if changes.untested else ""
    )
    st.caption(f"Blue really rose, orange really fell, and grey could be chance.{untested} Tick a row for its reviews.")

    number = st.column_config.NumberColumn
    columns = {
        name: st.column_config.TextColumn(by[:1].upper() + by[1:], width=250 if by == "product" else 130),
        "verdict": verdict_column("Verdict"),
        "change": number("Change", format="%+.2f"),
        "low": number("Low", format="%+.2f", help=TERMS["interval"]),
        "high": number("High", format="%+.2f", help=TERMS["interval"]),
        "like_for_like": number(
            "Same products",
            format="%+.2f",
            help="The change within the products that have reviews in both periods. Where it differs from the plain "
            "change, the mix of products moved.",
        ),
        "before": number("Before", format="%.2f"),
        "after": number("After", format="%.2f"),
        "reviews_before": number("Reviews before", format="localized"),
        "reviews_after": number("Reviews after", format="localized"),
    }
    verdicts = [[verdict] + ["Yours"] * (group in own) for group, verdict in groups[[name, "verdict"]].to_numpy()]
    shown = groups.assign(verdict=verdicts)[[column for column in columns if column in groups]]
    event = st.dataframe(
        shown, column_config=columns, hide_index=True, placeholder="", on_select="rerun", alt="Changes"
    )
    picked = [row for row in event["selection"]["rows"] if row < len(groups)]
    with st.container(horizontal=True, vertical_alignment="center"):
        download_table(groups, "changes")
        which = counted(len(picked), "ticked row") if picked else "the first row"
        product_link(groups[name].iloc[picked or [0]].tolist(), by, f"The stars over time of {which}", trend=True)
    return groups.iloc[picked[0]] if picked else None


def draw_phrases(snapshot: Snapshot, changes: Changes, sides: Codes) -> None:
    st.subheader("What people say differently", anchor=False, help=REAL)
    phrases = changes.phrases
    if phrases.empty:
        st.markdown("No phrase rose or fell by more than chance explains.")
        return
    st.caption("The clearest real changes within the same products. Tick a phrase to read its reviews.")
    number = st.column_config.NumberColumn
    columns = {
        "phrase": st.column_config.TextColumn(
            "Phrase", help=f"Those with brackets are patterns. {TERMS['lm-feature']}"
        ),
        "trend": verdict_column("Trend"),
        "share_before": number("Share before", format="percent", help="Of the earlier reviews with text."),
        "share_after": number("Share after", format="percent", help="Of the later reviews with text."),
        "reviews_before": number("Reviews before", format="localized"),
        "reviews_after": number("Reviews after", format="localized"),
        "mean_stars": number("Mean stars", format="%.2f", help="Of the reviews with the phrase, in both periods."),
    }
    if changes.tone:
        del columns["mean_stars"]
    shown = phrases.assign(trend=[[trend] for trend in phrases["trend"]])[list(columns)]
    event = st.dataframe(
        shown, column_config=columns, hide_index=True, on_select="rerun", selection_mode="single-row", alt="Phrases"
    )
    download_table(phrases.drop(columns="column"), "phrase-changes")
    for _, phrase in phrases.iloc[[row for row in event["selection"]["rows"] if row < len(phrases)]].iterrows():
        st.markdown(
            f"**{'Earlier' if phrase['trend'] == 'fell' else 'Later'} reviews with “{escape(phrase['phrase'])}”**"
        )
        found = phrase_reviews(snapshot.index, phrase, sides)
        places = partial(feature_places, snapshot.table, snapshot.index, phrase["column"])
        show_reviews(snapshot, found, key=f"phrase {phrase['column']} {changes.periods}", places=places)


def verdict_column(label: str) -> Any:
    return st.column_config.MultiselectColumn(label, options=list(VERDICTS), color=list(VERDICTS.values()), help=REAL)


opened = open_page("What changed")
reviews = need_reviews("Comparing periods needs reviews with dates.")
if opened:
    main(opened, reviews)
