"""The choice of method and the settings for training."""

from typing import Any

import streamlit as st

from pages.widgets.filters import remembered
from pages.widgets.glossary import TERMS
from pages.widgets.text import duration, escape
from startrack_core.language.lexicons import LEXICONS
from startrack_core.learning.decision import RULES
from startrack_core.learning.methods import METHODS, unavailable_reason
from startrack_core.projects.jobs import NewFile
from startrack_core.projects.snapshot import Snapshot

_REDUCTIONS = (0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1.0)
_AUTOMATIC = "The method's own choice"


def unavailable_methods(snapshot: Snapshot) -> dict[str, str]:
    """The methods that can't run on these reviews or on this computer, each with the reason."""
    reasons = remembered(
        snapshot, "methods", lambda: {name: unavailable_reason(name, snapshot.table) for name in METHODS}
    )
    return {name: reason for name, reason in reasons.items() if reason}


def deep_notice(snapshot: Snapshot) -> None:
    """Say what the deep method will cost, before it starts."""
    from startrack_core.learning.deep import deep_estimate

    with st.spinner("Estimating the time"):
        size, seconds = remembered(snapshot, "deep estimate", lambda: deep_estimate(snapshot.table))
    download = f"first downloads {size / 10**6:,.0f} MB, once, and then " if size else ""
    st.info(
        f"This method {download}takes about {duration(seconds)} here. Your reviews stay on this computer.",
        icon=":material/schedule:",
    )


def choose_method(snapshot: Snapshot, scope: str) -> str:
    """Starts on the method of the model in use. `scope` keeps each project's choices apart."""
    reasons = unavailable_methods(snapshot)
    offered = [name for name in METHODS if name not in reasons]
    in_use = snapshot.model.method if snapshot.model and snapshot.model.method in offered else offered[0]
    method = st.radio(
        "Method",
        offered,
        index=offered.index(in_use),
        format_func=lambda name: escape(METHODS[name].title),
        captions=[escape(METHODS[name].good_for) for name in offered],
        key=f"method {scope}",
        persist_state="session",
        help="Not sure? Keep the first. The Accuracy page can compare them on your own reviews.",
    )
    for name, reason in reasons.items():
        st.caption(f":material/block: **{escape(METHODS[name].title)}** is unavailable. {escape(reason)}")
    return method


def choose_settings(snapshot: Snapshot, scope: str) -> dict[str, Any]:
    """Arguments for the training job. They start as the model in use had them, so that training again keeps them."""
    before = snapshot.model.settings if snapshot.model else {}
    st.markdown("**Lexicons**", help=TERMS["lexicon"])
    lexicons = []
    for name, lexicon in LEXICONS.items():
        switch, terms = st.columns([1, 3], vertical_alignment="center")
        was_on = name in before.get("lexicons", LEXICONS)
        if switch.toggle(lexicon.name, was_on, key=f"{name} {scope}", persist_state="session"):
            lexicons.append(name)
        terms.caption(escape(lexicon.terms))

    left, right = st.columns(2)
    rules, reductions = [None, *RULES], [None, *_REDUCTIONS]
    rule = left.radio(
        "How to pick the star",
        rules,
        index=rules.index(before.get("rule")),
        format_func=lambda name: name.replace("-", " ").capitalize() if name else _AUTOMATIC,
        captions=["Unbiased, unless the method has a way of its own.", *map(escape, RULES.values())],
        key=f"rule {scope}",
        persist_state="session",
        help="The model gives each star level a probability. This is how one predicted star is chosen from them.",
    )
    reduction = right.selectbox(
        "Features to keep",
        reductions,
        index=reductions.index(before.get("reduction")) if before.get("reduction") in reductions else 0,
        format_func=lambda share: f"{100 * share:g}%" if share else _AUTOMATIC,
        placeholder=_AUTOMATIC,
        key=f"reduction {scope}",
        persist_state="session",
        help=f"The reduction level. {TERMS['reduction level']}",
    )
    file = right.file_uploader(
        "Your own appraisal lexicon",
        type=["tsv", "csv", "txt"],
        max_upload_size=10,
        disabled="appraisal" not in lexicons,
        help="A table with the columns word, pos, orientation, force and attitude. It replaces the built-in one.",
    )
    own_file = {"files": [NewFile(file.name, file.getvalue())]} if file and "appraisal" in lexicons else {}
    return {"lexicons": lexicons, "rule": rule, "reduction": reduction} | own_file
