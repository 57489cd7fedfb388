import html
import re

import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from pages.widgets import review_html
from tests.analysis.simulated import FIVE

NOWHERE = pd.DataFrame(columns=["field", "start", "end", "tone"])
BAIT = "<img src=x> & *a* $b$"


def visible(markup):
    return html.unescape(re.sub("<[^>]*>", "", markup))


@given(st.text(min_size=1, max_size=80).filter(str.strip))
def test_any_text_shows_as_typed(text):
    found = pd.DataFrame({"field": ["text"], "start": len(text) // 2, "end": len(text)})
    assert visible(review_html.body({"text": text}, NOWHERE, found)) == text


def test_names_and_pushed_words_show_as_typed():
    review = {"rating": 4.0, "correction": 2.0, "product": BAIT, "source_file": BAIT, "source_row": 3, "date": pd.NaT}
    assert visible(review_html.heading(review, FIVE, True)) == f"4 ★ customer 2 ★ you ◆ {BAIT} {BAIT}, row 3"
    assert BAIT in visible(review_html.pushes(pd.DataFrame({"words": [BAIT], "push": [1.0]})))
    assert BAIT in visible(review_html.level_line(FIVE, 1, "", [(BAIT, f'">{BAIT}')], ""))


def test_a_long_text_opens_at_the_place_that_was_sought():
    text = "Some words. " * 200 + "A rude porter. " + "More words. " * 200
    found = pd.DataFrame({"field": ["text"], "start": text.index("rude"), "end": text.index(". More")})
    excerpt, whole = review_html.body({"text": text}, NOWHERE, found).split("</summary>")
    assert ">rude porter</mark>" in excerpt and len(visible(excerpt)) < 600
    assert visible(whole) == text
