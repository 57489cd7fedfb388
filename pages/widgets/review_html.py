"""The parts of a review's card, as HTML. Every piece of the user's text is escaped here."""

from collections.abc import Mapping
from html import escape
from typing import Any

import pandas as pd

from pages.widgets.text import highlight
from startrack_core import palette
from startrack_core.reviews.scale import Scale
from startrack_core.reviews.schema import TEXT_FIELDS, probability_columns

Review = Mapping[Any, Any]
Span = tuple[int, int, str]

PRAISE, COMPLAINT = palette.translucent(palette.HIGH, 0.3), palette.translucent(palette.LOW, 0.32)
FOUND = palette.translucent("#E6C800", 0.42)
LEGEND = (
    f'Opinion phrases are marked as <mark style="background:{PRAISE}">praise</mark> or '
    f'<mark style="background:{COMPLAINT}">complaint</mark>.'
)
_NOT_THE_LIKELIEST = "<br>The prediction weighs all of these, so it need not be the likeliest."
_EXCERPT, _LEAD_IN = 520, 160
_QUOTE_BEFORE, _QUOTE_AFTER = 90, 130


def level_name(scale: Scale, stars: float) -> str:
    """As in "4 ★", "8.3 ★" and "Satisfied"."""
    return scale.names[int(scale.nearest(stars))] if scale.labels else f"{round(stars, 2):g} ★"


def heading(review: Review, scale: Scale, own: bool) -> str:
    """The stars that people gave, the product and the date."""
    parts = [
        _stars(review[column], scale, who)
        for column, who in (("rating", "customer"), ("correction", "you"))
        if pd.notna(review[column])
    ]
    name = f"<bdi>{escape(review['product'])}</bdi>"
    parts = parts or ['<span class="chip faint">No stars</span>']
    parts.append(f'<b style="color:{palette.OWN_BRAND}">◆ {name}</b>' if own else name)
    source = f"{review['source_file']}, row {review['source_row']}"
    day = f"{review['date']:%Y-%m-%d} · " if pd.notna(review["date"]) else ""
    return (
        f'<div class="review-head">{" ".join(parts)} <span class="faint">{day}<bdi>{escape(source)}</bdi></span></div>'
    )


def body(review: Review, phrases: pd.DataFrame, found: pd.DataFrame) -> str:
    """The text fields with their opinion `phrases` marked, and above those the places `found`."""
    parts = []
    for field in TEXT_FIELDS:
        if not (text := review.get(field, "")).strip():
            continue
        wanted = [(start, end, FOUND) for start, end in found.loc[found["field"] == field, ["start", "end"]].to_numpy()]
        opinions = [
            (int(start), int(end), PRAISE if tone > 0 else COMPLAINT)
            for start, end, tone in phrases.loc[phrases["field"] == field, ["start", "end", "tone"]].to_numpy()
            if not any(start < last and first < end for first, last, _ in wanted)
        ]
        label = f'<span class="faint">{field.capitalize()}</span>' if field in ("pros", "cons") else ""
        focus = min(wanted, default=(0, 0, ""))
        parts.append(f'<div class="review-{field}">{label}{_folded(text, wanted + opinions, focus)}</div>')
    return "".join(parts) or '<span class="faint">Stars without text.</span>'


def quote(review: Review, scale: Scale, place: Any, colour: str, with_product: bool) -> str:
    """A phrase with the words around it, and under it whose review it is from."""
    text, span = review[place.field], (place.start, place.end, colour)
    window = _window(text, [span], place.start - _QUOTE_BEFORE, place.end + _QUOTE_AFTER)
    source = [
        level_name(scale, review["rating"]) if pd.notna(review["rating"]) else "Not rated",
        f"<bdi>{escape(review['product'])}</bdi>" * with_product,
        f"{review['date']:%Y-%m-%d}" if pd.notna(review["date"]) else "",
        f"under {place.field}" if place.field in ("pros", "cons") else "",
    ]
    return f'<div class="review-quote">{window}<span class="faint">{" · ".join(filter(None, source))}</span></div>'


def prediction(review: Review, scale: Scale) -> str:
    """The predicted stars, over a bar for each level's probability."""
    colours = palette.star_colours(len(scale.levels))
    bars = "".join(
        f'<div title="{escape(name)}: {review[column]:.0%}"><small>{100 * review[column]:.0f}</small>'
        f'<i style="height:{1 + 34 * review[column]:.0f}px;background:{colour}"></i><span>{level:g}</span></div>'
        for name, level, column, colour in zip(
            scale.names, scale.levels, probability_columns(len(colours)), colours, strict=True
        )
    )
    outdone = any(review[column] > review["confidence"] + 0.05 for column in probability_columns(len(colours)))
    return (
        f"<div>Predicted <b>{escape(level_name(scale, review['predicted_stars']))}</b> "
        f'<span class="faint">{review["confidence"]:.0%} likely</span></div><div class="review-bars">{bars}</div>'
        f'<div class="faint">Chance of each level, %{_NOT_THE_LIKELIEST * outdone}</div>'
    )


def pushes(found: pd.DataFrame) -> str:
    """The rows of `strongest_pushes`, as a line for each direction."""
    lines = []
    for label, own in (("▲ Pushed up by", found[found["push"] > 0]), ("▼ Pushed down by", found[found["push"] < 0])):
        chips = [
            f'<span class="chip"><bdi>{escape(words)}</bdi> <span class="faint">{push:+.2f}</span></span>'
            for words, push in zip(own["words"], own["push"], strict=True)
        ]
        if chips:
            lines.append(f'<div><span class="faint">{label}</span> {" ".join(chips)}</div>')
    return f'<div class="review-pushes">{"".join(lines)}</div>'


def level_line(scale: Scale, stars: float, note: str, chips: list[tuple[str, str]], nothing: str) -> str:
    words = [f'<span class="chip" title="{escape(tip)}"><bdi>{escape(text)}</bdi></span>' for text, tip in chips]
    listed = "".join(words) or f'<span class="faint">{nothing}</span>'
    return (
        f'<div class="level-line"><div>{_stars(stars, scale)} <span class="faint">{note}</span></div>'
        f"<div>{listed}</div></div>"
    )


def _stars(stars: float, scale: Scale, who: str = "") -> str:
    colour = palette.translucent(palette.star_colours(len(scale.levels))[int(scale.nearest(stars))], 0.35)
    return f'<span class="chip" style="background:{colour}"><b>{escape(level_name(scale, stars))}</b> {who}</span>'


def _folded(text: str, spans: list[Span], focus: Span) -> str:
    """A long text shows the part around `focus`, and opens in full on a click."""
    if len(text) <= _EXCERPT + _LEAD_IN:
        return highlight(text, spans)
    start = 0 if focus[1] < _EXCERPT - _LEAD_IN else min(focus[0] - _LEAD_IN, len(text) - _EXCERPT)
    excerpt = _window(text, spans, start, max(start + _EXCERPT, focus[1]))
    return (
        f'<div class="excerpt">{excerpt}</div><details><summary>Whole text</summary>{highlight(text, spans)}</details>'
    )


def _window(text: str, spans: list[Span], start: int, end: int) -> str:
    """Part of a text, widened to whole words."""
    start = text.rfind(" ", max(start - 20, 0), start + 1) + 1 or start if start > 20 else 0
    end = min(max(text.find(" ", end, end + 20), end), len(text))
    before, after = "… " * (start > 0), " …" * (end < len(text))
    shift = len(before) - start
    inside = [(first + shift, last + shift, colour) for first, last, colour in spans if start <= first and last <= end]
    return highlight(before + text[start:end] + after, inside)
