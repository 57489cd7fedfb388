"""The Excel workbook: all of a project's answers under one set of filters."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from startrack_core.analysis.aspect_tables import aspect_table, common_complaints
from startrack_core.analysis.aspects import find_aspects
from startrack_core.analysis.changes import default_periods, what_changed
from startrack_core.analysis.drivers import star_drivers
from startrack_core.analysis.filters import Filters, Mask
from startrack_core.analysis.likeness import unfamiliar_warning
from startrack_core.analysis.measures import measure_table
from startrack_core.analysis.own import own_groups
from startrack_core.analysis.rankings import rank_products
from startrack_core.analysis.stars import TONE_SCALE, has_stars
from startrack_core.errors import StarTrackError
from startrack_core.progress import Progress, portion, silent
from startrack_core.projects.project import Project
from startrack_core.projects.sheets import Book, Sheet, open_book
from startrack_core.projects.snapshot import Snapshot
from startrack_core.projects.workbook.chart import add_ranking_chart
from startrack_core.projects.workbook.columns import SHARE, readable
from startrack_core.projects.workbook.method import write_method
from startrack_core.projects.workbook.rows import write_rows


@dataclass(frozen=True)
class _View:
    project: Project
    snapshot: Snapshot
    filters: Filters
    by: str

    @cached_property
    def rows(self) -> Mask:
        return self.filters.mask(self.snapshot.table)

    @cached_property
    def own(self) -> dict[str, Any] | None:
        return self.project.setting("own")

    def write(self, sheet: Sheet, table: pd.DataFrame, by: str | None = None, *, frozen: bool = True) -> None:
        own = own_groups(self.snapshot.table, self.own, by) if by else set()
        shown, formats = readable(table, self.snapshot.scale, by)
        sheet.table(shown, formats, own=own, frozen=frozen)

    def caption(self) -> str:
        included = f"Only where {self.filters.describe()}" if self.filters else "All reviews"
        return f"{included}. The sheet “Method” explains each column."


def write_workbook(
    project: Project,
    snapshot: Snapshot,
    path: Path,
    *,
    filters: list[dict[str, Any]] | None = None,
    by: str = "product",
    progress: Progress = silent,
) -> list[str]:
    """`filters` is `Filters.to_json()`. Returns what the analyst should know about Excel's limits."""
    view = _View(project, snapshot, Filters.from_json(filters), by)
    if missing := {by, *(condition.column for condition in view.filters.conditions)} - set(snapshot.table):
        raise StarTrackError(f"The reviews no longer have a column “{missing.pop()}”. Clear the filters and try again.")
    if not view.rows.any():
        raise StarTrackError("No review passes the filters, so the workbook would be empty. Loosen them and try again.")
    with open_book(path) as book:
        progress("Ranking", 0)
        _rankings(book, view, by, "Rankings")
        if view.own and view.own["column"] != by and view.own["column"] in snapshot.table:
            _rankings(book, view, view.own["column"], "Your brand")
        write_rows(book, project, snapshot, view.rows, portion(progress, 0.05, 0.65))
        progress("Finding star drivers and aspects", 0.65)
        _drivers(book, view)
        _aspects(book, view)
        progress("Finding what changed", 0.75)
        _changes(book, view)
        _accuracy(book, view)
        write_method(book, project, snapshot, view.filters)
        progress("Packing the workbook", 0.8)
    return book.notes


def _rankings(book: Book, view: _View, by: str, name: str) -> None:
    snapshot = view.snapshot
    ranking = rank_products(snapshot.table, snapshot.rater, scale=snapshot.scale, by=by, rows=view.rows)
    is_tone = "mean_tone" in ranking
    notes = [
        view.caption(),
        "No review has stars, so this ranks by the tone of the wording, from -1 to 1. Tone is not stars." * is_tone,
        snapshot.stale or "",
        unfamiliar_warning(snapshot.table, snapshot.rater, view.rows) or "",
    ]
    sheet = book.sheet(name)
    sheet.heading(f"Ranking by {by}", *notes)
    first = [*ranking.columns[:2], "score", "low", "high", "mean_tone" if is_tone else "mean_stars"]
    ranking = ranking[first + [column for column in ranking if column not in first]]
    own = own_groups(snapshot.table, view.own, by)
    add_ranking_chart(sheet, ranking, TONE_SCALE if is_tone else snapshot.scale, own, is_tone)
    view.write(sheet, ranking, by, frozen=False)


