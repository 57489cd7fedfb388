"""Text that looks like Markdown, HTML or a formula shows as typed on every page, and loads nothing."""

import socket

import pandas as pd
import pytest

from dashboard import MENU
from startrack_core.layout import SAMPLE_FOLDER
from startrack_core.projects import jobs, library
from tests.sample import finish_jobs

INTERPRETED = "img[src$='/bait'], a[href*='/bait'], iframe, .katex, em:text-is('slanted'), b:text-is('heavy')"


@pytest.fixture
def bait():
    """The address of a port of this test's own, which nobody may call."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/bait"
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_every_page_shows_hostile_text_as_typed(bait, tab):
    marks = "*slanted* <b>heavy</b> $x^2$ :smile: :red[a] =1+1 😀 שלום"
    pictures = f"![a]({bait}) <img src={bait} onerror=window.ran=1> [b]({bait}) {bait}"
    reviews = pd.read_excel(SAMPLE_FOLDER / "hotels-rated.xlsx", engine="calamine").head(900)
    reviews.columns = reviews.columns.str.lower()
    hotel = reviews["hotel"].factorize()[0] % 4
    table = pd.DataFrame(
        {
            "product": [f"{marks} {pictures} {each}" for each in hotel],
            "rating": reviews["rating"].where(reviews.index % 3 > 0),
            "text": f"{marks} {pictures} " + reviews["review"].fillna(""),
            "date": reviews["date"],
            f"{marks} ![a]({bait})": [f"{pictures} {marks} {each % 2}" for each in hotel],
        }
    )
    project = library.create_project(f"{marks} ![a]({bait})")
    file = jobs.NewFile(f"{marks} ![a]({bait}).csv", table.to_csv(index=False).encode())
    jobs.start(project, "import", files=[file], train=True)
    finish_jobs(project)
    assert project.contents().model

    tab.open()
    for name, title, *_ in MENU:
        tab.go(title)
        for folded in tab.main.locator("details:not([open]) > summary:visible").element_handles():
            folded.evaluate("summary => summary.click()")
        tab.settle()
        assert tab.errors() == [], title
        assert tab.page.locator(INTERPRETED).count() == 0, title
        assert marks in tab.sidebar.inner_text(), title
        if name in ("overview", "data", "rankings", "reviews", "projects"):
            assert marks in tab.main.text_content(), title
    assert tab.page.evaluate("window.ran") is None
