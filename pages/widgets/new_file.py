"""A file that is about to be added: each guess about it, the analyst's changes, and a preview."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pages.widgets.holdings import rows_table
from pages.widgets.text import counted, escape
from startrack_core.projects.project import Project
from startrack_core.reviews.choices import DAY_FIRST, MONTH_FIRST, ROLES, ZEROS_LOWEST, ZEROS_UNRATED, Choices, Question
from startrack_core.reviews.layout.guessing import Layout
from startrack_core.reviews.preview import Preview, preview_file
from startrack_core.reviews.wording import listed

_DRAFTS = "file drafts"
_MAIN_ROLES = ("text", "rating", "product", "date")
_ROLE_TOOLTIPS = {
    "text": "What the customer wrote. A file with pros and cons can do without it.",
    "rating": "The customer's stars, score or label. Reviews without one are rated by the model.",
    "product": "What is ranked. With no such column, the file's name is the product.",
    "date": "When the review was written. Trends need it.",
    "title": "The review's headline.",
    "pros": "What the customer liked, where the form asks for it apart.",
    "cons": "What the customer disliked, where the form asks for it apart.",
    "product_id": "With both an id and a name, reviews are grouped by the id and shown under the name.",
    "author": "Only used to tell a repeated review from two that are alike.",
    "id": "Rows with the same id are one review, and count once.",
    "status": "Rows that it marks as rejected, spam or deleted are left out.",
}
_SCALES = ((1, 3), (1, 4), (1, 5), (0, 5), (1, 6), (1, 7), (1, 10), (0, 10), (0, 100))
_ANSWERS = {
    "date_order": ("Dates such as 01/02/2025", {DAY_FIRST: "Day first", MONTH_FIRST: "Month first"}),
    "zeros": ("A rating of 0 means", {ZEROS_UNRATED: "No rating", ZEROS_LOWEST: "The worst rating"}),
}


@dataclass
class Draft:
    """`guessed` is how the file reads with no choices, and `preview` how it reads with `choices`."""

    file: UploadedFile
    guessed: Preview
    choices: Choices
    preview: Preview
    remembered: bool = False
    outdated: bool = False
    revision: int = 0

    @property
    def name(self) -> str:
        """A second sheet of one workbook needs a name of its own, or it would replace the first."""
        sheets = [each.layout and each.layout.sheet for each in (self.guessed, self.preview)]
        return self.file.name if sheets[0] == sheets[1] else f"{self.file.name} ({sheets[1]})"

    def choose(self, choices: Choices) -> None:
        self.choices, self.outdated, self.revision = choices, True, self.revision + 1

    def widget(self, name: str, changed: Callable[[Any], Choices]) -> dict[str, Any]:
        """A widget's key and callback. Every change renews the keys, so that each widget shows what is now in force."""
        key = f"{self.file.file_id} {self.revision} {name}"
        return {"key": key, "on_change": lambda: self.choose(changed(st.session_state[key]))}


def drafts_for(files: Sequence[UploadedFile], project: Project | None) -> list[Draft]:
    """Each file is read again only when a choice about it has changed."""
    known, drafts = st.session_state.get(_DRAFTS, {}), {}
    for file in files:
        with st.spinner(f"Reading {escape(file.name)}"):
            draft = drafts[file.file_id] = known[file.file_id] = known.get(file.file_id) or _new_draft(file, project)
            if draft.outdated:
                draft.preview, draft.outdated = preview_file(file.getvalue(), file.name, draft.choices), False
    st.session_state[_DRAFTS] = drafts
    return list(drafts.values())


def _new_draft(file: UploadedFile, project: Project | None) -> Draft:
    guessed = preview_file(file.getvalue(), file.name, Choices())
    saved = project.remembered_choices(guessed.layout.signature) if project and guessed.layout else None
    if saved and guessed.layout and saved.sheet not in guessed.layout.sheets:
        saved = replace(saved, sheet=None)
    if saved and saved != Choices() and (preview := preview_file(file.getvalue(), file.name, saved)).layout:
        return Draft(file, guessed, saved, preview, remembered=True)
    return Draft(file, guessed, Choices(), guessed)


def draft_card(draft: Draft) -> None:
    preview, layout = draft.preview, draft.preview.layout
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{escape(draft.file.name)}**{_summary(draft)}", width="stretch")
            if draft.choices != Choices():
                st.button(
                    "Guess again",
                    type="tertiary",
                    icon=":material/restart_alt:",
                    key=f"{draft.file.file_id} reset",
                    help="Forget your choices for this file.",
                    on_click=draft.choose,
                    args=(Choices(),),
                )
        _show_problem(draft)
        if layout is None:
            return
        _role_boxes(draft, layout, _MAIN_ROLES)
        others = [role for role in ROLES if role not in _MAIN_ROLES]
        found = " · ".join(
            f"{ROLES[role]}: {escape(layout.roles[role][:30])}" for role in others if role in layout.roles
        )
        with st.expander(
            f"More columns and settings{f' :gray[({found})]' * bool(found)}", key=f"{draft.file.file_id} more"
        ):
            _role_boxes(draft, layout, others)
            _settings(draft, layout)
        if preview.strays:
            st.warning(
                f"{counted(sum(preview.strays.values()), 'row')} will be left out for a rating that doesn't fit the "
                f"scale: {escape(listed(preview.strays, 4))}. The scale is under More columns and settings.",
                icon=":material/warning:",
            )
        if preview.rows is None:
            st.caption("The first rows, as they are in the file")
            st.dataframe(layout.first_rows.head(20), hide_index=True, height=215, alt="The file's first rows")
        else:
            rows_table(preview.rows, "The first rows as they will be read", most_height=215)
        for note in preview.notes:
            st.caption(escape(note))


