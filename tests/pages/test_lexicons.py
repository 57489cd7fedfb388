from startrack_core.projects import jobs
from tests.pages.shapes import words
from tests.pages.using import small_project
from tests.sample import finish_jobs


def test_each_lexicon_is_shown_at_the_papers_levels_and_the_models_own(run_page, sample_project):
    table = run_page("lexicons", sample_project).dataframe[0].value
    assert table["kept"].unique().tolist() == ["Best 2%", "Best 10%", "All features"]
    assert table["lexicon"].nunique() == 3
    assert table["share"].between(0, 1, inclusive="neither").all()


def test_a_model_without_lexicons_says_so(run_page):
    project = small_project(rated=60)
    assert "no model in this project yet" in words(run_page("lexicons", project))
    jobs.start(project, "train", lexicons=[])
    finish_jobs(project)
    assert "switched off" in words(run_page("lexicons", project))
