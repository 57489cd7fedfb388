"""Make the pictures in docs/images from the made-up sample: python -m scripts.screenshots"""

import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from startrack_core.layout import SAMPLE_FOLDER
from tests.browser.driving import CHROMIUM_FLAGS, Server, Tab, find_chromium

IMAGES = Path(__file__).parents[1] / "docs" / "images"
# Each page's address, and the height in pixels that shows its point.
PAGES = {
    "overview": 1200,
    "train": 760,
    "rankings": 1000,
    "products": 1200,
    "changes": 1000,
    "drivers": 1000,
    "reviews": 1000,
    "accuracy": 1000,
}


def save(tab: Tab, name: str, height: int) -> None:
    tab.page.set_viewport_size({"width": 1280, "height": height})
    tab.page.mouse.move(1270, height - 5)
    tab.settle().page.wait_for_timeout(2000)  # charts and tables are painted a moment after the page says it is done
    if errors := tab.errors():
        raise SystemExit(f"The {name} page shows {errors}")
    tab.page.screenshot(path=IMAGES / f"{name}.png")


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        Server(Path(folder) / "projects", folder) as server,
        sync_playwright() as playwright,
    ):
        tab = Tab(playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS), server.url)
        save(tab.open("data").upload(SAMPLE_FOLDER / "hotels-rated.xlsx").see(" rows"), "data", 800)
        tab.open().click("Open the sample").see("exactly right").see_no("Cancel")
        for name, height in PAGES.items():
            save(tab.open("" if name == "overview" else name), name, height)


if __name__ == "__main__":
    main()
