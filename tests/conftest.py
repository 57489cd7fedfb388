import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=50, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(scope="session")
def require():
    """Skip where something from outside the project is absent; in CI that is a failure."""

    def check(present, reason):
        if not present:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)

    return check


@pytest.fixture(scope="session")
def data_folder(require):
    folder = Path(os.environ.get("STARTRACK_DATA", SHARED / "data"))
    require(folder.is_dir(), "the benchmark data is absent; set STARTRACK_DATA to its folder")
    return folder


@pytest.fixture(autouse=True)
def projects_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("STARTRACK_HOME", str(tmp_path / "home"))
    return tmp_path / "home"
