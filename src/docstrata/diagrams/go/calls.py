"""Follows calls in Go: of the module's functions, of built-ins, and conversions."""

import json
import re

from tree_sitter import Node

from docstrata.diagrams.go import forgetting, library, operations, statements
from docstrata.diagrams.go.program import Program
from docstrata.diagrams.go.syntax import names, optional, part, parts, text
from docstrata.diagrams.go.values import (
    Cell,
    Entries,
    Function,
    Items,
    Pointer,
    Results,
    Scope,
    Shape,
    Type,
    Typed,
    as_type,
    integer,
    invalidate,
    plain,
    string,
    zero,
)
from docstrata.diagrams.unknown import Unknown, expect

_BUILT_IN = ("len", "append", "make", "new", "delete", "copy", "min", "max", "panic")


def call_expression(program: Program, node: Node, scope: Scope) -> object:
    name = text(callee := part(node, "function"))
    # Before Go had min and max, many packages declared their own.
    if name in _BUILT_IN and not (
        scope.find(name) or (name in ("min", "max") and scope.file.package.find(name))
    ):
        return _built_in(program, name, arguments_of(program, node, scope))
    try:
        function = program.evaluate(callee, scope)
    except Unknown as unknown:
        forgetting.forget(program, node, scope, unknown)
        raise
    arguments = arguments_of(program, node, scope)
    if isinstance(function, Type):
        return convert(program, Cell(arguments[0]).get(), function)
    return call(program, expect(function, Function), arguments)


def arguments_of(program: Program, node: Node, scope: Scope) -> list[object]:
    values: list[object] = []
    for argument in parts(part(node, "arguments")):
        if argument.type == "variadic_argument":
            spread = expect(program.evaluate(argument, scope), Items)
            program.budget.spend(spread.length)
            values += [cell.value for cell in spread.each()]
        else:
            value = program.attempt(argument, scope)
            values += value if isinstance(value, Results) else [value]
    return values


def call(program: Program, function: Function, arguments: list[object]) -> object:
    program.entered.add(function.node)
    scope, results = enter(program, function, arguments)
    if not (body := optional(function.node, "body")):
        return as_type(
            _native(program, function, [Cell(a).get() for a in arguments]), results[0].type, program.budget
        )
    try:
        exit = statements.run_block(program, body, scope)
    except Unknown as unknown:
        forgetting.forget(program, body, scope, unknown)
        raise
    values = exit.values if exit and exit.values else [cell.value for cell in results]
    typed = [as_type(value, cell.type, program.budget) for value, cell in zip(values, results, strict=True)]
    return Cell(typed[0]).get() if len(typed) == 1 else Results(typed)


def enter(program: Program, function: Function, arguments: list[object]) -> tuple[Scope, list[Cell]]:
    """Return a scope with the receiver, parameters and results, and the cells of those results."""
    node, scope, budget = function.node, function.scope.inner(), program.budget
    for declaration in parts(optional(node, "type_parameters")):
        scope.names |= {name: Cell(program.type_of(None, scope)) for name in names(declaration)}
    outer, scope = scope, scope.inner()
    receiver = parts(optional(node, "receiver"))
    values = [function.receiver] * len(receiver) + arguments
    for declaration in receiver + parts(part(node, "parameters")):
        type = program.type_of(part(declaration, "type"), outer)
        for name in names(declaration) or ["_"]:
            if declaration.type == "variadic_parameter_declaration":
                scope.names[name], values = Cell(slice_of(program, type, values)), []
            else:
                scope.names[name] = Cell(as_type(values.pop(0), type, budget), type)
    results = []
    if result := optional(node, "result"):
        is_list = result.type == "parameter_list"
        for each in parts(result) if is_list else [result]:
            type = program.type_of(part(each, "type") if is_list else each, outer)
            for name in (is_list and names(each)) or ["_"]:
                # Only a named result is read before it is set.
                scope.names[name] = Cell(zero(type, budget) if name != "_" else None, type)
                results.append(scope.names[name])
    return scope, results


def slice_of(program: Program, element: Type, values: list[object]) -> Items:
    cells = [Cell(as_type(value, element, program.budget), element) for value in values]
    return Items(Type(lambda: Shape("slice", element)), cells, len(cells))


