from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from startrack_core.analysis.rankings import rank_products
from startrack_core.language.lexicons import LEXICONS
from startrack_core.learning.rater import StarRater
from startrack_core.projects import jobs, library, uploads
from startrack_core.reviews import limits
from startrack_core.reviews.choices import Choices


@pytest.fixture
def rated_counts(monkeypatch):
    """How many reviews each call of the model was given."""
    counts, rate = [], StarRater.rate

    def counting(self, reviews, *arguments, **options):
        counts.append(len(reviews))
        return rate(self, reviews, *arguments, **options)

    monkeypatch.setattr(StarRater, "rate", counting)
    return counts


def test_without_a_model_there_are_customers_stars_and_tone(empty, make, work):
    assert empty.snapshot() is None
    work.finish(empty, "import", files=[make.csv("rated.csv", 60, 1)])
    snapshot = empty.snapshot()
    assert (snapshot.rater, snapshot.held_out, snapshot.stale) == (None, None, None)
    assert snapshot.table["probability_5"].isna().all()
    assert snapshot.table["tone"].corr(snapshot.table["known_stars"]) > 0.5
    assert snapshot.index.matrix.shape[0] == 60


def test_too_few_ratings_to_train_still_adds_the_reviews(empty, make, work):
    job = work.finish(empty, "import", files=[make.csv("unrated.csv", 40, 2, rated=False)], train=True)
    assert job.result["not_trained"] in job.result["message"]
    assert "mean_tone" in rank_products(empty.snapshot().table)


def test_next_months_file_is_rated_by_the_saved_model_and_only_it(trained, make, work, rated_counts):
    before = trained.snapshot()
    job = work.finish(trained, "import", files=[make.csv("june.csv", 30, 3, rated=False)])
    after = trained.snapshot()
    assert (job.result["message"], rated_counts) == ("Added 30 reviews.", [30])
    assert (after.model.id, after.stale) == (before.model.id, None)
    np.testing.assert_allclose(after.table["expected_stars"], after.rater.rate(after.table)["expected_stars"])


def test_new_ratings_make_the_model_stale_until_they_are_taken_back(trained, make, work):
    before = trained.snapshot().table
    work.finish(trained, "import", files=[make.csv("wrong.csv", 30, 3)])
    assert "150 then, 180 now" in trained.snapshot().stale
    work.finish(trained, "remove-upload", upload=trained.contents().uploads[-1].id)
    assert trained.snapshot().stale is None
    pd.testing.assert_frame_equal(trained.snapshot().table, before)


def test_a_removed_upload_leaves_the_disk_with_the_workbook_made_from_it(trained, make, work, on_disk):
    work.finish(trained, "import", files=[make.file("wrong.csv", make.reviews(9, 3).assign(Review="Xylophone secret"))])
    workbook = work.finish(trained, "workbook").file
    assert on_disk(trained.folder, "Xylophone")
    work.finish(trained, "remove-upload", upload=trained.contents().uploads[-1].id)
    assert not on_disk(trained.folder, "Xylophone")
    assert not workbook.exists()


def test_no_copy_of_the_raw_file_stays_behind(empty, make, work, on_disk):
    frame = make.reviews(20, 1).assign(Email=[f"guest{number}@example.com" for number in range(20)])
    work.finish(empty, "import", files=[make.file("rated.csv", frame)])
    assert not on_disk(empty.folder, "@example.com")


def test_removing_the_last_upload_keeps_the_model_for_the_next(trained, make, work):
    for upload in trained.contents().uploads:
        work.finish(trained, "remove-upload", upload=upload.id)
    assert trained.snapshot() is None
    work.finish(trained, "import", files=[make.csv("june.csv", 30, 3, rated=False)])
    assert trained.snapshot().table["predicted_stars"].notna().all()


def test_the_same_file_counts_once_and_a_namesake_is_told_apart(trained, make, work):
    job = work.finish(trained, "import", files=[make.csv("rated.csv", 150, 1)])
    assert (job.result["message"], len(trained.contents().uploads)) == ("No new reviews were found.", 2)
    work.finish(
        trained, "import", files=[make.file("rated.csv", pd.concat([make.reviews(150, 1), make.reviews(5, 4)]))]
    )
    snapshot = trained.snapshot()
    assert snapshot.table["source_file"].value_counts()["rated.csv (2)"] == 5
    assert (snapshot.report.counts["rated"], len(snapshot.report.rows("duplicate"))) == (155, 150)


