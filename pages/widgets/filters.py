"""The sidebar's filters. Every page shares them, and they live in the address so that a view can be bookmarked.

A widget that moves to another position can lose its tie to the address (Streamlit 1.69). So whatever comes and goes
above one, here and on the pages, is drawn in a container that is always there.
"""

from collections.abc import Callable
from datetime import date
from typing import TYPE_CHECKING, Any, TypeVar

import streamlit as st

from pages.widgets.text import escape
from startrack_core.analysis.filters import MOST_OPTIONS, Between, Filterable, Filters, OneOf, filterable_columns
from startrack_core.reviews.schema import PRODUCT_ID

if TYPE_CHECKING:
    from startrack_core.projects.snapshot import Snapshot

Answer = TypeVar("Answer")

_SHOWN_AT_FIRST = 5
_PRESET_YEARS = 12
_MORE = "filters"


def remembered(snapshot: "Snapshot", question: object, compute: Callable[[], Answer]) -> Answer:
    """Work an answer out once for each version of a project. The `question`'s repr must hold all else it depends on."""
    return _remembered(snapshot.version, repr(question), compute)


def remembered_for_rows(snapshot: "Snapshot", question: object, compute: Callable[[], Answer]) -> Answer:
    """The same for an answer that no model, correction or setting can change."""
    return _remembered(snapshot.reviews_version, repr(question), compute)


@st.cache_resource(max_entries=128, show_spinner=False)
def _remembered(version: str, question: str, _compute: Callable[[], Any]) -> Any:
    return _compute()


def current_filters(snapshot: "Snapshot") -> Filters:
    """The filters as the sidebar has them now."""
    return Filters(tuple(condition for column in filterables(snapshot) if (condition := _condition(column))))


def filter_sidebar(snapshot: "Snapshot") -> None:
    """Draw the filters in the sidebar."""
    columns = filterables(snapshot)
    if not columns:
        return
    with st.sidebar:
        st.subheader("Filters", anchor=False, help="They apply to every page. Bookmark the address to keep this view.")
        for column in columns[:_SHOWN_AT_FIRST]:
            with st.container():
                _draw(snapshot, column)
        if further := {column.column: column for column in columns[_SHOWN_AT_FIRST:]}:
            chosen = st.multiselect("More filters", list(further), key=_MORE, bind="query-params")
            for name in further if chosen else ():
                with st.container():
                    if name in chosen:
                        _draw(snapshot, further[name])
        if current_filters(snapshot):
            st.button("Clear filters", icon=":material/filter_alt_off:", on_click=_clear, args=(columns,))


def filter_note(snapshot: "Snapshot") -> None:
    """Remind the reader of a page that it doesn't show everything."""
    place = st.container()
    if filters := current_filters(snapshot):
        place.caption(f":material/filter_alt: {escape(filters.describe())}. {_hides(snapshot, filters)}")


def filterables(snapshot: "Snapshot") -> list[Filterable]:
    table = snapshot.table
    return remembered_for_rows(snapshot, "filterable", lambda: filterable_columns(table) if len(table) else [])


def _keys(column: Filterable) -> list[str]:
    """The names in the address. The suffix keeps a column called `project`, say, apart from other settings."""
    suffixes = {"category": ["is"], "number": ["min", "max"], "date": ["in"]}[column.kind]
    return [f"{column.column}.{suffix}" for suffix in suffixes]


def _condition(column: Filterable) -> OneOf | Between | None:
    values = [st.session_state.get(key) for key in _keys(column)]
    if column.kind == "number":
        return Between(column.column, *values) if values != [None, None] else None
    if not values[0]:
        return None
    return OneOf(column.column, tuple(values[0])) if column.kind == "category" else Between(column.column, *values[0])


def _draw(snapshot: "Snapshot", column: Filterable) -> None:
    label = "Product id" if column.column == PRODUCT_ID else escape(column.column[:1].upper() + column.column[1:])
    keys = _keys(column)
    if column.kind == "category":
        too_many = column.distinct > MOST_OPTIONS
        st.multiselect(
            label,
            column.options,
            key=keys[0],
            bind="query-params",
            placeholder="All",
            select_all=False,
            accept_new_options=too_many,
            help=f"The {MOST_OPTIONS:,} commonest are listed. Type any other in full." if too_many else None,
        )
    elif column.kind == "number":
        ends = zip(st.columns(2, gap="xsmall"), keys, (f"{label} from", "to"), (column.low, column.high), strict=True)
        for place, key, words, end in ends:
            place.number_input(words, value=None, format="%g", placeholder=f"{end:g}", key=key, bind="query-params")
    else:
        years = range(column.high.year, column.low.year - 1, -1)[:_PRESET_YEARS]
        st.date_input(
            label,
            value=[],
            min_value=date(column.low.year, 1, 1),
            max_value=date(column.high.year, 12, 31),
            format="YYYY-MM-DD",
            key=keys[0],
            bind="query-params",
            quick_select_options={str(year): (date(year, 1, 1), date(year, 12, 31)) for year in years},
            help=f"The dates run from {column.low} to {column.high}.",
        )
    if condition := _condition(column):
        st.caption(_hides(snapshot, Filters((condition,))))


def _hides(snapshot: "Snapshot", filters: Filters) -> str:
    return remembered(snapshot, ("hidden", filters), lambda: filters.hidden(snapshot.table).describe())


def _clear(columns: list[Filterable]) -> None:
    for column in columns:
        for key in _keys(column):
            if key in st.session_state:
                st.session_state[key] = None if column.kind == "number" else []
