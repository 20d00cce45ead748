"""Builds Go's composite literals: structs, arrays, slices and maps."""

from tree_sitter import Node

from docstrata.diagrams.go import operations
from docstrata.diagrams.go.program import Program
from docstrata.diagrams.go.syntax import line, parts, text
from docstrata.diagrams.go.values import (
    Cell,
    Entries,
    Items,
    Pointer,
    Scope,
    Struct,
    Type,
    as_type,
    integer,
    zero,
)
from docstrata.diagrams.unknown import Unknown, expect


def build(program: Program, body: Node, type: Type, scope: Scope) -> object:
    """Return the value of a literal. An element that cannot be worked out leaves the others known."""
    shape, budget = type.shape, program.budget
    if shape.kind == "pointer" and shape.element:
        return Pointer(Cell(build(program, body, shape.element, scope), shape.element))
    pairs = [
        (parts(parts(each)[0])[0], parts(parts(each)[1])[0])
        if each.type == "keyed_element"
        else (None, parts(each)[0])
        for each in parts(body)
    ]
    if shape.kind == "struct":
        struct, order = expect(zero(type, budget), Struct), list(shape.fields)
        for position, (key, node) in enumerate(pairs):
            name = text(key) if key else order[position]
            struct.fields[name] = _element(program, node, shape.fields[name], scope)
        return struct
    if shape.kind == "map":
        entries = {}
        for key, node in pairs:
            if not key:
                raise ValueError
            value = _element(program, key, shape.key, scope).get()
            entries[operations.key_of(value)] = _element(program, node, shape.element, scope)
        return Entries(type, Cell(entries))
    if shape.kind not in ("slice", "array"):
        raise TypeError
    cells, index = {}, -1
    for key, node in pairs:
        index = integer(program.evaluate(key, scope)) if key else index + 1
        cells[index] = _element(program, node, shape.element, scope)
    budget.allow(length := shape.length or max(cells, default=-1) + 1)
    if not all(0 <= index < length for index in cells):
        raise IndexError
    return Items(
        type,
        [cells.get(n) or Cell(zero(shape.element, budget), shape.element) for n in range(length)],
        length,
    )


def _element(program: Program, node: Node, type: Type | None, scope: Scope) -> Cell:
    if node.type != "literal_value" or not type:
        return Cell(as_type(program.attempt(node, scope), type, program.budget), type)
    try:
        return Cell(build(program, node, type, scope), type)
    except Unknown as unknown:
        return Cell(unknown.at(scope.file.name, line(node)), type)