def test_a_rated_copy_gives_its_stars_to_reviews_that_were_there(trained, make, work):
    job = work.finish(trained, "import", files=[make.csv("now rated.csv", 50, 2)])
    assert job.result["message"] == "No new reviews were found. Added stars to 50 reviews."


def test_a_project_is_never_left_with_an_empty_table(trained, empty, make, work):
    spam = make.file("spam.csv", make.reviews(9, 3).assign(Status="rejected"))
    assert "Nothing was added" in work.attempt(empty, "import", files=[spam]).error
    work.finish(trained, "import", files=[spam])
    for upload in trained.contents().uploads[:2]:
        work.finish(trained, "remove-upload", upload=upload.id)
    assert (empty.contents().uploads, trained.snapshot()) == ((), None)


def test_one_bad_file_leaves_the_project_unchanged(trained, make, work):
    version, files = trained.version(), sorted(trained.files.folder.iterdir())
    bad = jobs.NewFile("broken.xlsx", b"PK\x03\x04 not a workbook")
    job = work.attempt(trained, "import", files=[make.csv("good.csv", 20, 3), bad])
    assert job.state == "failed"
    assert "broken.xlsx" in job.error
    assert (trained.version(), sorted(trained.files.folder.iterdir())) == (version, files)


def test_an_open_question_sends_the_analyst_to_the_data_page(empty, make, work):
    job = work.attempt(empty, "import", files=[make.file("may.csv", make.reviews(9, 1).assign(Date="01/05/2025"))])
    assert job.error.startswith("may.csv: Does the day or the month come first")
    assert job.error.endswith("Data page to answer this.")


def test_reviews_past_the_limit_are_refused_before_the_projects_texts_are_loaded(trained, make, work, monkeypatch):
    monkeypatch.setattr(limits, "MOST_REVIEWS", 210)
    work.finish(trained, "import", files=[make.csv("copy.csv", 150, 1), make.csv("fits.csv", 10, 3)])
    monkeypatch.setattr(uploads, "restore", None)
    job = work.attempt(trained, "import", files=[make.csv("more.csv", 1, 4)])
    assert "limit of two million" in job.error
    assert trained.contents().count == 210


def test_corrections_follow_a_change_of_scale(empty, make, work):
    work.finish(empty, "import", files=[make.csv("unrated.csv", 20, 2, rated=False)])
    empty.correct(empty.snapshot().table["review_id"][0], 5)
    tens = make.reviews(100, 1).assign(Rating=np.arange(100) % 10 + 1)
    work.finish(empty, "import", files=[make.file("tens.csv", tens)])
    assert (empty.snapshot().scale.high, empty.snapshot().table["known_stars"][0]) == (10, 10)


def test_an_earlier_model_comes_back_without_rating_anything_again(trained, work, rated_counts):
    first = trained.snapshot()
    work.finish(trained, "train", method="svr")
    assert trained.snapshot().rater.method == "svr"
    rated_counts.clear()
    work.finish(trained, "use-model", model=first.model.id)
    pd.testing.assert_frame_equal(trained.snapshot().table, first.table)
    assert rated_counts == []


def test_a_failed_training_keeps_the_model(trained, work):
    before = trained.contents()
    job = work.attempt(trained, "train", method="pros-cons")
    assert (job.state, trained.contents()) == ("failed", before)
    assert "pros" in job.error


@pytest.mark.parametrize("as_file", [False, True])
def test_another_projects_model_rates_these_reviews_and_says_so(trained, empty, make, work, as_file):
    expected = trained.snapshot().table["expected_stars"][150:]
    work.finish(empty, "import", files=[make.csv("unrated.csv", 50, 2, rated=False)])
    source = {"files": [jobs.NewFile("Hotels.model", trained.model_file())]} if as_file else {"source": trained.id}
    work.finish(empty, "use-model", **source)
    library.delete_project(trained.id)
    snapshot = empty.snapshot()
    np.testing.assert_allclose(snapshot.table["expected_stars"], expected)
    assert "Hotels" in snapshot.stale
    assert snapshot.held_out["row"].tolist() == [-1] * 150


