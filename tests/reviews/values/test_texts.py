import pandas as pd
import pytest

from startrack_core.reviews.values.texts import own_words


@pytest.mark.parametrize(
    ("cell", "left"),
    [
        ("Five Stars", ""),
        ("one star!", ""),
        ("5.0 out of 5 stars Quiet", "Quiet"),
        ("5.0 out of 5 starsQuiet", "Quiet"),
        ("Rated 2 out of 5: Loud", "Loud"),
        ("4/5 - Quiet", "Quiet"),
        ("★★☆☆☆ Loud", "Loud"),
        ("3 stars. It is fine.", "It is fine."),
        ("Quiet.\nRating: 5/5", "Quiet."),
        ("NO NEGATIVE", ""),
        ("Loud.\n\nResponse from the owner: We are sorry.\nCome again.", "Loud."),
        ("Loud. Seller's reply: Sorry!", "Loud."),
        ("Too loud and Show More", "Too loud and"),
        ("Too loud… More", "Too loud…"),
    ],
)
def test_what_gives_the_rating_away_or_is_not_the_customers_goes(cell, left):
    assert own_words(pd.Series([cell, "Fine"])).tolist() == [left, "Fine"]


@pytest.mark.parametrize(
    "cell",
    ["None", "NA", "Nan", "5 star hotel, 2 star food", "4/5 of the rooms were shut", "4/5/2025 was our first night",
     "No negative side effects", "I want to read more", "The response from the owner was rude: he shouted.",
     "24/7 noise", "One star-shaped button broke", "Five-star service"],
)  # fmt: skip
def test_opinions_stay_as_typed(cell):
    assert own_words(pd.Series([cell])).tolist() == [cell]
