"""Star drivers: the phrases that mark each star level, down to the reviews that use them."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from pages.widgets.downloads import download_table
from pages.widgets.filters import current_filters, filter_note, remembered
from pages.widgets.glossary import TERMS
from pages.widgets.review_card import show_chips, show_reviews
from pages.widgets.review_html import level_name
from pages.widgets.session import empty_state, need_reviews, open_page
from pages.widgets.text import counted, escape
from startrack_core.analysis.drivers import Levels, driver_reviews, drivers_to_show
from startrack_core.analysis.stars import has_stars
from startrack_core.analysis.wordings import MOST_READ, count_wordings, feature_places
from startrack_core.language.lexicons import LEXICONS
from startrack_core.projects.snapshot import Snapshot

KINDS = {"LM-features": "lm", "Phrases": "phrase", "Word groups": "word group", "Words": "word"}
KINDS_HELP = (
    f"**LM-feature.** {TERMS['lm-feature']}\n\n**Phrase.** An opinion with its noun, in any order: “rude staff” and "
    "“the staff were rude”.\n\n**Word group.** Two or three words in a row."
)
AT_A_GLANCE = 6
WORDINGS_LISTED = 12


def main(snapshot: Snapshot) -> None:
    table, scale, filters = snapshot.table, snapshot.scale, current_filters(snapshot)
    if not has_stars(table):
        empty_state(
            "Star drivers are learned from stars, and no review here has any. Add a rated file on Data. "
            "Meanwhile, Products shows what is praised and what is complained of.",
            "See praise and complaints",
            "products",
        )
    kind, lexicon = choose_features(snapshot.index.lexicons.chosen)
    filter_note(snapshot)

    def find() -> tuple[pd.DataFrame, Levels]:
        return drivers_to_show(table, snapshot.index, scale, filters.mask(table), kind, lexicon)

    drivers, levels = remembered(snapshot, ("drivers", filters, kind, lexicon), find)
    if drivers.empty:
        st.info(
            f"Nothing marks a level by more than chance in {counted(int(levels.sizes.sum()), 'review')} with text and "
            f"stars. {'Try Words, which need fewer reviews. ' * (kind != 'word')}"
            f"{'You can widen the filters in the sidebar.' if filters else 'More rated reviews would help.'}",
            icon=":material/info:",
        )
        return
    notice = st.container()
    if not levels.from_customers:
        notice.warning(
            "Customers' stars are too few or too alike here, so these reviews are grouped by **predicted** stars. "
            "That shows what the model responds to; mean stars and effects would be circular, and are left out."
        )
    at_a_glance(snapshot, drivers, levels.sizes.tolist())

    st.header("One level in detail", anchor=False)
    names = [name for name in scale.names if name in set(drivers["stars"])]
    name = st.segmented_control(
        "Star level",
        names,
        default=names[0],
        format_func=lambda name: escape(level_name(scale, scale.levels[scale.names.index(name)])),
        required=True,
        key="level",
        bind="query-params",
        label_visibility="collapsed",
    )
    listed = drivers[drivers["stars"] == name]
    picked = draw_table(listed, kind, levels.from_customers, key=f"driver {filters} {kind} {lexicon} {name}")
    with st.container(horizontal=True, vertical_alignment="center"):
        download_table(drivers.drop(columns="column"), "star-drivers")
        st.caption("Pick a row, at its left edge, to read the reviews behind it.")
    draw_driver(snapshot, listed.iloc[picked], levels, scale.names.index(name))


def choose_features(in_use: tuple[str, ...]) -> tuple[str, str | None]:
    """The kind of feature to list and, for LM-features, the one lexicon that must have produced them, if any."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = st.segmented_control(
            "Kind", list(KINDS), default="LM-features", required=True, key="kind", bind="query-params", help=KINDS_HELP
        )
        if KINDS[label] != "lm":
            return KINDS[label], None
        lexicons = {"All lexicons": None} | {LEXICONS[key].name: key for key in in_use}
        chosen = st.selectbox(
            "Lexicon", list(lexicons), key="lexicon", bind="query-params", help=TERMS["lexicon"], width=200
        )
    return "lm", lexicons[chosen]


