"""How long an analyst waits in the browser: python -m benchmarks.dashboard

Needs the `bench` extra and Chromium. The hotels get a made-up chain and price, to have something to filter by.
"""

import os
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Browser, sync_playwright

from benchmarks.common import argument_parser, load, print_table
from startrack_core.projects import jobs, library
from tests.browser.driving import CHROMIUM_FLAGS, PATIENCE, SETTLED, Server, Tab, find_chromium

FILTERED_PAGES = ("Overview", "Rankings", "Products", "What changed", "Star drivers", "Reviews", "Accuracy")
PAGES = ("Data", "Train", *FILTERED_PAGES[1:], "Lexicons", "Projects", "Overview")
CHAINS = "ABCDEFGHIJKL"
# Timed inside the page, from the last click or key to the frame after the answer is drawn.
_STOPWATCH = f"""() => {{ window.stopwatch = new Promise((resolve, reject) => {{
    const patience = setTimeout(reject, {PATIENCE * 1000}, 'the page never settled');
    const app = document.querySelector('[data-testid=stApp]'), listening = new AbortController();
    // Each timed action changes the address, which tells its run from that of a background poll.
    const before = location.href;
    let start, ran = false;
    const begin = event => {{ if (location.href == before && event.key != 'Escape') start = performance.now() }};
    for (const kind of ['click', 'keydown']) addEventListener(kind, begin, {{capture: true, signal: listening.signal}});
    const observer = new MutationObserver(() => {{ ran ||= location.href != before }});
    observer.observe(app, {{attributeFilter: ['data-test-script-state']}});
    (function check() {{
        if (!(ran && ({SETTLED})())) return requestAnimationFrame(check);
        clearTimeout(patience);
        observer.disconnect();
        listening.abort();
        requestAnimationFrame(() => resolve((performance.now() - start) / 1000));
    }})();
}}) }}"""


def timed(tab: Tab, action: Callable[[], object]) -> float:
    tab.settle().page.evaluate(_STOPWATCH)
    action()
    seconds = float(tab.page.evaluate("window.stopwatch"))
    if errors := tab.errors():
        raise RuntimeError(f"{tab.page.url} shows {errors}")
    return seconds


def start_to_first_page(browser: Browser, home: Path, text: str) -> float:
    """From running `startrack` until a new browser profile has drawn the whole first page."""
    server = Server(home, home.parent)
    tab, started = Tab(browser, server.url), time.perf_counter()
    with server:
        tab.open().see(text)
        seconds = time.perf_counter() - started
        tab.page.context.close()
        server.wait_for_workers()
    return seconds


def first_start_to_trained_sample(browser: Browser, folder: Path) -> float:
    """With nothing compiled yet, and a click on the sample as soon as its button shows."""
    server = Server(folder / "first start", folder)
    server.environment["NUMBA_CACHE_DIR"] = str(folder / "empty cache")
    tab, started = Tab(browser, server.url), time.perf_counter()
    with server:
        tab.open().click("Open the sample").see("exactly right")
        seconds = time.perf_counter() - started
        tab.page.context.close()
        server.wait_for_workers()
    return seconds


def make_project(reviews: pd.DataFrame, home: Path) -> None:
    """A trained project in which half of the reviews have their stars hidden."""
    hotel = reviews["product"].factorize()[0]
    reviews = reviews[["product", "rating", "text", "date"]].assign(
        rating=reviews["rating"].where(np.random.default_rng(0).random(len(reviews)) < 0.5),
        chain=[f"Chain {CHAINS[each % len(CHAINS)]}" for each in hotel],
        price=50.5 + hotel * 37 % 300,
    )
    os.environ["STARTRACK_HOME"] = str(home)
    project = library.create_project("Hotels")
    file = jobs.NewFile("hotels.csv", reviews.to_csv(index=False).encode())
    job = jobs.wait(project, jobs.start(project, "import", files=[file], train=True).id)
    if project.contents().model is None:
        raise RuntimeError(job.error or job.result)


def page_times(browser: Browser, home: Path, repeats: int) -> pd.DataFrame:
    """Each filter change is to a value not used before, so that no answer is remembered."""
    with Server(home, home.parent) as server:
        tab = Tab(browser, server.url).open()
        server.wait_for_workers()
        visits = [{page: timed(tab, partial(tab.go, page)) for page in PAGES} for _ in range(1 + repeats)]
        times = pd.DataFrame({"first visit": visits[0], "later visits": pd.DataFrame(visits[1:]).median()})
        price = tab.sidebar.get_by_role("spinbutton", name="Price from")
        for number, page in enumerate(FILTERED_PAGES):
            tab.go(page)
            changes = []
            for repeat in range(repeats):
                price.fill(str(51 + number * repeats + repeat))
                changes.append(timed(tab, partial(price.press, "Enter")))
            times.loc[page, ["price filter", "slowest price filter"]] = statistics.median(changes), max(changes)
            times.loc[page, "chain filter"] = timed(tab, partial(tab.choose, "Chain", f"Chain {CHAINS[number]}"))
            timed(tab, partial(tab.click, "Clear filters"))
        tab.page.context.close()
    return times.rename_axis("page")


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--repeats", type=int, default=5, help="runs behind each median (default: %(default)s)")
    parts = ("start", "first-start", "small", "large")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts, help="the parts to run (default: all)")
    options = parser.parse_args()
    if not (chromium := find_chromium()):
        parser.error("put Chromium on the PATH, or set STARTRACK_CHROMIUM")
    hotels = load(options.data, "hotels-large")
    some = hotels[hotels["product"].isin(hotels["product"].unique()[: 2 * len(CHAINS)])].sample(500, random_state=0)
    folder = Path(tempfile.mkdtemp())
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)

        def median_start(home: Path, text: str) -> float:
            return statistics.median(start_to_first_page(browser, home, text) for _ in range(options.repeats))

        starts = {}
        if "first-start" in options.only:
            starts["First start, to a trained sample"] = first_start_to_trained_sample(browser, folder)
        if "start" in options.only:
            starts["Start to the welcome page"] = median_start(folder / "empty", "Open the sample")
        for part, reviews in (("small", some), ("large", hotels)):
            if part in options.only:
                make_project(reviews, folder / part)
                title = f"Seconds in the browser, {len(reviews):,} reviews"
                times = page_times(browser, folder / part, options.repeats)
                typical = times.drop(columns="slowest price filter").stack().median()
                print_table(f"{title}: typically {typical:.2f}, at worst {times.max(axis=None):.2f}", times, 2)
                if "start" in options.only:
                    starts[f"Start to the overview of {len(reviews):,}"] = median_start(folder / part, "exactly right")
        if starts:
            print_table("Starting", pd.Series(starts, name="seconds").to_frame(), 1)
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    main()
