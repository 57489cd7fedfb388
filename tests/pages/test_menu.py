import pytest

from dashboard import MENU
from startrack_core.layout import APP_FOLDER


def test_the_menu_lists_every_page():
    assert {name for name, *_ in MENU} == {path.stem for path in (APP_FOLDER / "pages").glob("[!_]*.py")}


@pytest.mark.parametrize(("name", "title"), [entry[:2] for entry in MENU])
def test_before_any_reviews_each_page_offers_the_sample(run_page, name, title):
    app = run_page(name)
    assert app.title[0].value == title
    assert "Open the sample" in [button.label for button in app.button]
    assert not app.error
