"""How a file would be read, for the analyst to confirm or change before it is added."""

from dataclasses import dataclass, field

import pandas as pd

from startrack_core.errors import StarTrackError
from startrack_core.reviews import products
from startrack_core.reviews.choices import Choices
from startrack_core.reviews.combining import scale_question
from startrack_core.reviews.formats.grid import FAULT
from startrack_core.reviews.formats.opening import Source, open_grids
from startrack_core.reviews.interpreting import Interpreter
from startrack_core.reviews.layout.guessing import Layout, body, guess_layout
from startrack_core.reviews.limits import check_review_count
from startrack_core.reviews.scale import Scale
from startrack_core.reviews.schema import STANDARD_COLUMNS

_ROWS_SHOWN = 50


@dataclass(frozen=True, eq=False)
class Preview:
    """As much as could be made out. `problem` is a `Question` or a refusal, and until it is gone `rows` is None.

    `rows` are the first ones as understood, and `strays` counts the cells that are not ratings, over the whole file.
    """

    layout: Layout | None
    problem: StarTrackError | None = None
    rows: pd.DataFrame | None = None
    total: int = 0
    scale: Scale | None = None
    strays: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def preview_file(source: Source, name: str, choices: Choices) -> Preview:
    """Go through the whole file, since its last row can raise a question, but keep only its start."""
    layout = None
    try:
        with open_grids(source, name, choices.sheet) as grids:
            grid, layout = guess_layout(grids, choices)
            interpreter = Interpreter.surveying(body(grid, layout.header), name, layout, choices)
        check_review_count(interpreter.total)
        ratings = interpreter.ratings
        if ratings.in_doubt and ratings.scale:
            raise scale_question(name, ratings.scale)  # now, since a later file may be on another scale
    except StarTrackError as problem:
        return Preview(layout, problem.with_traceback(None))
    cells = layout.first_rows.head(_ROWS_SHOWN).copy()
    cells[FAULT] = ""
    rows = interpreter.rows(cells)
    rows["product"] = products.named(rows, products.shown_names(products.mentions(rows)))
    shown = [column for column in STANDARD_COLUMNS if column in layout.roles or column == "product"]
    rows = rows[["source_row", *shown, "status"]]
    return Preview(layout, None, rows, interpreter.total, ratings.scale, interpreter.strays, interpreter.notes)
