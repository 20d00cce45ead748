"""The places in a Go package that change a package-level variable after its declaration."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from tree_sitter import Node

from docstrata.diagrams.go import syntax
from docstrata.diagrams.go.packages import Declaration, File, Package, function_name
from docstrata.diagrams.go.syntax import line, optional, part, text
from docstrata.diagrams.unknown import Budget

_OPENING = re.compile(r"[(*]*+([\w.]+)")


class Changes(NamedTuple):
    inits: list[Declaration]
    """The `init` functions that mention the variable."""
    is_written_in_init: bool
    place: tuple[str, int] | None
    """The file and line of the first change outside them."""
    filler: Node | None
    """The one function that makes all those changes, where the declaration gives no value."""


def changes_to(name: str, declaration: Declaration, user: Package, budget: Budget) -> Changes:
    """In the variable's own package, and in the package `user` that has the machine."""
    home = declaration.file.package
    writes = list(_writes(home, name, home, budget))
    if user is not home and not home.is_library:
        writes += _writes(user, f"{home.name}.{name}", home, budget)
    late = [
        (file, node, top)
        for file, node, top in writes
        if file.package is not home or function_name(top) != "init"
    ]
    files = [file for file in home.files if name.encode() in file.source]
    inits = [
        i for file in files for i in file.declarations.get("init", ()) if name in syntax.mentions(i.node)
    ]
    if not late:
        return Changes(inits, bool(writes), None, None)
    file, node, top = late[0]
    is_filled_in = not optional(declaration.node, "value") and all(other == top for *_, other in late)
    return Changes(inits, len(writes) > len(late), (file.name, line(node)), top if is_filled_in else None)


def _writes(package: Package, name: str, home: Package, budget: Budget) -> Iterator[tuple[File, Node, Node]]:
    """The first in each top-level declaration, with its file and that declaration."""
    needle, named = name.encode(), re.compile(rf"{re.escape(name)}\b")
    for file in package.files:
        for top in file.mentioning(needle):
            for words, node, is_call in _places(top):
                if named.match(words) and (_is_changing_method(node, home) if is_call else _is_change(node)):
                    budget.survey(top.descendant_count)
                    if not syntax.is_local(syntax.root_of(node)):
                        yield file, node, top
                        break


@lru_cache(maxsize=256)
def _places(top: Node) -> list[tuple[str, Node, bool]]:
    """What the code assigns to, and what it calls."""
    calls = [part(node, "function") for node in syntax.walk(top) if node.type == "call_expression"]
    targets = [(_opening(node), node, False) for node in syntax.targets(top)]
    return targets + [(_opening(node), node, True) for node in calls if node.type == "selector_expression"]


def _opening(node: Node) -> str:
    """The dotted name that it starts with. The whole texts of nested nodes would take quadratic memory."""
    return found[1] if (found := _OPENING.match(text(node))) else ""


def _is_change(target: Node) -> bool:
    """An address that is returned or kept serves for reading; one given to a call is there to be filled."""
    taker = target.parent
    if not taker or taker.type != "unary_expression":
        return True
    return bool(taker.parent and taker.parent.type == "argument_list")


def _is_changing_method(function: Node, package: Package) -> bool:
    """Whether any method of that name in the package assigns through its receiver."""
    if not (name := text(optional(function, "field"))):
        return False
    for file in package.files:
        for node in file.mentioning(f"{name}(".encode()):
            if node.type == "method_declaration" and text(part(node, "name")) == name:
                receiver = syntax.declared(part(node, "receiver"))
                if any(
                    t.type != "identifier" and text(syntax.root_of(t)) in receiver
                    for t in syntax.targets(node)
                ):
                    return True
    return False
