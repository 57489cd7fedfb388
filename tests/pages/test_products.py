from tests.pages.shapes import chain, hotels, project_of, words


def profile(app):
    return app.main.dataframe[0].value.set_index("aspect")


def test_a_link_opens_products_side_by_side(run_page):
    app = run_page("products", project_of(chain()), products=["Alder", "Cedar"])
    assert [chart.key for chart in app.get("plotly_chart")] == ["aspect-map"]
    assert profile(app).loc["breakfast", "stars_gained"] > 0
    app.main.selectbox[-2].select_index(1).run()
    assert "loses most on breakfast" in words(app)


def test_the_second_tab_has_the_scores_and_the_trend(run_page):
    app = run_page("products", project_of(chain()), products=["Cedar", "Alder"], view="Score and trend")
    assert len(app.get("plotly_chart")) == 2 and "Over time" in [header.value for header in app.header]


def test_brands_can_be_compared_and_a_hidden_one_is_named(run_page):
    app = run_page("products", project_of(chain()), group="brand", products=["North", "South"], **{"price.max": "160"})
    assert "No reviews are left for: South" in words(app)
    assert "stars_gained" not in profile(app)


def test_one_product_without_dates_or_stars_still_has_its_complaints(run_page):
    project = project_of(hotels(Alder=(5, 1)).drop(columns=["date", "rating"]))
    assert "no dates" in words(run_page("products", project, view="Score and trend"))
    assert profile(run_page("products", project)).loc["breakfast", ["praise", "complaints"]].tolist() == [40, 40]


def test_with_no_review_left_it_says_so(run_page):
    assert "clear the filters" in words(run_page("products", project_of(chain()), **{"price.min": "900"}))


def test_a_renamed_aspect_is_saved(run_page):
    project = project_of(chain())
    app = run_page("products", project)

    def run_with_the_editor_open():
        app.session_state["edit aspects"] = True
        app.run()

    run_with_the_editor_open()
    app.multiselect(key="aspects to edit").select("breakfast")
    run_with_the_editor_open()
    app.text_input(key="aspect name").set_value("*Food*")
    next(button for button in app.button if button.label == "Rename").click()
    run_with_the_editor_open()
    assert "Most praised: *Food*" in words(run_page("products", project))