def at_a_glance(snapshot: Snapshot, drivers: pd.DataFrame, sizes: list[int]) -> None:
    """The first few of every level, in the customers' own words."""
    scale = snapshot.scale
    lines = []
    for level, name, size in zip(scale.levels, scale.names, sizes, strict=True):
        first = drivers[drivers["stars"] == name].head(AT_A_GLANCE)
        chips = [(row.wordings.partition(", ")[0] or row.feature, row.feature) for row in first.itertuples()]
        if size:
            lines.append((level, counted(size, "review"), chips))
    show_chips(scale, lines[::-1], "Nothing marks this level by more than chance.")


def draw_table(listed: pd.DataFrame, kind: str, with_effects: bool, key: str) -> int:
    """Returns the position of the picked row."""

    def number(label: str, tooltip: str, form: str, width: int) -> Any:
        return st.column_config.NumberColumn(label, help=tooltip, format=form, width=width)

    is_lm = kind == "lm"
    columns = {
        "feature": st.column_config.TextColumn(
            "Feature", help=TERMS["lm-feature" if is_lm else "feature"], width=240 if is_lm else 190
        ),
        "wordings": st.column_config.TextColumn("Mostly written as", width=165),
        "reviews": number("Reviews", "Reviews with stars that use it, at any level.", "localized", 65),
        "at_level": number("Here", "Those of them that are at this level.", "localized", 50),
        "lift": number("Lift", "How many times as common it is at this level as at the others.", "%.1f×", 55),
        "mean_stars": number("Mean", "The customers' mean stars in the reviews that use it.", "%.2f", 55),
        "effect": number(
            "Effect",
            "Customers' mean stars with it minus without it, pulled towards 0 where reviews are few. "
            "It goes with the stars; it need not cause them.",
            "%+.2f",
            55,
        ),
        "lexicons": st.column_config.TextColumn("Lexicons", help="The word lists that produce this feature."),
    }
    unused = {"mean_stars": not with_effects, "effect": not with_effects, "lexicons": not is_lm}
    unused["wordings"] = not listed["wordings"].ne("").any()
    shown = listed.assign(
        wordings=listed["wordings"].str.replace(", .*", "", regex=True),
        lexicons=listed["lexicons"]
        .str.replace(".*,.*,.*", "All three", regex=True)
        .str.replace("General | lexicon", "", regex=True),
    )
    event = st.dataframe(
        shown[[name for name in columns if not unused.get(name)]],
        column_config=columns,
        hide_index=True,
        height="content",
        row_height=30,
        on_select="rerun",
        selection_mode="single-row-required",
        key=key,
        alt="The features that mark this level",
    )
    return next((row for row in event["selection"]["rows"] if row < len(listed)), 0)


def draw_driver(snapshot: Snapshot, driver: pd.Series, levels: Levels, level: int) -> None:
    table, index, column = snapshot.table, snapshot.index, int(driver["column"])
    question = ("driver", current_filters(snapshot), column, level)

    def find() -> tuple[Any, pd.DataFrame]:
        rows = driver_reviews(index, levels, column, level)
        return rows, feature_places(table, index, column, rows)

    rows, places = remembered(snapshot, question, find)
    st.subheader(escape(driver["feature"]), anchor=False)
    notes = {"From": driver["lexicons"], "Folded in, as saying much the same": driver["similar"]}
    st.caption(" ".join(f"{label}: {escape(words)}." for label, words in notes.items() if words))
    wordings, wording = count_wordings(places).head(WORDINGS_LISTED), None
    if len(wordings) > 1:
        counts = dict(zip(wordings["wording"], wordings["reviews"], strict=True))
        wording = st.pills(
            "Wordings" + f" in {MOST_READ} of the reviews" * (len(rows) > MOST_READ),
            list(counts),
            format_func=lambda words: f"{escape(words)} :gray[{counts[words]}]",
            key=f"wording {question}",
            help="Each with its number of reviews. Click one to read only those.",
        )
    if wording:
        rows = rows[pd.Index(rows).isin(places.loc[places["wording"] == wording, "review"])]
    st.markdown(f"**{counted(len(rows), 'review')}**, those at this level first")
    show_reviews(snapshot, rows, key=f"{question} {wording}", places=partial(feature_places, table, index, column))


open_page("Star drivers", "What customers write at each star level, and seldom at the others.")
main(need_reviews("Star drivers need rated reviews."))
