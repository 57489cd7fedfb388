import re

from tests.pages.shapes import chain, project_of, words


def marked(app):
    return re.findall(r"<mark[^>]*>([^<]*)", "".join(each.proto.body for each in app.get("html")))


def test_it_opens_on_lm_features_with_their_reviews(run_page):
    app = run_page("drivers", project_of(chain()))
    first = app.main.dataframe[0].value.iloc[0]
    assert re.fullmatch(r".*Negative].* breakfast", first["feature"]) and first["effect"] < -1
    assert first["wordings"] == "filthy breakfast" and "breakfast was filthy" in marked(app)
    assert "those at this level first" in words(app)


def test_every_kind_and_level_can_be_shown(run_page, sample_project):
    for kind, level in (("Phrases", "5 ★"), ("Word groups", "1 ★"), ("Words", "5 ★")):
        app = run_page("drivers", sample_project, kind=kind, level=level)
        listed = app.main.dataframe[0].value
        assert words(app) and not listed["feature"].str.contains("[", regex=False).any()
        assert (listed["effect"].iloc[0] > 0) == (level == "5 ★")


def test_it_says_why_there_is_nothing_to_show(run_page):
    assert "no review here has any" in words(run_page("drivers", project_of(chain().drop(columns="rating"))))
    assert "widen the filters" in words(run_page("drivers", project_of(chain()), **{"price.min": "900"}))
