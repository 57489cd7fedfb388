import pandas as pd

from tests.pages.shapes import chain, hotels, project_of, words


def table(app):
    return app.main.dataframe[0].value


def test_the_sample_is_ranked_on_both_kinds_of_stars(run_page, sample_project):
    app = run_page("rankings", sample_project)
    ranking = table(app)
    assert f"{ranking['product'].iloc[0]} leads" in words(app)
    assert ranking["score"].is_monotonic_decreasing
    assert ranking[["rated", "predicted"]].sum().gt(1000).all()


def test_a_bookmark_filters_and_says_what_it_hides(run_page):
    app = run_page("rankings", project_of(chain()), **{"brand.is": "North", "price.min": "120"})
    assert table(app)["product"].tolist() == ["Birch"]
    assert "Hides 160 reviews and 2 products" in words(app)
    next(button for button in app.sidebar.button if button.label == "Clear filters").click().run()
    assert table(app)["product"].tolist() == ["Alder", "Birch", "Cedar"]
    assert "The lead is real" in words(app)


def test_the_marked_brand_is_saved_and_placed_among_the_brands(run_page):
    project = project_of(chain())
    app = run_page("rankings", project)
    next(box for box in app.main.multiselect if box.label == "Yours").select("South").run()
    assert "Your product, Cedar, is number 3 of 3" in words(app)
    assert "Your brand, South, is number 2 of 2" in words(run_page("rankings", project, by="brand"))


def test_with_nothing_left_it_says_which_setting_to_change(run_page):
    project = project_of(chain())
    assert "Lower “Fewest reviews”" in words(run_page("rankings", project, fewest="81"))
    assert "clear the filters" in words(run_page("rankings", project, **{"price.min": "900"}))


def test_without_ratings_it_ranks_by_tone_and_says_what_training_needs(run_page):
    app = run_page("rankings", project_of(chain().drop(columns="rating")))
    assert table(app)["product"].tolist() == ["Alder", "Birch", "Cedar"]
    assert "mean_stars" not in table(app)
    assert "not by stars" in words(app)
    assert "rated reviews" in app.main.info[0].value


def test_one_correction_does_not_end_the_ranking_by_tone(run_page):
    project = project_of(chain().drop(columns="rating"))
    project.correct(project.snapshot().table["review_id"].iloc[-1], 5)
    assert table(run_page("rankings", project))["score"].count() == 3
    assert table(run_page("rankings", project, basis="stars"))["score"].count() == 1


def test_one_product_without_dates(run_page):
    app = run_page("rankings", project_of(hotels(Alder=(4, 4)).drop(columns="date")))
    assert "no other product" in words(app)
    assert "rank_change" not in table(app)


def test_five_thousand_products_are_all_listed(run_page):
    reviews = pd.DataFrame({"product": [f"Item {number}" for number in range(5000)], "rating": [1, 2, 3, 4, 5] * 1000})
    app = run_page("rankings", project_of(reviews.assign(review="It came in a box marked " + reviews["product"])))
    assert len(table(app)) == 5000
    assert "too close to call" in words(app)
