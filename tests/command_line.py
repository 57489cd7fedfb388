"""Fixtures that run the `startrack` program on the made-up sample."""

import sys
from typing import NamedTuple

import pandas as pd
import pytest

from startrack_core import StarRater, read_reviews
from startrack_core.cli import main
from startrack_core.layout import SAMPLE_FOLDER

RATED, UNRATED = SAMPLE_FOLDER / "hotels-rated.xlsx", SAMPLE_FOLDER / "hotels-unrated.csv"
PROGRAM = [sys.executable, "-c", "from startrack_core.cli import main; main()"]


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


class Program:
    """Runs in this process, in the test's own folder."""

    def __init__(self, capsys):
        self._capsys = capsys

    def _run(self, arguments):
        with pytest.raises(SystemExit) as exit_:
            main(list(map(str, arguments)))
        return Outcome(exit_.value.code, *self._capsys.readouterr())

    def __call__(self, *arguments):
        outcome = self._run(arguments)
        assert outcome.status == 0, outcome.err
        return outcome

    def refusal(self, *arguments):
        """The one message with which bad input ends."""
        status, out, err = self._run(arguments)
        (message,) = (line for line in err.splitlines() if not line.startswith("Note: "))
        assert (status, out) == (2, "")
        assert message.startswith("Error: ")
        return message


@pytest.fixture
def startrack(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Program(capsys)


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    path = tmp_path_factory.getbasetemp() / "commands.startrack"
    if not path.exists():
        table = read_reviews(RATED).table
        StarRater().fit(table, table["rating"]).save(path)
    return path


def cells(path):
    return pd.read_csv(path, dtype="str", keep_default_na=False)
