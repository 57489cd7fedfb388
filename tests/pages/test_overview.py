from tests.pages.shapes import chain, hotels, project_of, words


def figures(app):
    return {metric.label: metric.value for metric in app.main.metric}


def test_a_newcomer_is_offered_their_own_files_or_the_sample(run_page):
    assert [button.label for button in run_page("overview").main.button] == ["Add your reviews", "Open the sample"]


def test_with_a_model_it_says_how_far_to_trust_it(run_page, sample_project):
    app = run_page("overview", sample_project)
    held_out = sample_project.snapshot().held_out
    assert figures(app)["Exactly right"] == f"{(held_out['rating'] == held_out['predicted_stars']).mean():.0%}"
    assert "leads with" in words(app)


def test_it_follows_the_filters_and_places_the_marked_brand(run_page):
    project = project_of(chain())
    project.set_setting("own", {"column": "brand", "values": ["South"]})
    app = run_page("overview", project, **{"price.min": "120"})
    assert (figures(app)["Reviews"], figures(app)["Products"]) == ("160", "2")
    for answer in ("Birch leads", "Your brand, South, is number 2 of 2", "1 really fell"):
        assert answer in words(app)
    assert "hide every review" in words(run_page("overview", project, **{"price.min": "900"}))


def test_one_product_with_neither_dates_nor_ratings(run_page):
    app = run_page("overview", project_of(hotels(Alder=(4, 4)).drop(columns=["date", "rating"])))
    assert float(figures(app)["Mean tone"]) > 0
    assert "no dates" in words(app)
