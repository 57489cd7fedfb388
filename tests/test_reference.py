"""The examples of the reference work, and it leaves out no option."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.main import get_command

from startrack_core.cli import app
from startrack_core.layout import SAMPLE_FOLDER
from tests.command_line import startrack  # noqa: F401

REFERENCE = (Path(__file__).parents[1] / "docs" / "reference.md").read_text("utf-8")


def blocks(language):
    return "\n".join(re.findall(rf"^```{language}\n(.*?)^```", REFERENCE, re.DOTALL | re.MULTILINE))


@pytest.fixture
def checkout(startrack):  # noqa: F811
    shutil.copytree(SAMPLE_FOLDER, "sample_data")
    return startrack


def test_the_command_examples_run(checkout):
    lines = [shlex.split(line) for line in blocks("sh").splitlines() if line]
    assert len(lines) > 10
    for program, *arguments in lines:
        if program == "head":
            _, count, source, _, target = arguments
            Path(target).write_bytes(b"".join(Path(source).read_bytes().splitlines(keepends=True)[: int(count)]))
        else:
            assert program == "startrack"
            checkout(*arguments)


def test_the_python_examples_give_what_they_show(checkout):
    examples = doctest.DocTestParser().get_doctest(blocks("pycon"), {}, "reference", "reference.md", 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted > 20
    assert not failed


def test_every_option_is_described():
    commands = get_command(app).commands.values()
    options = {name for command in commands for option in command.params for name in option.opts if name[0] == "-"}
    assert sorted(name for name in options if name not in REFERENCE) == []
