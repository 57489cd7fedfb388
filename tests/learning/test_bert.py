import numpy as np
import pandas as pd
import pytest

from startrack_core.errors import StarTrackError
from startrack_core.language.texts import as_texts
from startrack_core.learning import bert, methods

TEXTS = ["Superb, I love it!", "Schrecklich, nie wieder.", "It is all right, nothing special, and the strap is thin."]


@pytest.fixture(autouse=True)
def cache_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("STARTRACK_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def reads(require, monkeypatch):
    """The texts that reach the network."""
    require(not methods.unavailable_reason("deep"), "the deep extra is not installed")
    seen, read = [], bert._read
    monkeypatch.setattr(bert, "_read", lambda texts, *model: seen.extend(texts) or read(texts, *model))
    return seen


def test_fields_are_joined_as_a_person_would_read_them():
    fields = pd.DataFrame({"title": ["Nice", None], "text": ["Works \n well!", " "], "cons": ["Heavy", ""]})
    assert bert.bert_texts(fields) == ["Nice. Works well! Cons: Heavy", ""]


def test_a_long_review_keeps_its_start_and_its_end():
    kept = bert._head_and_tail(list(range(1000)))
    assert (len(kept), kept[0], kept[-1]) == (bert.MOST_TOKENS, 0, 999)


def test_each_review_is_read_once_and_no_text_is_kept(reads, cache_folder):
    first = bert.log_probabilities([*TEXTS, TEXTS[0]])
    again = bert.log_probabilities(TEXTS[::-1])

    assert first.argmax(axis=1).tolist() == [4, 0, 2, 4]
    assert np.array_equal(again[::-1], first[:3])
    assert sorted(reads) == sorted(TEXTS)
    assert not any(b"Superb" in path.read_bytes() for path in cache_folder.iterdir())


def test_answers_do_not_depend_on_the_batch(reads, monkeypatch, tmp_path):
    texts = [*TEXTS, "Awful, I hate it.", "Fine, I like it!", "Good value. " * 200]
    together = bert.log_probabilities(texts)
    monkeypatch.setenv("STARTRACK_CACHE", str(tmp_path / "other"))
    alone = np.vstack([bert.log_probabilities([text]) for text in texts])
    assert len(reads) == 2 * len(texts)
    np.testing.assert_allclose(alone, together, atol=1e-4)


def test_a_cancelled_run_keeps_what_it_had_read(reads):
    def cancel(stage, done):
        if stage.startswith("Reading"):
            reads.clear()
            raise KeyboardInterrupt

    fields = as_texts(TEXTS)
    assert bert.reading_seconds(fields) > 0
    with pytest.raises(KeyboardInterrupt):
        bert.log_probabilities(TEXTS, cancel)
    bert.log_probabilities(TEXTS)
    assert 0 < len(reads) < len(TEXTS)
    assert bert.reading_seconds(fields) == bert.download_bytes() == 0


def test_without_the_extra_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setattr(methods, "find_spec", lambda package: None)
    assert bert.download_bytes() > 600e6
    with pytest.raises(StarTrackError, match=r"pip install .*\[deep\]"):
        bert.log_probabilities(TEXTS)


def test_without_a_network_the_message_names_the_download(reads, monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "empty"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(StarTrackError, match="could not download"):
        bert.log_probabilities(TEXTS)


def test_a_damaged_cache_is_named(cache_folder):
    cache_folder.mkdir()
    (cache_folder / "bert-1.sqlite").write_bytes(b"not a database" * 100)
    with pytest.raises(StarTrackError, match="delete that file"):
        bert.log_probabilities(TEXTS)
