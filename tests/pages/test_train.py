from tests.pages.shapes import words
from tests.pages.using import button, small_project
from tests.sample import finish_jobs


def test_too_few_ratings_stop_training_and_offer_ways_forward(run_page):
    app = run_page("train", small_project(rated=12))
    assert "this project has 12" in words(app)
    assert button(app, "Train the model").disabled
    assert "pros and cons" in words(app)


def test_the_settings_reach_the_model_and_stay_for_the_next_training(run_page):
    project = small_project(rated=60)
    app = run_page("train", project)
    assert "will be rough" in words(app)
    app.radio(key=f"method {project.id}").set_value("svr")
    app.radio(key=f"rule {project.id}").set_value("balanced")
    app.toggle(key=f"inquirer {project.id}").set_value(False).run()
    button(app, "Train the model").click().run()
    finish_jobs(project)
    rater = project.snapshot().rater
    assert (rater.method, rater.rule, rater.lexicons) == ("svr", "balanced", ("sentiwordnet", "appraisal"))

    app = run_page("train", project)
    assert "On 60 reviews that it had not seen" in words(app)
    assert [radio.value for radio in app.radio] == ["svr", "balanced"]
    assert [toggle.value for toggle in app.toggle] == [True, False, True]


def test_a_project_without_ratings_borrows_a_model(run_page, sample_project):
    project = small_project(rated=0)
    app = run_page("train", project)
    app.main.selectbox[-1].set_value(sample_project.id).run()
    button(app, "Use that project's model").click().run()
    finish_jobs(project)
    assert project.snapshot().table["predicted_stars"].notna().all()
    assert "learned from elsewhere" in words(run_page("accuracy", project))
