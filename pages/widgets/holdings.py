"""What a project holds: every row by its status, the files, and the merged products."""

from typing import Any

import pandas as pd
import streamlit as st

from pages.widgets.downloads import download_table
from pages.widgets.jobs import job_button
from pages.widgets.text import counted, escape
from startrack_core.projects.contents import Upload
from startrack_core.projects.project import Project
from startrack_core.projects.snapshot import Snapshot
from startrack_core.reviews.choices import ROLES
from startrack_core.reviews.report import MEANINGS, Report
from startrack_core.reviews.schema import COUNTED, STANDARD_COLUMNS, TEXT_FIELDS

_ROWS_SHOWN = 500
_PLACE = ["source_file", "source_row"]


def show_holdings(project: Project, snapshot: Snapshot) -> None:
    st.header("In this project", anchor=False)
    for warning in snapshot.warnings:
        st.warning(escape(warning), icon=":material/warning:")
    _accounting(snapshot.report)
    st.subheader("Files", anchor=False)
    for upload in project.contents().uploads:
        _file_line(project, upload, [note for note in snapshot.notes if note.startswith(f"{upload.name}: ")])
    st.subheader("Merge products", anchor=False)
    _merging(project, snapshot)


def rows_table(rows: pd.DataFrame, description: str, most_height: int = 320) -> None:
    """Rows of reviews under plain headings."""
    columns: dict[str, Any] = {
        **{field: st.column_config.TextColumn(ROLES[field], width="medium") for field in TEXT_FIELDS},
        "title": st.column_config.TextColumn("Title", width=140),
        "product": st.column_config.TextColumn("Product", width=140),
        "rating": st.column_config.NumberColumn("Rating", format="%g"),
        "date": st.column_config.DateColumn("Date", format="D MMM YYYY"),
        "source_file": "File",
        "source_row": st.column_config.NumberColumn("Row", help="As a spreadsheet numbers the file's rows."),
        "status": "Counts as",
        "status_reason": "Left out because",
    }
    cut = {field: rows[field].str.slice(0, 2_000) for field in TEXT_FIELDS if field in rows}
    height = min(most_height, 35 * len(rows) + 38)
    st.dataframe(
        rows.assign(**cut), hide_index=True, column_config=columns, height=height, placeholder="", alt=description
    )


def _accounting(report: Report) -> None:
    counts = {status: count for status, count in report.counts.items() if count}
    status = st.pills(
        f"What became of the {counted(sum(counts.values()), 'row')}. Pick a group to see its rows.",
        list(counts),
        format_func=lambda status: f"**{counts[status]:,}** {status}",
        key="row group",
        help="\n\n".join(f"**{status.capitalize()}**: {meaning}" for status, meaning in MEANINGS.items()),
    )
    if status not in counts:
        return
    rows = report.rows(status)[[*_PLACE, *["status_reason"] * (status not in COUNTED), *STANDARD_COLUMNS]]
    first = rows.head(_ROWS_SHOWN)
    st.caption(
        MEANINGS[status] + f" Here are the first {_ROWS_SHOWN}; the download has all." * (len(rows) > len(first))
    )
    rows_table(first.loc[:, (first.notna() & first.ne("")).any()], f"The rows that are {status}")
    download_table(rows, f"{status} rows")


def _file_line(project: Project, upload: Upload, notes: list[str]) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        with st.container(gap=None):
            st.markdown(f"**{escape(upload.name)}** · {counted(upload.rows, 'row')} · added {upload.added[:10]}")
            roles = [f"{ROLES[role]}: {name[:40]}" for role, name in upload.reading["roles"].items()]
            for line in (" · ".join(roles), *(note.removeprefix(f"{upload.name}: ") for note in notes)):
                st.caption(escape(line))
        with st.popover("Take back", icon=":material/undo:", key=f"take back {upload.id}"):
            st.markdown(
                f"Remove the rows of **{escape(upload.name)}** from this project? Your own file stays as it is."
            )
            removal = {"upload": upload.id}
            job_button("Remove the file", project, "remove-upload", removal, type="primary", key=f"remove {upload.id}")


def _merging(project: Project, snapshot: Snapshot) -> None:
    key = f"merge {snapshot.reviews_version}"
    names, name, button = st.columns([3, 2, 1], vertical_alignment="bottom")
    picked = names.multiselect(
        "Names of one product",
        sorted(snapshot.table["product"].unique().tolist(), key=str.casefold),
        key=key,
        placeholder="Pick two or more names",
        select_all=False,
        help="Two files may name one product differently. Merged names are ranked as one, in later files too.",
    )
    into = name.selectbox("Show it as", picked, accept_new_options=True, placeholder="Its name", disabled=not picked)
    button.button(
        "Merge",
        disabled=not into or picked == [into],
        width="stretch",
        on_click=project.merge_products,
        args=(picked, into),
    )
    for old, new in project.merges().items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"“{escape(old)}” counts as “{escape(new)}”.", width="content")
            st.button("Undo", type="tertiary", key=f"unmerge {old}", on_click=project.unmerge_product, args=(old,))
