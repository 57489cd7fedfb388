import html
import re

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from pages.widgets.text import duration, escape, highlight, plotly_text

texts = st.text(st.sampled_from(list("aw1 \n*_`$[]()<>!#:/@.-=&;\\|~%{}é😀م")), max_size=30)


@given(texts)
def test_escaped_text_renders_as_itself(text):
    rendered = MarkdownIt().enable("strikethrough").renderInline(escape(text).replace(":gray[]", ""))
    assert "<" not in rendered
    assert html.unescape(rendered) == " ".join(text.split())


@given(texts)
def test_chart_text_holds_no_markup(text):
    assert not re.search(r"[<$]|%\{", plotly_text(text))
    assert html.unescape(plotly_text(text)) == " ".join(text.split())


@given(texts, st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30), st.just("red")), max_size=4))
def test_highlighting_keeps_the_text_whatever_the_spans(text, spans):
    assert html.unescape(re.sub("<[^>]*>", "", highlight(text, spans))) == text


def test_of_overlapping_spans_the_first_is_marked():
    assert re.findall(">([^<]*)</mark>", highlight("very nice room", [(5, 14, "red"), (0, 9, "red")])) == ["very nice"]


def test_durations_are_rounded_as_people_say_them():
    assert [duration(seconds) for seconds in (1, 23, 58, 600, 7300)] == [
        "5 seconds",
        "25 seconds",
        "1 minute",
        "10 minutes",
        "2 hours",
    ]