def _summary(draft: Draft) -> str:
    preview, layout = draft.preview, draft.preview.layout
    parts = [f"sheet “{layout.sheet}”"] if layout and len(layout.sheets) > 1 else []
    if preview.rows is not None:
        scale = preview.scale
        parts += [
            counted(preview.total, "row"),
            f"rated from {scale.names[0]} to {scale.names[-1]}" if scale else "no ratings",
        ]
    if draft.remembered and not draft.revision:
        parts.append("read with your choices from last time")
    return "".join(f" · {escape(part)}" for part in parts)


def _show_problem(draft: Draft) -> None:
    problem = draft.preview.problem
    if isinstance(problem, Question):
        st.warning(escape(problem.prompt), icon=":material/help:")
        if problem.labels:
            _order_labels(draft, problem.labels, ())
        elif problem.options:
            options = problem.options
            answer = draft.widget("answer", lambda said: replace(draft.choices, **{problem.choice: options[said]}))
            st.radio("Your answer", list(options), index=None, horizontal=True, label_visibility="collapsed", **answer)
    elif problem:
        advice = "" if draft.revision else " Wrong file? Remove it with the × beside its name above."
        st.error(escape(f"{problem}{advice}"), icon=":material/error:")


def _order_labels(draft: Draft, labels: Sequence[str], order: Sequence[str]) -> None:
    key = f"{draft.file.file_id} {draft.revision} labels"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        picked = st.multiselect(
            "The ratings, from worst to best",
            labels,
            default=order,
            key=key,
            placeholder="Pick the worst first",
            select_all=False,
            help="Rows with a label that you leave out are set aside and reported.",
        )
        if st.button("Use this order", key=f"{key} done", disabled=len(picked) < 2 or picked == list(order)):
            draft.choose(replace(draft.choices, labels=tuple(picked)))
            st.rerun()


def _role_boxes(draft: Draft, layout: Layout, roles: Sequence[str]) -> None:
    def box(role: str) -> None:
        nothing = "(none)"
        if role == "product":
            nothing = "(by its id)" if "product_id" in layout.roles else "(the file's name)"
        names = ["", *layout.names]
        st.selectbox(
            ROLES[role],
            names,
            index=names.index(layout.roles.get(role, "")),
            format_func=lambda name: name or nothing,
            help=_ROLE_TOOLTIPS[role],
            **draft.widget(role, lambda name: draft.choices.with_role(role, name or None)),
        )

    for start in range(0, len(roles), len(_MAIN_ROLES)):
        for column, role in zip(st.columns(len(_MAIN_ROLES)), roles[start:], strict=False):
            with column:
                box(role)


def _settings(draft: Draft, layout: Layout) -> None:
    choices, scale = draft.choices, draft.preview.scale
    with st.container(horizontal=True, vertical_alignment="bottom"):
        sheets = draft.guessed.layout.sheets if draft.guessed.layout else ()
        if len(sheets) > 1:
            sheet = draft.widget("sheet", lambda name: Choices(sheet=name))
            st.selectbox("Sheet", sheets, index=sheets.index(layout.sheet or ""), width=200, **sheet)
        if not layout.has_own_names:
            header = draft.widget("header", lambda row: Choices(sheet=choices.sheet, header_row=row))
            tooltip = "The row with the columns' names. Give 0 if there is none."
            st.number_input("Header row", min_value=0, value=layout.header.row, help=tooltip, width=130, **header)
        if "rating" in layout.roles and not (scale and scale.labels):
            ends = (scale.low, scale.high) if scale else choices.scale
            scales = sorted({*_SCALES, *([ends] if ends else [])}, key=lambda pair: pair[::-1])
            st.selectbox(
                "Scale",
                scales,
                index=scales.index(ends) if ends else None,
                format_func=lambda pair: f"{pair[0]:g} to {pair[1]:g}",
                help="The lowest and the highest rating that a customer could give.",
                width=130,
                **draft.widget("scale", lambda pair: replace(choices, scale=pair)),
            )
        for choice in _ANSWERS:
            if getattr(choices, choice):
                _earlier_answer(draft, choice)
        if layout.personal:
            st.checkbox(
                "Keep e-mail and IP addresses",
                value=choices.keep_personal,
                help=f"They are in {escape(listed(layout.personal))}. Unless you keep them, they are never saved.",
                **draft.widget("personal", lambda keep: replace(choices, keep_personal=keep)),
            )
    if scale and scale.labels:
        _order_labels(draft, [*scale.labels, *list(draft.preview.strays)[:20]], scale.labels)


def _earlier_answer(draft: Draft, choice: str) -> None:
    label, answers = _ANSWERS[choice]
    st.selectbox(
        label,
        list(answers),
        index=list(answers).index(getattr(draft.choices, choice)),
        format_func=answers.__getitem__,
        width=190,
        **draft.widget(choice, lambda answer: replace(draft.choices, **{choice: answer})),
    )
