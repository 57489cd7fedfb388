"""Reviews to read, a page at a time: each with its stars, its opinion phrases and what swayed the model."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import streamlit as st
from numpy.typing import NDArray

from pages.widgets import review_html
from pages.widgets.groups import own_names
from pages.widgets.projects import current_project
from pages.widgets.review_html import Review
from startrack_core.analysis.aspect_tones import judging_phrases
from startrack_core.analysis.pushes import strongest_pushes
from startrack_core.analysis.wordings import text_of
from startrack_core.errors import StarTrackError
from startrack_core.projects.snapshot import Snapshot
from startrack_core.reviews.scale import Scale

if TYPE_CHECKING:
    from startrack_core.learning.rater import StarRater

PAGE_SIZE = 6
_QUOTES = 4
_STYLE = Path(__file__).with_suffix(".css")
_NOWHERE = pd.DataFrame(columns=["review", "field", "start", "end"])
# The number makes each page's script a new one, which the browser then runs.
_SCROLL_TO_FIRST = '<script>document.querySelector(".first-card").scrollIntoView() /* {} */</script>'
_PUSHES = "A push is in points of the model's score, not in stars."


def show_reviews(
    snapshot: Snapshot,
    rows: NDArray[np.intp],
    *,
    key: str,
    places: Callable[[NDArray[np.intp]], pd.DataFrame] | None = None,
    controls: Callable[[Review], None] | None = None,
) -> None:
    """Draw the reviews at some row positions. Another `key` starts again at the first page.

    `places` says what to mark in the rows of one page (review, field, start, end); `controls` draws under each card.
    """
    if not len(rows):
        return
    project, rater = current_project(), snapshot.rater
    own = own_names(project, snapshot) if project else set()
    st.html(_STYLE)
    _html(f'<span class="faint first-card">{review_html.LEGEND} {_PUSHES if rater else ""}</span>')
    cards = st.container()
    page = _page(len(rows), PAGE_SIZE, key)
    shown = rows[page]
    if st.session_state.get(f"shown of {key}", page) != page:
        st.html(_SCROLL_TO_FIRST.format(page.start), unsafe_allow_javascript=True)
    st.session_state[f"shown of {key}"] = page
    texts = text_of(snapshot.table, shown)
    phrases, found = judging_phrases(texts, snapshot.index.lexicons), places(shown) if places else _NOWHERE
    for position, (row, review) in enumerate(zip(shown, snapshot.table.iloc[shown].to_dict("records"), strict=True)):
        words = review_html.heading(review, snapshot.scale, review["product"] in own)
        words += review_html.body(review, phrases[phrases["review"] == position], found[found["review"] == row])
        if rater and pd.notna(review["predicted_stars"]):
            words += _pushes(snapshot.model and snapshot.model.id, texts.iloc[position].to_dict(), rater)
        with cards.container(border=True, gap="xsmall"):
            _card(words, review, snapshot.scale)
            if controls:
                controls(review)


def show_typed_review(snapshot: Snapshot, review: Review, pushes: pd.DataFrame) -> None:
    """Draw a text that is in no table. `review` holds its fields and its prediction."""
    st.html(_STYLE)
    words = review_html.body(review, judging_phrases(pd.DataFrame([review]), snapshot.index.lexicons), _NOWHERE)
    with st.container(border=True):
        _card(words + review_html.pushes(pushes), review, snapshot.scale)
    _html(f'<span class="faint">{review_html.LEGEND} {_PUSHES}</span>')


def show_quotes(snapshot: Snapshot, places: pd.DataFrame, colour: str, *, key: str, with_product: bool) -> None:
    """Draw a few words around each of some places (review, field, start, end)."""
    st.html(_STYLE)
    quotes = st.container()
    shown = places.iloc[_page(len(places), _QUOTES, key, buttons=5)]
    reviews = snapshot.table.iloc[shown["review"]].to_dict("records")
    with quotes:
        pairs = zip(reviews, shown.itertuples(), strict=True)
        _html(
            "".join(review_html.quote(review, snapshot.scale, place, colour, with_product) for review, place in pairs)
        )


def show_chips(scale: Scale, lines: list[tuple[float, str, list[tuple[str, str]]]], nothing: str) -> None:
    """Draw a line for each (stars, note, chips). A chip is some words and their tooltip."""
    st.html(_STYLE)
    _html("".join(review_html.level_line(scale, *line, nothing) for line in lines))


@st.cache_data(max_entries=600, show_spinner=False)
def _pushes(model_id: object, texts: dict[str, str], _rater: "StarRater") -> str:
    try:
        return review_html.pushes(strongest_pushes(texts, _rater.explain(pd.DataFrame([texts])).contributions))
    except StarTrackError:  # a deep model can't run without its extra, but its reviews can still be read
        return ""


def _card(words: str, review: Review, scale: Scale) -> None:
    rated = pd.notna(review["predicted_stars"])
    verdict = f'<div class="verdict">{review_html.prediction(review, scale)}</div>' if rated else ""
    _html(f'<div class="review"><div class="words">{words}</div>{verdict}</div>')


def _html(content: str) -> None:
    st.html(f'<div class="reviews">{content}</div>')


def _page(items: int, size: int, key: str, buttons: int = 7) -> slice:
    pages, key = -(-items // size), f"page of {key}"
    if pages <= 1:
        return slice(0, size)
    if st.session_state.get(key, 1) > pages:  # the list has shrunk, as a queue does
        st.session_state[key] = pages
    page = st.pagination(pages, key=key, max_visible_pages=buttons)
    return slice((page - 1) * size, page * size)
