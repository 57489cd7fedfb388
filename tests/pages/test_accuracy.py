import pytest

from pages.widgets.checks import CHECKS
from startrack_core.analysis.experiments import run_experiment
from startrack_core.projects.results import save_result
from tests.pages.shapes import words
from tests.pages.using import button
from tests.sample import finish_jobs


def test_the_figures_follow_the_filters(run_page, sample_project):
    table = sample_project.snapshot().table
    rated = table[table["status"] == "rated"]
    assert f"On {len(rated):,} reviews" in words(run_page("accuracy", sample_project))
    product = rated["product"].mode()[0]
    own = rated[rated["product"] == product]
    app = run_page("accuracy", sample_project, **{"product.is": product})
    assert f"On {len(own):,} reviews" in words(app)
    assert app.metric[0].value == f"{(own['rating'] == own['predicted_stars']).mean():.1%}"


def test_a_check_runs_in_the_background_and_says_when_it_is_out_of_date(run_page, sample_project):
    app = run_page("accuracy", sample_project)
    app.segmented_control(key="check").set_value("Latest period").run()
    button(app, "Run the check").click().run()
    finish_jobs(sample_project)
    assert "and tested on those since" in words(app.run())
    assert "Run it again" not in words(app)

    table = sample_project.snapshot().table
    sample_project.correct(table["review_id"][table["status"] == "unrated"].iloc[0], 1)
    assert "Run it again" in words(app.run())


@pytest.mark.parametrize("check", ["Compare methods", "More reviews?", "Fewer features?"])
def test_a_check_is_drawn_with_its_conclusion_and_chart(run_page, sample_project, check):
    snapshot, name = sample_project.snapshot(), CHECKS[check][0]
    table = run_experiment(name, snapshot.table.head(200), None, snapshot.scale)
    with sample_project.changing() as records:
        save_result(records, name, table, {}, snapshot)
    app = run_page("accuracy", sample_project)
    app.segmented_control(key="check").set_value(check).run()
    assert table.attrs["conclusion"] in words(app)
    assert len(app.get("plotly_chart")) == 2
    assert not app.error and not app.exception
