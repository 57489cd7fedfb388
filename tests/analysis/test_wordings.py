from dataclasses import replace

import numpy as np

from startrack_core.analysis.wordings import Usage, count_wordings, feature_places, polarity
from tests.analysis.written import indexed

TEXTS = ["😀 A very nice room.", "The room was very nice!", "A really good room.", "A dirty bathroom.", "No lift."] * 2


def column_of(index, name):
    return index.features["name"].tolist().index(name)


def test_a_feature_opens_to_its_wordings_and_their_places():
    table, index = indexed(TEXTS)
    places = feature_places(table, index, column_of(index, "[Increase] [Positive] room"), np.arange(5))
    marked = [table["text"][place.review][place.start : place.end] for place in places.itertuples()]
    assert marked == ["very nice room", "room was very nice", "really good room"]
    assert count_wordings(places).to_numpy().tolist() == [["very nice room", 2], ["really good room", 1]]


def test_two_features_with_one_key_never_show_each_others_words():
    table, index = indexed(TEXTS)
    room, bathroom = column_of(index, "[Increase] [Positive] room"), column_of(index, "[Negative] bathroom")
    # After a collision the room's column would hold the bathroom's reviews too, and its key would find that phrase.
    matrix, features = index.matrix.tolil(), index.features.copy()
    matrix[[3, 8], room] = 1
    features.loc[room, "key"] = features["key"].iloc[bathroom]
    collided = replace(index, matrix=matrix.tocsr(), features=features)
    assert feature_places(table, collided, room, np.array([3, 8])).empty
    assert Usage(table, collided, np.array([room]), None).wordings(0) == ["very nice room", "really good room"]


def test_a_word_is_shown_in_the_phrase_that_it_mostly_belongs_to():
    table, index = indexed([f"{start} front desk, sadly." for start in ("The", "A", "Our", "Their")])
    assert Usage(table, index, np.array([column_of(index, "desk")]), None).wordings(0) == ["front desk"]


def test_polarity_follows_negation():
    names = ["[Weakly Positive] room", "not [Positive] room", "[Negative] room", "room"]
    assert [polarity(name) for name in names] == [1, -1, -1, 0]
