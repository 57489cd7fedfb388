from tests.pages.shapes import chain, project_of, words

YEARS = {"periods": "two periods", "before": ["2023-01-01", "2023-12-31"], "after": ["2024-01-01", "2024-12-31"]}


def test_a_bookmarked_pair_of_years_names_the_brand_that_fell(run_page):
    app = run_page("changes", project_of(chain()), by="brand", periods="two years")
    assert "none really rose and 1 really fell" in words(app)
    assert "South (-2.00)" in words(app)
    assert app.main.dataframe[0].value["verdict"].map(list).tolist() == [["fell"], ["no clear change"]]


def test_a_date_splits_the_reviews_and_new_phrases_are_listed(run_page):
    reviews = chain()
    reviews.loc[reviews["date"] >= "2024", "review"] += " Drilling."
    app = run_page("changes", project_of(reviews), periods="around a date", day="2024-01-01")
    phrases = app.main.dataframe[1].value.set_index("phrase")
    assert phrases.loc["drilling", ["reviews_before", "reviews_after"]].tolist() == [0, 120]


def test_periods_that_overlap_or_are_empty_are_explained(run_page):
    project = project_of(chain())
    overlapping = run_page("changes", project, **YEARS | {"before": ["2023-01-01", "2024-06-30"]})
    assert "must end before" in overlapping.error[0].value
    empty = run_page("changes", project, **YEARS | {"before": ["2022-01-01", "2022-12-31"]})
    assert "choose longer periods" in words(empty)


def test_without_dates_it_says_so(run_page):
    assert "no dates" in words(run_page("changes", project_of(chain().drop(columns="date"))))


def test_without_ratings_it_compares_tone(run_page):
    app = run_page("changes", project_of(chain().drop(columns="rating")), **YEARS)
    assert app.main.metric[0].value.endswith("tone")
    assert "Cedar (-" in words(app)
