import shutil
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from startrack_core.projects import jobs, library, processes, worker

OPINIONS = ("terrible dirty", "poor noisy", "average plain", "good clean", "wonderful lovely")
THINGS = ("room", "staff", "breakfast", "pool", "bed", "view")


def made_up(count, seed, rated=True):
    """Reviews whose adjectives mostly follow their stars."""
    random = np.random.default_rng(seed)
    hotel = random.integers(4, size=count)
    stars = np.clip(hotel + random.integers(0, 3, count), 1, 5)

    def text(level, number):
        levels = np.clip(level + random.choice([-1, 0, 0, 0, 1], 3), 1, 5)
        said = [f"The {random.choice(THINGS)} was {random.choice(OPINIONS[each - 1].split())}." for each in levels]
        return " ".join([*said, f"We had room {seed}{number:03}."])

    frame = pd.DataFrame(
        {
            "Review ID": [f"r{seed}-{number}" for number in range(count)],
            "Hotel": np.array(["Alder", "Birch", "Cedar", "Damson"])[hotel],
            "Brand": np.array(["North", "North", "South", "South"])[hotel],
            "Date": (pd.Timestamp("2025-01-01") + pd.to_timedelta(random.integers(360, size=count), "D")).date,
            "Rating": stars,
            "Review": [text(level, number) for number, level in enumerate(stars)],
        }
    )
    return frame if rated else frame.drop(columns="Rating")


def as_file(name, frame):
    return jobs.NewFile(name, frame.to_csv(index=False).encode())


def run_here(project, kind, **arguments):
    """Run a job as its worker would, but in this process, which has its imports done."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(processes, "start_worker", lambda *job: SimpleNamespace(poll=lambda: None))
        patch.setattr(jobs, "_workers", {})
        job = jobs.start(project, kind, **arguments)
        worker.run_job(project, job.id)
        return jobs.status(project, job.id)


def finish(project, kind, **arguments):
    job = run_here(project, kind, **arguments)
    log = project.folder / "last-error.txt"
    assert job.state == "done", log.read_text() if log.exists() else job.error
    return job


@pytest.fixture(scope="session")
def make():
    return SimpleNamespace(
        reviews=made_up, file=as_file, csv=lambda name, *how, **options: as_file(name, made_up(*how, **options))
    )


@pytest.fixture(scope="session")
def work():
    return SimpleNamespace(attempt=run_here, finish=finish)


@pytest.fixture(scope="session")
def trained_folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STARTRACK_HOME", str(tmp_path_factory.mktemp("trained")))
        project = library.create_project("Hotels")
        files = [as_file("rated.csv", made_up(150, 1)), as_file("unrated.csv", made_up(50, 2, rated=False))]
        job = finish(project, "import", files=files, train=True)
        assert project.contents().model, job.result
        jobs.dismiss(project, job.id)
    return project.folder


@pytest.fixture
def trained(trained_folder, projects_folder):
    """A project with 150 rated reviews, then 50 unrated ones, and a model."""
    shutil.copytree(trained_folder, projects_folder / trained_folder.name)
    return library.open_project(trained_folder.name)


@pytest.fixture
def empty():
    return library.create_project("Empty")


@pytest.fixture(scope="session")
def on_disk():
    """Whether any file under a folder holds this text, as it is or inside Parquet."""

    def holds(folder, text):
        for path in folder.rglob("*"):
            if path.is_file() and text.encode() in path.read_bytes():
                return True
            if path.suffix == ".parquet" and text in pd.read_parquet(path).to_csv():
                return True
        return False

    return holds