def test_a_model_is_mapped_onto_the_projects_scale(trained, empty, make, work):
    tens = make.reviews(100, 5).assign(Rating=np.arange(100) % 10 + 1)
    work.finish(empty, "import", files=[make.file("tens.csv", tens)])
    work.finish(empty, "use-model", source=trained.id)
    table = empty.snapshot().table
    assert table["expected_stars"].max() > 7
    np.testing.assert_allclose(table.filter(like="probability_").sum(axis=1), 1, atol=1e-4)


def test_a_deleted_model_leaves_the_disk(trained, work):
    path = trained.model_file()
    work.finish(trained, "remove-model", model=trained.contents().model_id)
    assert not path.exists()
    assert trained.snapshot().table["predicted_stars"].isna().all()


def test_an_experiment_sees_only_truth_and_knows_when_it_is_out_of_date(trained, work, monkeypatch):
    def count_truth(name, reviews, rater, scale, progress, level):
        return pd.DataFrame({"level": [level], "reviews": [reviews["rating"].count()]})

    monkeypatch.setattr("startrack_core.projects.tasks.checks.run_experiment", count_truth)
    ids = trained.snapshot().table["review_id"]
    trained.correct(ids[150], 2, from_queue=True)
    assert trained.result("count") is None
    work.finish(trained, "experiment", name="count", level="007")
    result = trained.result("count")
    assert (result.table.to_dict("list"), result.stale) == ({"level": ["007"], "reviews": [150]}, None)
    trained.correct(ids[151], 2)
    assert "changed" in trained.result("count").stale


def test_training_along_with_a_new_file_keeps_the_settings_and_the_analysts_lexicon(trained, make, work):
    lexicon = b"word,pos,orientation,force,attitude\nlovely,adj,positive,high,quality\n"
    work.finish(trained, "train", lexicons=["appraisal"], files=[jobs.NewFile("mine.csv", lexicon)])
    before = trained.snapshot().rater.settings_
    work.finish(trained, "import", files=[make.csv("more.csv", 20, 3)], train=True)
    after = trained.snapshot()
    assert (after.model.reviews, after.rater.settings_) == (170, before)
    assert after.model.settings == {"lexicons": ["appraisal"], "appraisal_file": "mine.csv"}
    work.finish(trained, "experiment", name="latest-period")
    assert "had not seen" in trained.result("latest-period").table.attrs["conclusion"]


def test_a_lexicon_that_is_switched_off_leaves_the_star_drivers_too(trained, work):
    def from_inquirer():
        return (trained.snapshot().index.features["lexicons"] & LEXICONS["inquirer"].bit).any()

    first = trained.contents().model_id
    work.finish(trained, "train", lexicons=["appraisal"])
    assert not from_inquirer()
    work.finish(trained, "use-model", model=first)
    assert from_inquirer()


def test_a_second_rated_file_checks_the_model_and_is_not_added(trained, make, work):
    work.finish(trained, "experiment", name="second-file", files=[make.csv("other.csv", 40, 7)])
    result = trained.result("second-file")
    assert (result.table["reviews"][0], result.arguments, trained.contents().count) == (
        40,
        {"files": ["other.csv"]},
        200,
    )


def test_a_doubtful_scale_stops_a_file_from_being_added_but_never_from_being_removed(empty, make, work):
    def rated_up_to(top, seed, **choices):
        frame = make.reviews(200, seed).assign(Rating=np.arange(200) % top + 1)
        return replace(make.file(f"to {top} ({seed}).csv", frame), choices=Choices(**choices))

    work.finish(empty, "import", files=[rated_up_to(4, 1, scale=(1, 4)), rated_up_to(4, 2), rated_up_to(10, 3)])
    assert "“to 3 (4).csv”" in work.attempt(empty, "import", files=[rated_up_to(3, 4)]).error
    work.finish(empty, "remove-upload", upload=empty.contents().uploads[0].id)
    assert empty.contents().count == 400
