import json
import zipfile

import numpy as np
import pandas as pd
import pytest

from startrack_core import StarRater, StarTrackError
from startrack_core.language.places import feature_names
from tests.learning.made_up import made_up

TRAIN = made_up(120)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "model.startrack"
    StarRater().fit(TRAIN, TRAIN["rating"]).save(path)
    return path


def rewritten(source, target, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        header = json.loads(old.read("model.json"))
        change(header)
        for name in old.namelist():
            new.writestr(name, json.dumps(header) if name == "model.json" else old.read(name))
    return target


@pytest.mark.parametrize("method", ["standard", "svorim", "svr", "multiclass"])
def test_a_loaded_model_rates_as_the_saved_one(method, tmp_path):
    rater, reviews = StarRater(method).fit(TRAIN, TRAIN["rating"]), pd.concat([TRAIN, made_up(20, seed=2)])
    rater.save(tmp_path / "model")
    loaded = StarRater.load(tmp_path / "model")
    pd.testing.assert_frame_equal(loaded.rate(reviews), rater.rate(reviews), check_exact=True)
    pd.testing.assert_frame_equal(loaded.held_out_, rater.held_out_)
    pd.testing.assert_frame_equal(loaded.penetration(), rater.penetration())


def test_it_is_arrays_and_json_with_its_scale_and_versions_but_no_review_text(saved):
    with np.load(saved, allow_pickle=False) as members:
        facts = json.loads(members["model.json"])["model"]
        assert all(members[name].dtype.kind in "biuf" for name in members if name != "model.json")
    assert facts["scale"]["levels"] == [1, 2, 3, 4, 5]
    assert {"features", "sentiwordnet", "inquirer", "appraisal"} <= set(facts["versions"])
    assert b"ref0x" not in saved.read_bytes()


def test_a_feature_of_one_review_is_not_kept_even_if_that_review_is_repeated(tmp_path):
    twice = pd.concat([TRAIN, TRAIN])
    StarRater().fit(twice, twice["rating"]).save(tmp_path / "model")
    found = feature_names(TRAIN, ["words", "n-grams", "lm"])
    holders = found.groupby("key")["review"].nunique()
    with np.load(tmp_path / "model") as members:
        np.testing.assert_array_equal(np.isin(holders.index, members["scorer/keys"]), holders > 1)


def test_a_model_carries_the_users_own_lexicon(tmp_path):
    lexicon = tmp_path / "own.csv"
    lexicon.write_text("word,pos,orientation,force,attitude\nsuperb,adj,positive,max,quality\n")
    rater = StarRater(appraisal_file=lexicon).fit(TRAIN, TRAIN["rating"])
    rater.save(tmp_path / "model")
    lexicon.unlink()
    np.testing.assert_array_equal(StarRater.load(tmp_path / "model").predict_proba(TRAIN), rater.predict_proba(TRAIN))


def test_a_truncated_or_altered_file_is_refused(saved, tmp_path):
    data = saved.read_bytes()
    middle = len(data) // 2
    (tmp_path / "cut").write_bytes(data[:middle])
    (tmp_path / "flipped").write_bytes(data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :])
    rewritten(saved, tmp_path / "edited", lambda header: header["model"]["decision"].update(lift=9))
    for name in ("cut", "flipped", "edited"):
        with pytest.raises(StarTrackError, match="damaged"):
            StarRater.load(tmp_path / name)


def test_a_newer_or_missing_file_is_named_as_such(saved, tmp_path):
    with pytest.raises(StarTrackError, match="newer version"):
        StarRater.load(rewritten(saved, tmp_path / "newer", lambda header: header.update(format=99)))
    with pytest.raises(StarTrackError, match="no model file"):
        StarRater.load(tmp_path / "absent")
