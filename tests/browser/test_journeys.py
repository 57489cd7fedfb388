"""Whole tasks, from an empty StarTrack to an answer."""

import re

import pandas as pd
from playwright.sync_api import expect

from startrack_core.layout import SAMPLE_FOLDER
from startrack_core.projects import jobs, library

RATED, UNRATED = SAMPLE_FOLDER / "hotels-rated.xlsx", SAMPLE_FOLDER / "hotels-unrated.csv"


def ranking(tab):
    return pd.read_csv(tab.download("Download CSV").path())


def test_three_clicks_lead_from_the_first_page_to_a_ranking(tab):
    tab.open().click("Add your reviews").see("Add exports as they are")
    tab.upload(RATED, UNRATED).see(re.compile(r"hotels-rated.*rows.*hotels-unrated.*rows", re.DOTALL))
    tab.click("Add and rank").see("Cancel").see_no("Cancel")
    ranked = ranking(tab)
    assert len(ranked) == 40 and ranked["score"].is_monotonic_decreasing
    assert ranked["reviews"].sum() > ranked["rated"].sum() > 0
    tab.see(ranked["product"][0])
    assert tab.errors() == []


def test_training_outlives_a_reload_and_everything_a_restart(server, tab, tmp_path):
    second = tmp_path / "second site.tsv"
    renamed = {"Hotel": "Property name", "Review": "Comment", "Date": "Posted on"}
    pd.read_csv(UNRATED).rename(columns=renamed).to_csv(second, sep="\t", index=False, encoding="utf-16")
    tab.open("data").upload(RATED, second).see(re.compile(r"hotels-rated.*rows.*second site.*rows", re.DOTALL))
    tab.click("Add only").see("In this project").see_no("Cancel")

    project = library.open_project(library.list_projects()[0].id)
    with jobs.turn_lock(project):  # holds the worker back, so that the reload is sure to fall within its run
        tab.go("Train").click("Train the model").see("Cancel")
        tab.page.reload()
        tab.see("Cancel")
    tab.see("Your model is ready")
    before = ranking(tab.go("Rankings"))
    assert before["reviews"].sum() > before["rated"].sum() > 0

    bookmark = tab.page.url
    tab.page.goto("about:blank")
    server.kill()
    server.start()
    tab.page.goto(bookmark)
    pd.testing.assert_frame_equal(ranking(tab.see(before["product"][0])), before)
    tab.go("Data").see("hotels-rated.xlsx").see("second site.tsv")
    tab.go("Accuracy").see("exactly right for")
    assert tab.errors() == []


def test_every_filter_stays_in_the_address_while_others_come_and_go(sample_project, tab):
    price = tab.open("rankings").sidebar.get_by_role("spinbutton", name="Price from")
    field = price.element_handle()
    tab.choose("City", "Castle Thrummery").see("Hides")
    tab.click("Clear filters").see_no("Hides")
    assert field.evaluate("field => field.isConnected"), "a field that is drawn anew can lose its tie to the address"
    price.fill("120")
    price.press("Enter")
    expect(tab.page).to_have_url(re.compile(r"Price\.min=120", re.IGNORECASE))


def test_own_reviews_never_join_the_sample(sample_project, tab, tmp_path):
    own = tmp_path / "own.csv"
    pd.read_excel(RATED, engine="calamine").head(60).assign(Hotel="My own hotel").to_csv(own, index=False)
    before = sample_project.version()
    tab.open("data").upload(own).see("60 rows").click("Add and rank").see("My own hotel").see_no("Cancel")
    assert sample_project.version() == before
    assert [listing.trained for listing in library.list_projects()] == [True, True]


def test_a_cell_of_the_confusion_table_opens_to_its_reviews(sample_project, tab):
    held_out = sample_project.snapshot().held_out
    count = ((held_out["rating"] == 2) & (held_out["predicted_stars"] == 3)).sum()
    cell = tab.open("accuracy").main.locator(".scatterlayer .point").nth(6 + 2)  # six columns, with the totals
    cell.click(force=True)
    expect(tab.main.get_by_role("combobox", name="Read the reviews")).to_have_value("Truly 2, predicted 3")
    expect(tab.main.get_by_role("heading", name=f"{count} reviews")).to_be_visible()
    assert tab.settle().errors() == []


def test_one_click_saves_the_workbook(sample_project, tab):
    workbook = tab.open().download("Excel workbook")
    assert workbook.suggested_filename.endswith(".xlsx")
    assert "Rankings" in pd.ExcelFile(workbook.path(), engine="calamine").sheet_names
