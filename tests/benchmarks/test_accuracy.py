from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest

from benchmarks import accuracy, special_methods, trials
from benchmarks.common import load
from benchmarks.peers import PEERS


@pytest.fixture(scope="module")
def small_data(data_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    for name in ("cameras-train", "cameras-test", "employers-train", "employers-test", "newegg"):
        load(data_folder, name).head(120).to_csv(folder / f"{name}.csv.gz", index=False)
    return folder


@pytest.fixture
def run(small_data, capsys, monkeypatch):
    monkeypatch.setattr(accuracy, "FEW", (60,))
    monkeypatch.setattr(trials, "DRAWS", 1)

    def first_cells(*arguments):
        accuracy.main(["--data", str(small_data), "--sets", "cameras", *arguments])
        return {line.split(" | ")[0][2:] for line in capsys.readouterr().out.splitlines() if line.startswith("| ")}

    return first_cells


def test_the_sections_of_the_fast_methods_print_their_rows(run):
    sections = [name for name in accuracy.SECTIONS if name not in ("deep", "spans")]
    rows = run("--no-peers", "--sections", *sections)
    assert {"standard", "svorim", "svr", "multiclass", "without n-grams", "without any lexicon", "newegg"} <= rows
    assert not rows & set(PEERS)


def test_the_peers_stand_beside_the_methods(run, require):
    require(find_spec("fasttext") and find_spec("vaderSentiment"), "the bench extra is not installed")
    assert {*PEERS, "standard's gain on the best peer"} <= run("--sections", "methods", "scarce")


def test_the_interval_counts_each_level_the_same_and_has_the_textbook_width():
    outcome = pd.DataFrame({"rating": [1] * 400 + [5] * 4000, "predicted_stars": [1, 2] * 200 + [5] * 4000})
    error, low, _, high = trials.error_with_interval(outcome).replace("(", "").replace(")", "").split()
    assert error == "0.250"
    assert float(high) - float(low) == pytest.approx(2 * 1.96 * 0.5 / np.sqrt(400) / 2, rel=0.1)
    assert trials.rise_with_interval(outcome, outcome) == "+0.000 (+0.000 to +0.000)"


def test_cross_validation_rates_each_review_once_and_never_after_learning_a_copy(small_data):
    reviews = pd.concat([load(small_data, "newegg")] * 2, ignore_index=True)
    outcome = special_methods.cross_validated("pros-cons", reviews)
    assert outcome.index.equals(reviews.index)
    assert not outcome["trained_on"].any()
