from html.parser import HTMLParser

import pytest

from startrack_core.analysis.aspects import find_aspects
from startrack_core.analysis.filters import Filters, OneOf
from startrack_core.analysis.overview import summarise
from startrack_core.language.index import index_reviews
from startrack_core.projects.report import Axis, report_html
from tests.analysis.simulated import FIVE
from tests.pages.shapes import chain

MARKUP = '<img src="x.png"> **A** & $B$'


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


def report(reviews, filters=(), **options):
    table = reviews.rename(columns={"hotel": "product", "review": "text"})
    index = index_reviews(table)
    table["tone"] = index.tone
    overview = summarise(table, FIVE, Filters(filters), index=index, aspects=find_aspects(table, index), **options)
    return Page(report_html(overview, MARKUP))


def test_it_gives_the_answers_with_their_charts():
    page = report(chain(), own={"column": "brand", "values": ["South"]})
    for answer in ("Alder leads", "Cedar (yours)", "Your brand, South", "1 really fell", "Stars over time", "dirty"):
        assert answer in page.text
    assert {"svg", "circle", "rect", "polyline"} <= page.tags


def test_it_loads_nothing_and_shows_names_as_typed():
    page = report(chain().replace("Alder", MARKUP), filters=(OneOf("product", (MARKUP, "Birch")),))
    assert f"{MARKUP} leads" in page.text
    assert f"product is {MARKUP} or Birch" in page.text
    assert not page.tags & {"script", "img", "link", "iframe"}
    assert not {name for name, _ in page.attributes} & {"src", "href"}


@pytest.mark.parametrize(("missing", "notice"), [("date", "no dates"), ("rating", "not by stars")])
def test_it_says_what_is_missing_and_draws_the_rest(missing, notice):
    page = report(chain().drop(columns=missing))
    assert notice in page.text
    assert not any("nan" in value for _, value in page.attributes)


def test_an_axis_has_round_ticks_within_its_values():
    axis = Axis([3.62, 4.71])
    assert axis.ticks == [4, 4.5]
    assert (axis(3.62), axis(4.71)) == (4, 96)
