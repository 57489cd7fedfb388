"""Imports run one way: each layer may use only those before it."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = ["reviews", "language", "learning", "analysis", "projects", "bulk", "commands", "cli"]
OUTSIDE_THE_ENGINE = {"streamlit", "pages", "serving", "benchmarks", "scripts", "tests"}
MODULES = sorted((ROOT / "startrack_core").rglob("*.py"))


def imported(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def height(name):
    """The small modules at the top of the package, such as `errors`, lie below every layer."""
    return LAYERS.index(name) if name in LAYERS else -1


def test_every_package_has_its_place():
    assert {path.parent.name for path in (ROOT / "startrack_core").glob("*/__init__.py")} <= set(LAYERS)


@pytest.mark.parametrize("layer", ["", *LAYERS])
def test_a_layer_imports_nothing_above_itself(layer):
    faults = [
        f"{path.relative_to(ROOT)} imports {'.'.join(name)}"
        for path in MODULES
        if height(path.relative_to(ROOT).parts[1].removesuffix(".py")) == height(layer)
        and path != ROOT / "startrack_core" / "__init__.py"
        for name in imported(path)
        if name[0] in OUTSIDE_THE_ENGINE or (name[0] == "startrack_core" and height(name[1]) > height(layer))
    ]
    assert not faults
