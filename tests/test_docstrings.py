"""The examples in the source's docstrings give what they show."""

import doctest
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
WITH_EXAMPLES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts)
    for folder in ("startrack_core", "pages/widgets", "serving", "benchmarks")
    for path in sorted((ROOT / folder).rglob("*.py"))
    if " >>> " in path.read_text("utf-8")
]


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_the_examples_hold(module):
    failed, attempted = doctest.testmod(import_module(module))
    assert attempted and not failed
