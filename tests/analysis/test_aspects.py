import numpy as np
import pytest

from startrack_core.analysis.aspect_edits import AspectEdits
from startrack_core.analysis.aspects import find_aspects
from startrack_core.errors import StarTrackError
from tests.analysis.written import indexed, planted


def verdicts(texts, **columns):
    """For each review, its verdict on each aspect."""
    aspects = find_aspects(*indexed(texts, **columns))
    found = [{} for _ in texts]
    for review, aspect, sign in aspects.verdicts.to_numpy():
        found[review][aspects.names[aspect]] = sign
    return found


def test_word_forms_and_attributes_count_for_one_aspect():
    texts = ["A great battery.", "A great battery.", "The batteries are poor.", "The battery life is terrible."]
    assert verdicts(texts) == [{"battery": 1}, {"battery": 1}, {"battery": -1}, {"battery": -1}]


def test_the_product_filler_and_the_writer_are_no_aspects_but_the_price_is():
    text = (
        "I am a professional photographer and this camera is a great camera at this price. A great time. A good price."
    )
    aspects = find_aspects(*indexed([text] * 6))
    assert aspects.names == ["price"]
    assert {"camera", "time", "photographer"} <= set(aspects.ignored())


def test_a_rant_counts_once():
    assert verdicts(["A dirty bed. A horrible bed. A nice bed. An awful bed."]) == [{"bed": -1}]


def test_the_stars_decide_what_a_two_sided_word_means():
    found = verdicts(["We had a small room."] * 20 + ["It has a small charger."] * 20, rating=[1] * 20 + [5] * 20)
    assert (found[0], found[-1]) == ({"room": -1}, {"charger": 1})


def test_a_low_price_is_praise_and_too_much_of_anything_a_complaint():
    found = verdicts(["It has a low price.", "The price is high.", "The screen is too bright."])
    assert found == [{"price": 1}, {"price": -1}, {"screen": -1}]


def test_low_light_pictures_are_not_low_pictures():
    found = verdicts(["I shoot in low light."] * 5 + ["It gives low light pictures.", "It gives poor pictures."])
    assert found[-2:] == [{}, {"pictures": -1}]


def test_the_field_decides_where_the_words_do_not():
    assert verdicts(["", ""], pros=["Short hours.", ""], cons=["", "Long hours."]) == [{"hours": 1}, {"hours": -1}]


def test_praise_never_costs_stars_and_a_complaint_never_gains_them():
    aspects = find_aspects(*planted())
    praise, complaint = aspects.worth
    assert (praise >= 0).all() and (complaint <= 0).all()
    assert complaint[aspects.names.index("staff")] < complaint[aspects.names.index("breakfast")] < 0


def test_edits_merge_rename_ignore_and_can_be_undone():
    edits = AspectEdits().naming(["pool", "room"], " Facilities ").showing(["staff"], False)
    aspects = find_aspects(*planted(), AspectEdits.from_json(edits.to_json()))
    assert sorted(aspects.names) == ["Facilities", "breakfast", "location"]
    assert sorted(aspects.nouns_of(["Facilities"])) == ["pool", "room"] and "staff" in aspects.ignored()
    assert edits.touches(["pool"]) and not edits.touches(["location"])
    assert edits.without(["pool", "room", "staff"]) == AspectEdits()
    with pytest.raises(StarTrackError, match="name"):
        edits.naming(["pool"], " ")


@pytest.mark.parametrize("texts", [[""], ["ok", "!!!"], ["好"]])
def test_reviews_without_phrases_have_no_aspects(texts):
    aspects = find_aspects(*indexed(texts, rating=np.arange(len(texts))))
    assert aspects.names == [] and aspects.verdicts.empty
