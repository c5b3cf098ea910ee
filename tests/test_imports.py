"""Imports run one way."""

import ast

import pytest

from tests.support import ROOT

PACKAGE = ROOT / "retrieval"
LAYERS = (
    "features",
    "reading",
    "labels",
    "videos",
    "index",
    "cues",
    "settings",
    "search",
    "sightings",
    "evaluation",
    "recognition",
    "building",
    "query",
    "gallery",
    "characters",
    "ui",
    "cli",
)
"""Each may import those before it, and the plain modules at the top of the package, which import none."""

ENTRY_POINTS = ("__init__.py", "__main__.py")
MODULES = sorted(path.relative_to(PACKAGE).as_posix() for path in PACKAGE.rglob("*.py"))


def imports_of(module):
    for node in ast.walk(ast.parse((PACKAGE / module).read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module} has a relative import"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def height(name):
    return LAYERS.index(name) if name in LAYERS else -1


def test_no_module_imports_a_layer_above_its_own():
    upward = [
        (module, ".".join(parts))
        for module in MODULES
        for parts in imports_of(module)
        if module not in ENTRY_POINTS
        and parts[0] == "retrieval"
        and len(parts) > 1
        and height(parts[1]) > height(module.removesuffix(".py").split("/")[0])
    ]
    assert upward == []


def test_every_sub_package_is_a_layer():
    assert {module.split("/")[0] for module in MODULES if "/" in module} <= set(LAYERS)


@pytest.mark.parametrize(("library", "home"), [("streamlit", "ui/"), ("typer", "cli/"), ("pickle", None)])
def test_a_library_stays_where_it_belongs(library, home):
    users = [module for module in MODULES if any(parts[0] == library for parts in imports_of(module))]
    assert [module for module in users if not (home and module.startswith(home))] == []


def test_streamlits_internals_are_imported_by_one_module():
    users = {m for m in MODULES for parts in imports_of(m) if parts[0] == "streamlit" and len(parts) > 1}
    assert users == {"ui/internals.py"}
