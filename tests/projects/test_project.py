from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from startrack_core.analysis.rankings import rank_products
from startrack_core.errors import StarTrackError
from startrack_core.projects import library
from startrack_core.reviews.choices import Choices

RATED, UNRATED = 0, 150


def review(project, row):
    return project.snapshot().table.iloc[row]


def test_settings_and_choices_are_saved(empty):
    before = empty.version()
    empty.set_setting("own", {"column": "Brand", "values": ["é"]})
    empty.remember_choices("layout", Choices(sheet="May"))
    again = library.open_project(empty.id)
    assert again.setting("own") == {"column": "Brand", "values": ["é"]}
    assert (again.remembered_choices("layout"), again.remembered_choices("other")) == (Choices(sheet="May"), None)
    assert again.version() != before


def test_saving_the_same_setting_again_changes_nothing(empty):
    empty.set_setting("own", [1])
    before = empty.version()
    empty.set_setting("own", [1])
    assert empty.version() == before


def test_merges_chain_and_come_undone(trained):
    before = trained.snapshot()
    trained.merge_products(["Alder"], into="Birch")
    trained.merge_products(["Birch", "Cedar"], into="Wood")
    assert set(trained.snapshot().table["product"]) == {"Wood", "Damson"}
    assert trained.snapshot().reviews_version != before.reviews_version
    for name in list(trained.merges()):
        trained.unmerge_product(name)
    pd.testing.assert_frame_equal(trained.snapshot().table, before.table)


@given(st.lists(st.tuples(st.sets(st.sampled_from("abcd"), min_size=1), st.sampled_from("abcde")), max_size=4))
def test_no_merge_leads_to_a_name_that_is_itself_merged_away(empty, steps):
    empty.set_setting("merges", {})
    for names, into in steps:
        empty.merge_products(names, into)
        merges = empty.merges()
        assert len({merges.get(name, name) for name in [*names, into]}) == 1
        assert not set(merges) & set(merges.values())


def test_a_correction_counts_in_the_ranking_and_leaves_the_customers_stars_alone(trained):
    def mean():
        snapshot = trained.snapshot()
        ranking = rank_products(snapshot.table, snapshot.rater, scale=snapshot.scale).set_index("product")
        return ranking.loc[chosen["product"], "mean_stars"]

    chosen = review(trained, UNRATED)
    trained.correct(chosen["review_id"], 1)
    low = mean()
    trained.correct(chosen["review_id"], 5)
    assert mean() > low
    assert review(trained, UNRATED)["known_stars"] == 5
    assert np.isnan(review(trained, UNRATED)["rating"])


def test_a_correction_overrides_a_customer_only_by_the_switch(trained):
    chosen = review(trained, RATED)
    other = chosen["rating"] % 5 + 1
    trained.correct(chosen["review_id"], other)
    assert review(trained, RATED)[["correction", "known_stars"]].tolist() == [other, chosen["rating"]]
    assert trained.snapshot().stale is None
    trained.set_override(True)
    assert review(trained, RATED)[["rating", "known_stars"]].tolist() == [chosen["rating"], other]
    assert "corrections" in trained.snapshot().stale


def test_undo_steps_back_through_the_history(trained):
    for review_id, stars in (("a", 1), ("b", 2), ("a", 3), ("b", 4)):
        trained.correct(review_id, stars)
    assert (trained.undo_correction("a"), trained.undo_correction()) == ("a", "b")
    assert {key: each.stars for key, each in trained.corrections().items()} == {"a": 1, "b": 2}
    assert [trained.undo_correction() for _ in range(3)] == ["b", "a", None]


def test_two_tabs_edit_aspects_and_neither_loses_an_edit(empty):
    def tab(nouns):
        for noun in nouns:
            library.open_project(empty.id).edit_aspects(lambda edits, noun=noun: edits.naming([noun], "Merged"))

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(tab, ["abcdef", "ghijkl"]))
    assert dict(empty.aspect_edits().names) == dict.fromkeys("abcdefghijkl", "Merged")


@pytest.mark.parametrize("stars", [0, 5.5, float("nan")])
def test_stars_off_the_scale_are_refused(trained, stars):
    with pytest.raises(StarTrackError, match="from 1 to 5"):
        trained.correct("a", stars)
    assert trained.corrections() == {}


def test_a_correction_reads_no_file(trained, monkeypatch):
    before = trained.snapshot()
    assert trained.snapshot() is before
    monkeypatch.setattr("pyarrow.parquet.read_table", None)
    trained.correct(before.table["review_id"][UNRATED], 2)
    after = trained.snapshot()
    assert (after.table["known_stars"][UNRATED], after.reviews_version) == (2, before.reviews_version)
    assert np.isnan(before.table["known_stars"][UNRATED])


def test_what_is_loaded_ahead_needs_no_file_later(trained):
    snapshot = trained.snapshot()
    snapshot.load_ahead().join()
    trained.files.keep_only([])
    assert (snapshot.rater.method, snapshot.index.matrix.shape[0]) == ("standard", 200)


def test_corrections_train_the_next_model_but_those_from_a_queue_are_never_truth(trained, work):
    table = trained.snapshot().table
    ids, customer = table["review_id"], table["rating"][RATED]
    trained.correct(ids[UNRATED], 2)
    trained.correct(ids[UNRATED + 1], 2, from_queue=True)
    trained.correct(ids[UNRATED + 2], 2, from_queue=True)
    trained.correct(ids[UNRATED + 2], 3)
    trained.correct(ids[RATED], customer % 5 + 1, from_queue=True)
    trained.set_override(True)
    work.finish(trained, "train")
    snapshot = trained.snapshot()
    assert (snapshot.model.reviews, snapshot.stale) == (153, None)
    assert snapshot.held_out["row"].tolist() == list(range(151))
    assert snapshot.held_out["rating"].iloc[[RATED, UNRATED]].tolist() == [customer, 2]


def test_held_out_predictions_are_the_models_own_out_of_fold_ones(trained):
    snapshot = trained.snapshot()
    columns = ["rating", "predicted_stars", "expected_stars"]
    np.testing.assert_allclose(snapshot.held_out[columns], snapshot.rater.held_out_[columns], atol=1e-5)
