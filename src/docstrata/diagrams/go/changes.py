"""Finds out when a package-level variable is changed: in `init`, once when it is first needed, or later."""

from typing import NamedTuple

from tree_sitter import Node

from docstrata.diagrams.code.changes import Change, Holder, changes_to
from docstrata.diagrams.code.neighbours import Neighbours
from docstrata.diagrams.code.scopes import variables_in
from docstrata.diagrams.go import syntax
from docstrata.diagrams.go.packages import Declaration, Package, function_name
from docstrata.diagrams.go.syntax import optional, parts, text
from docstrata.diagrams.go.values import Type
from docstrata.diagrams.unknown import Unknown

_DEEPEST = 6
"""How deep a value is taken to be where its type does not tell."""


class Changes(NamedTuple):
    inits: list[Declaration]
    """The `init` functions that mention the variable."""
    is_written_in_init: bool
    place: tuple[str, int] | None
    """The file and line of the first change outside them."""
    initializer: Node | None
    """The one function that makes all those changes, where the declaration gives no value."""


def find_changes(name: str, declaration: Declaration, type: Type | None, neighbours: Neighbours) -> Changes:
    package = declaration.file.package
    file = neighbours.open(declaration.file.path)
    variable = next((each for each in variables_in(file) if each.path == [name]), None)
    values = parts(optional(declaration.node, "value"))
    is_literal = bool(values) and all(value.type == "composite_literal" for value in values)
    is_copied = is_literal and not set("*&") & set(text(declaration.node))
    holder = Holder(file, name, variable, _depth(type), leaves=_leaf_fields(type), is_copy=is_copied)
    changes = list(changes_to(holder, neighbours))
    late = []
    for change in changes:
        top = _declaration_around(change, package)
        if not top or function_name(top) != "init":
            late.append((change.place, top))
    inits = [
        init
        for each in package.files
        if name.encode() in each.source
        for init in each.declarations.get("init", ())
        if name in syntax.mentions(init.node)
    ]
    if not late:
        return Changes(inits, bool(changes), None, None)
    place, top = late[0]
    is_filled_in = not values and all(other == top for _, other in late)
    return Changes(
        inits, len(changes) > len(late), (place.file.name, place.line), top if is_filled_in else None
    )


def _declaration_around(change: Change, package: Package) -> Node | None:
    """Return the package's top-level declaration that makes a change, if running it shows that change."""
    position = change.mention.syntax.start_byte
    files = [file for file in package.files if file.path == change.mention.file.path]
    tops = parts(files[0].root) if files and not change.is_through_global else []
    return next((top for top in tops if top.start_byte <= position < top.end_byte), None)


def _leaf_fields(type: Type | None) -> frozenset[str]:
    """Return the fields of a struct, or of one behind a pointer, through which nothing can be changed."""
    try:
        shape = type.shape if type else None
        if shape and shape.kind == "pointer" and shape.element:
            shape = shape.element.shape
    except Unknown:
        return frozenset()
    fields = shape.fields if shape else {}
    return frozenset(name for name, each in fields.items() if not _depth(each))


def _depth(type: Type | None, limit: int = _DEEPEST) -> int:
    """Return the number of lookups that lead from a value of this type to its deepest leaf."""
    try:
        shape = type.shape if type and limit else None
    except Unknown:
        return limit
    if not shape or shape.kind == "opaque":
        return limit
    if shape.kind == "pointer":
        return max(_depth(shape.element, limit - 1), 1)
    inner = [shape.element] if shape.element else list(shape.fields.values())
    return max((1 + _depth(each, limit - 1) for each in dict.fromkeys(inner)), default=0)
