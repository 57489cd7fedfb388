"""Choosing what to compare (products, brands...), and marking the analyst's own."""

import streamlit as st

from pages.widgets.filters import filterables, remembered
from pages.widgets.text import escape
from startrack_core.analysis.filters import BLANK, group_columns
from startrack_core.analysis.own import own_groups
from startrack_core.projects.project import Project
from startrack_core.projects.snapshot import Snapshot

TREND = "Score and trend"


def group_choices(snapshot: Snapshot) -> list[str]:
    return group_columns(filterables(snapshot), len(snapshot.table))


def choose_grouping(snapshot: Snapshot, label: str, key: str) -> str:
    """A choice of "product" or a category to roll products up by. It is drawn only if there is a category."""
    choices = group_choices(snapshot)
    if len(choices) == 1:
        return choices[0]
    tooltip = "Single products, or all the reviews of each brand or other category together."
    return st.selectbox(label, choices, key=key, bind="query-params", help=tooltip, width=170)


def own_names(project: Project, snapshot: Snapshot, by: str = "product") -> set[str]:
    """Which products, or values of `by`, the analyst has marked as their own."""
    own = project.setting("own", None)
    return remembered(snapshot, ("own", own, by), lambda: own_groups(snapshot.table, own, by))


def own_brand_button(project: Project, snapshot: Snapshot) -> None:
    """Lets the analyst say which brand, or which products, are theirs. The project keeps the answer."""
    groupings = group_choices(snapshot)
    options = {column.column: column.options for column in filterables(snapshot) if column.column in groupings}
    if not options:
        return
    saved = project.setting("own", None)
    saved = saved if saved and saved["column"] in options else {"column": None, "values": []}
    label = f"Yours: {escape(', '.join(saved['values'])[:24])}" if saved["values"] else "Mark your brand"
    with st.popover(label, icon=":material/flag:", key="own brand", help="Yours will stand out on every page."):
        columns = list(options)
        likely = saved["column"] or next((name for name in columns if "brand" in name.lower()), columns[0])
        column = st.selectbox("Mark by", columns, columns.index(likely), key=f"own column {project.id}")
        marked = saved["values"] if column == saved["column"] else []
        key = f"own values {project.id} {column}"
        st.session_state[key] = marked  # another tab may have changed it
        st.multiselect(
            "Yours",
            list(dict.fromkeys([*(option for option in options[column] if option != BLANK), *marked])),
            key=key,
            select_all=False,
            on_change=lambda: project.set_setting("own", {"column": column, "values": st.session_state[key]}),
        )


def product_link(names: list[str], by: str, label: str, trend: bool = False) -> None:
    """A link to the strengths and weaknesses of some products or groups, or to their `trend`."""
    query = {"products": names} | ({"group": [by]} if by != "product" else {}) | ({"view": [TREND]} if trend else {})
    st.page_link("pages/products.py", label=label, icon=":material/compare_arrows:", query_params=query)
