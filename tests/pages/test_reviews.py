import numpy as np
import pytest

from tests.pages.shapes import chain, project_of, words


def cards(app):
    return [body for each in app.get("html") if 'class="review"' in (body := each.proto.body)]


def stars_control(app):
    return next(each for each in app.get("button_group") if each.label == "Your stars")


def test_a_search_marks_its_words_and_needs_no_model(run_page):
    project = project_of(chain())
    app = run_page("reviews", project, search="filth", stars="1")
    assert "**10 reviews**" in words(app)
    assert all(">filth</mark>" in card and "Predicted" not in card for card in cards(app))
    assert "No review matches" in words(run_page("reviews", project, search="zebra"))
    assert "no model in this project" in words(run_page("reviews", project, list="Doubtful predictions"))


def test_a_correction_overrides_a_customer_only_by_the_switch_and_can_be_undone(run_page):
    project = project_of(chain())
    app = run_page("reviews", project, stars="5")
    app = stars_control(app).set_value(1.0).run()
    row = project.snapshot().table["correction"].idxmax()
    assert project.snapshot().table.loc[row, ["rating", "correction", "known_stars"]].tolist() == [5, 1, 5]
    assert "the customer's stars count until" in words(app)
    app.toggle(key="override").set_value(True).run()
    assert project.snapshot().table["known_stars"][row] == 1
    next(button for button in app.button if button.label == "Undo the last").click().run()
    assert project.corrections() == {}


def test_a_correction_from_a_queue_leaves_it_and_is_never_truth(run_page, sample_project):
    app = run_page("reviews", sample_project, list="Doubtful predictions")
    first, second = cards(app)[:2]
    assert "Predicted" in first and "Pushed" in first
    stars_control(app).set_value(3.0)
    app.session_state["list"] = "Doubtful predictions"
    app.run()
    assert cards(app)[0] == second
    snapshot = sample_project.snapshot()
    row = snapshot.table["correction"].idxmax()
    assert snapshot.table["known_stars"][row] == 3 and np.isnan(snapshot.truth[row])


def test_typed_text_is_rated_and_explained(run_page, sample_project):
    app = run_page("reviews", sample_project, list="Rate any text")
    app.text_area[0].set_value("A filthy room and rude staff. <b>Never</b> again.")
    next(button for button in app.button if button.label == "Rate it").click()
    app.session_state["list"] = "Rate any text"
    (card,) = cards(app.run())
    assert "Predicted <b>1 ★" in card and "Pushed down" in card and "&lt;b&gt;Never" in card


@pytest.mark.parametrize("page", ["reviews", "products", "drivers"])
def test_named_levels_stars_without_text_and_a_lone_review_can_be_shown(run_page, page):
    labels = {1: "Very dissatisfied", 2: "Dissatisfied", 3: "Neutral", 4: "Satisfied", 5: "Very satisfied"}
    named = chain().assign(rating=lambda rows: rows["rating"].map(labels))
    named.loc[::2, "review"] = ""
    for reviews in (named, chain().head(1)):
        assert words(run_page(page, project_of(reviews)))