def convert(program: Program, value: object, type: Type) -> object:
    kind = type.shape.kind
    if kind == "string" and isinstance(plain(value), int):
        # As in Go, this gives the character with that code, not the digits.
        value = chr(integer(value)).encode()
    if value is not None and kind != "opaque" and (kind == "string") != isinstance(plain(value), bytes):
        raise TypeError
    return as_type(value, type, program.budget)


def _built_in(program: Program, name: str, arguments: list[object]) -> object:
    budget = program.budget
    if name == "panic":
        raise Unknown("the program would panic here")
    if name == "append":
        return _append(program, expect(Cell(arguments[0]).get(), Items), arguments[1:])
    first, *rest = (Cell(argument).get() for argument in arguments)
    if name == "len":
        return operations.length(first)
    if name in ("min", "max"):
        order = string if isinstance(plain(first), bytes) else integer
        return (min if name == "min" else max)([first, *rest], key=order)
    if name == "delete":
        expect(first, Entries).by_key().pop(operations.key_of(rest[0]), None)
        return Results()
    if name == "copy":
        target, source = expect(first, Items), expect(rest[0], Items)
        count = min(target.length, source.length)
        budget.spend(count)
        for cell, value in zip(target.each(), [cell.value for cell in source.each()], strict=False):
            cell.value = as_type(value, cell.type, budget)
        return count
    type = expect(first, Type)
    if name == "new":
        return Pointer(Cell(zero(type, budget), type))
    if type.shape.kind == "map":
        return Entries(type, Cell({}))
    length, capacity = integer(rest[0]), integer(rest[-1])
    if not 0 <= length <= capacity:
        raise ValueError
    budget.allow(capacity)
    element = type.shape.element
    return Items(type, [Cell(zero(element, budget), element) for _ in range(capacity)], length)


def _append(program: Program, items: Items, values: list[object]) -> Items:
    """Append to a slice. Within its capacity it is written in place, and other slices see that."""
    element, budget = items.type.shape.element, program.budget
    cells, length = items.cells, items.length + len(values)
    if length > len(cells):
        budget.allow(capacity := max(length, 2 * len(cells)))
        cells = [Cell(as_type(cell.value, element, budget), element) for cell in items.each()]
        cells += [Cell(zero(element, budget), element) for _ in range(capacity - items.length)]
    for offset, value in enumerate(values, items.length):
        cells[offset].value = as_type(value, element, budget)
    return Items(items.type, cells, length, items.is_nil and not values)


def _native(program: Program, function: Function, arguments: list[object]) -> object:
    name = text(part(function.node, "name"))
    if not function.scope.file.package.is_library:
        unknown = Unknown(f"the function {name} has no body in Go")
        for argument in arguments:
            invalidate(argument, unknown, program.budget)
        raise unknown
    if name == "Sprint":
        if len(arguments) > 1 and not all(isinstance(plain(value), bytes) for value in arguments):
            raise Unknown("fmt.Sprint is read with one value, or with strings alone")
        return _sprintf(program, b"%v" * len(arguments), arguments)
    if name == "Sprintf":
        return _sprintf(program, string(arguments[0]), arguments[1:])
    result = library.NATIVE[name](*map(plain, arguments))
    if isinstance(result, list):
        program.budget.spend(len(result))
        return slice_of(program, expect(program.variable("string", function.scope).get(), Type), result)
    return result


def _sprintf(program: Program, format: bytes, values: list[object]) -> bytes:
    pieces = re.split(rb"(%[^A-Za-z%]*.?)", format)
    for position in range(1, len(pieces), 2):
        pieces[position] = (
            b"%" if pieces[position] == b"%%" else _format(program, pieces[position], values.pop(0))
        )
    if values:
        raise ValueError
    program.budget.allow(sum(map(len, pieces)))
    return b"".join(pieces)


def _format(program: Program, verb: bytes, value: object) -> bytes:
    if verb in (b"%s", b"%v", b"%q") and isinstance(value, Typed):
        for name in ("Error", "String"):
            method = program.method(value.type, name)
            if method and "*" not in text(part(method.node, "receiver")):
                value = call(program, Function(method.node, Scope(method.file), value), [])
                break
    value = plain(value)
    if isinstance(value, bytes) and verb in (b"%s", b"%v", b"%q"):
        return json.dumps(value.decode(), ensure_ascii=False).encode() if verb == b"%q" else value
    if type(value) is int and re.fullmatch(rb"%(0?\d?d|v)", verb):
        return verb.replace(b"v", b"d") % value
    raise Unknown(f"the verb {verb.decode(errors='replace')} is not read for this kind of value")
