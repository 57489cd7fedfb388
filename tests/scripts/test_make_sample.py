from pathlib import Path

import pandas as pd
import pytest

from scripts.make_sample import WORLD, make_sample

FOLDER = Path(__file__).parents[2] / "sample_data"


@pytest.fixture(scope="module")
def rated():
    return pd.read_excel(FOLDER / "hotels-rated.xlsx", engine="calamine")


def test_the_shipped_files_are_what_the_script_makes(rated):
    shipped = (rated, pd.read_csv(FOLDER / "hotels-unrated.csv"))
    for made, saved in zip(make_sample(), shipped, strict=True):
        assert made.drop(columns="Date").to_dict("list") == saved.drop(columns="Date").fillna("").to_dict("list")


def test_every_level_has_enough_examples(rated):
    assert rated["Rating"].value_counts().reindex(range(1, 6)).min() > 100


@pytest.mark.parametrize("event", [e for e in WORLD["events"] if abs(e["stars"]) >= 1], ids=lambda e: e["hotels"])
def test_planted_changes_show_in_the_stars(rated, event):
    hotel = rated[rated["Hotel"] == event["hotels"]].dropna(subset="Date")
    before, after = hotel.groupby(hotel["Date"] >= pd.Timestamp(event["since"]))["Rating"].mean()
    assert (after - before) / event["stars"] > 0.6
