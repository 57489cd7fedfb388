"""Showing the analyst's own text exactly as it was typed."""

import html
import re
from collections.abc import Iterable
from itertools import pairwise

import streamlit as st

from startrack_core.analysis.names import short_name

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit rewrites these after it has undone backslashes: emoji codes, links, e-mail addresses and arrows.
_REWRITTEN = re.compile(r":(?=[^\s:]+:|//|material/)|www(?=\.)|@(?=\w)|<(?=[-=])|-(?=[->])|[>~](?==)", re.IGNORECASE)
_INVISIBLE_BREAK = ":gray[]"


def escape(text: object) -> str:
    """For anything that reads Markdown: labels, captions, alerts, tooltips, headings. Gives one line."""
    line = " ".join(str(text).split())
    cuts = [0, *(match.end() for match in _REWRITTEN.finditer(line)), len(line)]
    pieces = (line[start:end] for start, end in pairwise(cuts))
    return _INVISIBLE_BREAK.join(_PUNCTUATION.sub(r"\\\g<0>", piece) for piece in pieces)


def plotly_text(text: object, longest: int | None = None) -> str:
    """For a chart's labels, legends and hover text, cut to `longest` characters.

    Pass it as data (`customdata`, `text`, `ticktext`), never inside a `hovertemplate`.
    """
    line = " ".join(str(text).split())
    if longest:
        line = short_name(line, longest)
    return html.escape(line, quote=False).replace("$", "&#36;").replace("%{", "%&#123;")


def highlight(text: str, spans: Iterable[tuple[int, int, str]] = ()) -> str:
    """HTML of `text` with each (start, end, CSS background colour) marked. Of overlapping spans the first wins."""
    parts, position = [], 0
    for start, end, colour in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start >= position and end > start:
            style = f"background:{html.escape(colour)};color:inherit;border-radius:3px;padding:0 1px"
            parts += [html.escape(text[position:start]), f'<mark style="{style}">{html.escape(text[start:end])}</mark>']
            position = end
    parts.append(html.escape(text[position:]))
    return f'<div dir="auto" style="white-space:pre-wrap;overflow-wrap:anywhere">{"".join(parts)}</div>'


def show_text(text: str, spans: Iterable[tuple[int, int, str]] = ()) -> None:
    """Draw a review's text, with its line breaks and in its own direction."""
    if text:
        st.html(highlight(text, spans))


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """As in "1 review" and "1,200 reviews"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def duration(seconds: float) -> str:
    """A rough length of time, as people say it."""
    if seconds < 55:
        return counted(max(5, 5 * round(seconds / 5)), "second")
    if seconds < 90 * 60:
        return counted(round(seconds / 60), "minute")
    return counted(round(seconds / 3600), "hour")
