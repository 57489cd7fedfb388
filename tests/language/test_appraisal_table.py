from importlib.resources import files

import pandas as pd

TABLE = pd.read_csv(files("startrack_core.language") / "resources" / "appraisal.tsv", sep="\t", keep_default_na=False)
OPINIONS = TABLE[TABLE["orientation"].isin(["positive", "negative"])]


def test_entries_are_single_words_listed_once():
    assert len(TABLE) >= 1900
    assert TABLE["word"].str.fullmatch("[a-z]+(-[a-z]+)*").all()
    assert set(TABLE["pos"]) == {"adj", "adv", "noun", "verb"}
    assert not TABLE.duplicated(["word", "pos"]).any()


def test_opinions_have_force_and_attitude_and_modifiers_have_neither():
    modifiers = TABLE.drop(OPINIONS.index)
    assert set(OPINIONS["force"]) == {"low", "median", "high", "max"}
    assert (OPINIONS["attitude"] != "").all()
    assert set(modifiers["orientation"]) == {"flip", "increase", "decrease"}
    assert set(modifiers["force"]) == set(modifiers["attitude"]) == {""}
