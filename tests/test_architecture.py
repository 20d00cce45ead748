"""Imports point one way, and each library stays in the package that answers for it."""

import ast
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "src" / "docstrata"
ORDER = [
    *("__init__", "core", "sources", "dialects", "diagrams", "theme", "engine", "history", "site", "links"),
    *("releases", "publish", "backport", "check", "serve", "migrate", "scaffold", "cli", "__main__"),
]
"""Each may import only those before it. docs/architecture.md describes them."""
TREES = {file.relative_to(PACKAGE): ast.parse(file.read_bytes()) for file in PACKAGE.rglob("*.py")}


def part_of(file):
    return file.parts[0].removesuffix(".py")


def imports():
    """Each file with the dotted names that it imports, also within functions."""
    for file, tree in TREES.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                yield from ((file, alias.name.split(".")) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{file} has a relative import"
                yield from ((file, [*node.module.split("."), alias.name]) for alias in node.names)


def test_every_package_has_its_place():
    assert {part_of(file) for file in TREES} == set(ORDER)


def test_imports_point_one_way():
    backwards = [
        f"{file} imports {'.'.join(name)}"
        for file, name in imports()
        if name[0] == "docstrata" and set(name[1:2]) & set(ORDER[ORDER.index(part_of(file)) + 1 :])
    ]
    assert backwards == []


def test_no_module_is_in_an_import_cycle():
    """An import within a function, or for type checks only, counts too."""
    modules = {("docstrata", *file.with_suffix("").parts): file for file in TREES}
    graph = TopologicalSorter()
    for file, name in imports():
        # The last part of the name is either a module or something that a module defines.
        imported = modules.get(tuple(name)) or modules.get(tuple(name[:-1]))
        if imported:
            graph.add(file, imported)
    try:
        graph.prepare()
    except CycleError as error:
        pytest.fail(" imports ".join(map(str, reversed(error.args[1]))))


@pytest.mark.parametrize(
    ("library", "owner"), [("mkdocs", "engine"), ("material", "engine"), ("click", "cli"), ("rich", "cli")]
)
def test_one_package_imports_a_library(library, owner):
    assert {part_of(file) for file, name in imports() if name[0] == library} == {owner}


def test_only_the_command_line_prints():
    writers = {"print", "sys.stdout.write", "sys.stderr.write"}
    printing = [
        f"{file}:{node.lineno}"
        for file, tree in TREES.items()
        for node in ast.walk(tree)
        if part_of(file) != "cli" and isinstance(node, ast.Call) and ast.unparse(node.func) in writers
    ]
    assert printing == []
