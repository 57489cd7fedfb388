import numpy as np
import pytest

from startrack_core.reviews.choices import Choices, Question
from startrack_core.reviews.values.rating_column import read_ratings
from startrack_core.reviews.values.ratings import written_rating


def ratings(cells, name="Rating", each=1, **choices):
    cells = [str(cell) for cell in cells]
    return read_ratings({cell: each * cells.count(cell) for cell in cells}, name, Choices(**choices))


@pytest.mark.parametrize(
    "cell",
    ["4", "4.0", "4,0", "4/5", "4 / 5", "4.0 out of 5 stars", "FOUR", "Four Stars", "★★★★☆", "⭐️⭐️⭐️⭐️", "****", "4★",
     "bubble_40", "ui_bubble_rating bubble_40", "a-star-4", "Rated 4 out of 5", "4 stars", "4-star", "4 - Good",
     "Good (4)", "4,0 von 5 Sternen", "４", "4E+00", "FOUR_STARS", "4 of 5 bubbles"],
)  # fmt: skip
def test_four_as_people_write_it(cell):
    assert written_rating(cell).value == 4


@pytest.mark.parametrize("cell", ["4,5", "4½", "★★★★½", "bubble_45", "four and a half stars", "4.5/5", "4 1/2"])
def test_halves(cell):
    assert written_rating(cell).value == 4.5


@pytest.mark.parametrize("cell", ["", "good", "2025-03-04", "4/5/2025", "inf", "5-Apr", "4 or 5", "1e999"])
def test_what_is_no_rating(cell):
    assert written_rating(cell) is None


@pytest.mark.parametrize(
    ("cells", "name", "low", "high", "levels"),
    [
        ([4, 5, 5], "Rating", 1, 5, 5),
        ([1, 1, 1], "Rating", 1, 5, 5),
        ([1, 3.5, 5], "Rating", 1, 5, 9),
        ([0.5, 3, 5], "Rating", 0.5, 5, 10),
        ([1.2, 3.7, 4.9], "Rating", 1, 5, 5),
        ([2.5, 4.2, 8.8, 10], "Score", 1, 10, 10),
        ([3, 8, 9], "Rating", 1, 10, 10),
        (["3/10", "4/10"], "Rating", 1, 10, 10),
        ([2, 3], "Rating (1-7)", 1, 7, 7),
        ([0, 7, 10], "NPS", 0, 10, 11),
        ([10, 30, 50], "Rating", 10, 50, 5),
        ([20, 60, 100], "Rating", 20, 100, 5),
        ([0, 37, 95], "Score", 0, 100, 11),
        (["80%", "35%"], "Rating", 0, 100, 11),
        ([-2, 0, 2], "Rating", -2, 2, 5),
        ([0, 1, 1], "Rating", 0, 1, 2),
    ],
)
def test_the_scale(cells, name, low, high, levels):
    found = ratings(cells, name)
    assert (found.scale.low, found.scale.high, len(found.scale.levels)) == (low, high, levels)
    assert set(found.values) == set(map(str, cells))


@pytest.mark.parametrize("stray", [44, 7, -1, 555, "soon"])
def test_a_stray_neither_stretches_the_scale_nor_counts_as_unrated(stray):
    found = ratings([1, 2, 3, 4, 5, 5, 4, stray])
    assert (found.scale.low, found.scale.high) == (1, 5)
    assert found.fault(str(stray)) == f"“{stray}” is not a rating from 1 to 5"


def test_a_rating_on_another_scale_is_converted():
    assert ratings(["4/5", "2/5", "5/5", "10/10", "1/10"]).values == {
        "4/5": 4,
        "2/5": 2,
        "5/5": 5,
        "10/10": 5,
        "1/10": 1,
    }


def test_zeros_are_asked_about():
    with pytest.raises(Question, match="--zeros"):
        ratings([0, 1, 4, 5])
    assert np.isnan(ratings([0, 1, 4, 5], zeros="unrated").values["0"])
    assert ratings([0, 1, 4, 5], zeros="lowest").scale.low == 0
    assert ratings([0, 1, 4, 5], scale=(0, 5)).values["0"] == 0
    assert ratings([0, 0], zeros="unrated").scale is None


def test_a_top_that_nobody_chose_is_in_doubt_unless_they_are_stars():
    assert ratings([1, 2, 3], each=30).in_doubt
    assert ratings([1, 2, 3], "Stars", each=30).scale.high == 5


@pytest.mark.parametrize(
    "labels",
    [
        "Very dissatisfied|Dissatisfied|Neutral|Satisfied|Very satisfied",
        "Terrible|Poor|Average|Very good|Excellent",
        "Poor|Fair|Good|Very good|Excellent",
        "Very poor|Poor|Fair|Good|Very good",
        "Very bad|Bad|OK|Good|Excellent",
        "Poor|Fair|Good|Excellent",
        "Strongly disagree|Disagree|Neither agree nor disagree|Agree|Strongly agree",
        "Not at all satisfied|Slightly satisfied|Moderately satisfied|Very satisfied|Extremely satisfied",
        "Very unlikely|Unlikely|Neutral|Likely|Very likely",
        "Extremely dissatisfied|Moderately dissatisfied|Slightly dissatisfied|Neither satisfied nor dissatisfied|"
        "Slightly satisfied|Moderately satisfied|Extremely satisfied",
        "negative|neutral|positive",
        "Not Recommended|Recommended",
    ],
)
def test_the_usual_labels_count_from_one(labels):
    order = labels.split("|")
    found = ratings([*sorted(order), "N/A"])
    assert [found.values[label] for label in order] == list(range(1, len(order) + 1))
    assert found.scale.labels == tuple(order)


def test_a_label_keeps_its_level_when_others_are_unused():
    assert ratings(["Very satisfied", "VERY SATISFIED", "Satisfied"]).values == {
        "Very satisfied": 5,
        "VERY SATISFIED": 5,
        "Satisfied": 4,
    }


def test_unknown_labels_are_asked_about():
    with pytest.raises(Question) as asked:
        ratings(["Gold", "Bronze", "Gold", "Silver"])
    assert set(asked.value.labels) == {"Gold", "Silver", "Bronze"}
    found = ratings(["GOLD", "Bronze", "Tin"], labels=("Bronze", "Silver", "Gold"))
    assert found.values == {"GOLD": 3, "Bronze": 1}