def _drivers(book: Book, view: _View) -> None:
    snapshot, sheet = view.snapshot, book.sheet("Star drivers")
    found = [
        star_drivers(snapshot.table, snapshot.index, snapshot.scale, view.rows, kinds=kinds)
        for kinds in (("lm",), ("phrase", "word group", "word"))
    ]
    drivers = pd.concat(found).drop(columns="column")
    if drivers.empty:
        return sheet.heading(
            "What marks each star level", "Too few of these reviews have stars for any phrase to tell."
        )
    sheet.heading("What marks each star level", view.caption())
    highest_first = drivers.sort_values(
        "stars", key=lambda names: -names.map(snapshot.scale.names.index), kind="stable"
    )
    view.write(sheet, highest_first)


def _aspects(book: Book, view: _View) -> None:
    table = view.snapshot.table
    aspects = find_aspects(table, view.snapshot.index, view.project.aspect_edits())
    by_group = aspect_table(aspects, table, view.rows, by=view.by)
    most_discussed = by_group["mentions"].groupby(by_group.iloc[:, 0]).transform("sum").mul(-1).argsort(kind="stable")
    for name, title, found, by in (
        ("Aspects", "Strengths and weaknesses", by_group.iloc[most_discussed], view.by),
        ("Complaints", "The commonest complaints", common_complaints(aspects, view.rows, top=20), None),
    ):
        sheet = book.sheet(name)
        sheet.heading(title, view.caption() if len(found) else "These reviews hold too few opinions to tell.")
        if len(found):
            view.write(sheet, found, by)


def _changes(book: Book, view: _View) -> None:
    snapshot, sheet = view.snapshot, book.sheet("What changed")
    periods = default_periods(snapshot.table, view.rows)
    if periods is None:
        return sheet.heading("What changed", "Comparing two periods takes reviews with at least two different dates.")
    changes = what_changed(
        snapshot.table, snapshot.scale, periods, rater=snapshot.rater, rows=view.rows, by=view.by, index=snapshot.index
    )
    compared = f"Comparing {periods.describe()}{', by tone' * changes.tone}. {view.caption()}"
    sheet.heading("What changed", changes.describe(view.by), compared, *changes.notes)
    if len(changes.groups):
        view.write(sheet, changes.groups, view.by)
    sheet = book.sheet("Changed phrases")
    nothing = "No phrase moved by more than chance explains." * changes.phrases.empty
    sheet.heading("Phrases that rose, fell or are new", nothing, compared)
    if len(changes.phrases):
        view.write(sheet, changes.phrases.drop(columns="column"))


def _accuracy(book: Book, view: _View) -> None:
    snapshot, sheet, title = view.snapshot, book.sheet("Accuracy"), "How far to trust the model"
    if snapshot.held_out is None:
        basis = "the stars that people gave" if has_stars(snapshot.table) else "tone"
        return sheet.heading(
            title, f"This project has no model, so nothing is predicted: the rankings rest on {basis}."
        )
    if snapshot.held_out.empty:
        return sheet.heading(title, "No review here has stars to check the model against.")
    measures = measure_table(snapshot.held_out, snapshot.scale)
    sheet.heading(title, measures.verdict(), "These figures are for all reviews with stars, whatever the filters.")

    def write(table: pd.DataFrame, number_format: str | None = None) -> None:
        shown, formats = readable(table, snapshot.scale)
        formats = dict.fromkeys(formats, number_format) if number_format else formats
        sheet.table(shown, formats, sortable=False, frozen=False)

    summary, shares = measures.summary().drop(columns="meaning"), ["exact", "within_one"]
    write(summary.loc[shares], SHARE)
    sheet.heading("How far off it is")
    write(summary.drop(index=shares))
    sheet.heading("True stars against predicted stars", "Each cell counts reviews. The diagonal is exactly right.")
    confusion = measures.confusion().rename(columns=lambda level: level if level == "Total" else f"Predicted {level}")
    write(confusion.rename_axis("True stars").reset_index())
    sheet.heading("Each star level")
    write(measures.by_level())
    if measures.ranking is not None:
        sheet.heading("Products put in the wrong order by predicted stars alone")
        write(measures.ranking)
