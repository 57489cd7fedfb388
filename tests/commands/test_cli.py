import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from startrack_core.language.lexicons import LEXICONS
from startrack_core.learning.decision import RULES
from startrack_core.learning.methods import METHODS
from tests.command_line import PROGRAM, RATED, UNRATED


def test_help_loads_nothing_heavy():
    script = (
        "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr));"
        "from startrack_core.cli import main; main(['--help'])"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert re.findall(r"^  ([a-z]+)  ", run.stdout, re.MULTILINE) == ["read", "train", "rate", "evaluate", "rank"]
    assert not {"numpy", "pandas", "pyarrow", "numba", "streamlit", "rich"} & set(run.stderr.split())


def test_help_names_every_method_rule_and_lexicon(startrack):
    shown = "".join(startrack("train", "--help").out.split())
    assert [name for name in (*METHODS, *RULES, *LEXICONS) if name not in shown] == []


@pytest.mark.parametrize("command", ["train", "rate", "evaluate", "rank"])
@pytest.mark.parametrize(("content", "message"), [(None, "no such file"), (b"", "empty"), (b"%PDF-1.7", "PDF")])
def test_a_bad_file_ends_any_command_with_one_message(startrack, model, command, content, message):
    if content is not None:
        Path("bad.csv").write_bytes(content)
    options = {"train": ["--model", "new"], "evaluate": ["--model", model]}
    refusal = startrack.refusal(command, "bad.csv", *options.get(command, ["--model", model, "--out", "new"]))
    assert "bad.csv" in refusal
    assert message in refusal
    assert {path.name for path in Path().iterdir()} <= {"bad.csv"}


@pytest.mark.parametrize("command", [["rate", "--out", "out.csv"], ["rank", "--out", "out.csv"], ["evaluate"]])
def test_a_missing_or_damaged_model_is_named(startrack, model, command):
    Path("cut.startrack").write_bytes(model.read_bytes()[:5000])
    assert "damaged" in startrack.refusal(*command, RATED, "--model", "cut.startrack")
    assert "no model file" in startrack.refusal(*command, RATED, "--model", "absent.startrack")


@pytest.mark.parametrize("command", ["rate", "rank"])
def test_no_input_is_overwritten_under_any_name(startrack, model, command):
    shutil.copy(UNRATED, "reviews.csv")
    shutil.copy(model, "model")
    os.link("reviews.csv", "link.csv")
    Path("folder").mkdir()
    for out in ("reviews.csv", "folder/../reviews.csv", "link.csv", "model"):
        assert "also an input" in startrack.refusal(command, "reviews.csv", "--model", "model", "--out", out)
    assert Path("reviews.csv").read_bytes() == UNRATED.read_bytes()


@pytest.mark.parametrize(
    ("out", "message"), [(".", "is a folder"), ("absent/out.csv", "does not exist"), ("out.xls", "does not write .xls")]
)
def test_an_output_that_cannot_be_written_is_refused(startrack, model, out, message):
    assert message in startrack.refusal("rate", UNRATED, "--model", model, "--out", out)


def test_a_locked_output_is_refused_before_any_work(startrack, monkeypatch):
    def locked(*_):
        raise PermissionError

    Path("out.csv").touch()
    monkeypatch.setattr(Path, "open", locked)
    assert "Excel has it open" in startrack.refusal("rate", "absent.csv", "--model", "absent", "--out", "out.csv")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has neither named pipes in folders nor this signal")
class TestOnUnix:
    def test_a_pipe_is_not_replaced_by_a_file(self, startrack, model):
        os.mkfifo("pipe")
        assert "device or a pipe" in startrack.refusal("rate", UNRATED, "--model", model, "--out", "pipe")

    def test_a_terminal_shows_progress_and_stopping_leaves_nothing(self, model, tmp_path):
        screen, terminal = os.openpty()
        arguments = ["rate", UNRATED, "--model", model, "--out", tmp_path / "out.csv", "--batch-size", "1"]
        environment = os.environ | {"TMPDIR": str(tmp_path), "TERM": "xterm", "COLUMNS": "120"}
        with subprocess.Popen([*PROGRAM, *arguments], stderr=terminal, env=environment) as process:
            os.close(terminal)
            shown = b""
            while not re.search(rb"[1-9]\d* of 2,\d+ rows", shown):
                shown += os.read(screen, 4096)
            assert len(list(tmp_path.iterdir())) == 2  # the draft, and the folder of waiting cells
            process.terminate()
            with suppress(OSError):  # a terminal that nobody reads would hold the command up
                while os.read(screen, 4096):
                    pass
        os.close(screen)
        assert process.returncode == 143
        assert list(tmp_path.iterdir()) == []
