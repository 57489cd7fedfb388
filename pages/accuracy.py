"""How far the predicted stars can be trusted."""

import numpy as np
import streamlit as st

from pages.widgets.checks import show_checks
from pages.widgets.filters import current_filters, filter_note, remembered
from pages.widgets.glossary import TERMS
from pages.widgets.measures import confusion_chart, confusion_download, headline, measure_tables
from pages.widgets.review_card import show_reviews
from pages.widgets.session import empty_state, need_model, open_page
from pages.widgets.text import counted, escape
from startrack_core.analysis.measures import Measures, confusion_rows, measure_table


def show_confusion(measures: Measures) -> None:
    st.header("Where it goes wrong", anchor=False, help=f"The confusion table. {TERMS['confusion table']}")
    if not has_reviews:
        confusion_chart(measures, "confusion")
        confusion_download(measures, "accuracy")
        return
    st.caption("Reviews by true and predicted stars, with their share of all. Click a cell to read its reviews.")
    names = snapshot.scale.names
    confusion_chart(measures, "confusion", on_click=lambda cell: st.session_state.update(cell=cell))
    below = st.container(horizontal=True, vertical_alignment="bottom")
    cell = below.selectbox(
        "Read the reviews in a cell",
        [(int(true), int(predicted)) for true, predicted in np.argwhere(measures.counts)],
        index=None,
        format_func=lambda cell: f"Truly {names[cell[0]]}, predicted {names[cell[1]]}",
        placeholder="Click a cell above, or choose one",
        key="cell",
        width=420,
    )
    with below:
        confusion_download(measures, "accuracy")
    if cell:
        st.subheader(counted(measures.counts[cell], "review"), anchor=False)
        show_reviews(snapshot, rows[confusion_rows(held_out, snapshot.scale, cell, kept)], key=f"cell {cell}")


project = open_page("Accuracy")
snapshot = need_model("This page shows how far to trust the model.")
assert project is not None and snapshot.held_out is not None
held_out, filters = snapshot.held_out, current_filters(snapshot)
rows = held_out["row"].to_numpy()
has_reviews = bool((rows >= 0).all())
kept = filters.mask(snapshot.table)[rows] if has_reviews else np.ones(len(rows), dtype=bool)

if held_out.empty:
    empty_state(
        "Accuracy is measured against true stars, and no review here has any. "
        "Add a rated file, or rate some reviews yourself on the Reviews page.",
        "Add rated reviews",
        "data",
    )
if has_reviews:
    filter_note(snapshot)
else:
    st.info("No review here has stars, so these figures come from the reviews that the model learned from elsewhere.")
if kept.any():
    measures = remembered(snapshot, ("accuracy", filters), lambda: measure_table(held_out, snapshot.scale, kept))
    st.markdown(f"#### {escape(measures.verdict())}", help=TERMS["held out"], anchors=False)
    headline(measures)
    show_confusion(measures)
    st.header("The measures", anchor=False)
    measure_tables(measures, "accuracy")
else:
    st.info("The filters leave no rated review to measure. Widen or clear them in the sidebar.")
show_checks(project, snapshot)
