"""Imports go one way, as docs/architecture.md describes."""

import ast
from pathlib import Path

import topiclabel_plugins

ROOT = Path(__file__).parents[1]
# Each may import those before it.
PIPELINE = [
    "common",
    "corpus",
    "scenes",
    "candidates",
    "evidence",
    "methods",
    "selection",
    "labelling",
    "trees",
    "api",
]
ON_TOP = ["evaluation", "integrations", "testing", "cli", "__main__"]
ALLOWED = {
    **{name: set(PIPELINE[:place]) for place, name in enumerate(PIPELINE[:4])},
    **{name: {*PIPELINE[:place], "labels"} for place, name in enumerate(PIPELINE) if place >= 4},
    **{
        name: {*PIPELINE, "labels", "display", *ON_TOP[:place]} for place, name in enumerate(ON_TOP)
    },
    "labels": set(),
    "display": {"labels"},
    "__init__": {*PIPELINE, *ON_TOP, "labels", "display"},
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)


def test_each_layer_imports_only_those_below_it():
    upward = []
    for path in (ROOT / "topiclabel_plugins").rglob("*.py"):
        layer = path.relative_to(ROOT).parts[1].removesuffix(".py")
        used = {name[1] for name in imports(path) if name[0] == "topiclabel_plugins" and name[1:]}
        upward += [(path.name, name) for name in used & ALLOWED.keys() - ALLOWED[layer] - {layer}]
    assert upward == []


def test_adapters_import_nothing_from_the_main_package():
    paths = list((ROOT / "adapters").rglob("*.py"))
    assert paths
    assert [p.name for p in paths if any(n[0] == "topiclabel_plugins" for n in imports(p))] == []


def test_type_checkers_see_every_public_name():
    seen = {name[-1] for name in imports(ROOT / "topiclabel_plugins/__init__.py")}
    assert set(topiclabel_plugins.__all__) <= seen
