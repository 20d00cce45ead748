"""Runs Go's statements. If one cannot be followed, only the values that it might change become unknown."""

import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from docstrata.diagrams.go import forgetting, operations, syntax
from docstrata.diagrams.go.packages import Declaration, declarations_in
from docstrata.diagrams.go.program import Program
from docstrata.diagrams.go.syntax import line, names, optional, part, parts, text
from docstrata.diagrams.go.values import (
    Cell,
    Entries,
    Items,
    Results,
    Scope,
    Type,
    Typed,
    as_type,
    integer,
    zero,
)
from docstrata.diagrams.unknown import WOULD_FAIL, Unknown, excerpt, expect

_EXITS = (
    "return_statement",
    "break_statement",
    "continue_statement",
    "goto_statement",
    "fallthrough_statement",
)


class Exit(NamedTuple):
    """This is a jump, such as `return` or `break`, on its way to the statement that handles it."""

    kind: str
    values: list[object]


def run_block(program: Program, block: Node, scope: Scope) -> Exit | None:
    scope = scope.inner()
    for statement in syntax.statements(block):
        if exit := run(program, statement, scope):
            return exit
    return None


def run(program: Program, node: Node, scope: Scope) -> Exit | None:
    """Run a statement. This raises only if it is unknown whether the next statement runs."""
    program.budget.spend()
    try:
        try:
            return _run(program, node, scope)
        except WOULD_FAIL:
            raise Unknown(f"{excerpt(text(node))} cannot be carried out") from None
    except Unknown as unknown:
        unknown.at(scope.file.name, line(node))
        # A call has seen to its own arguments.
        if node.type != "expression_statement":
            forgetting.forget(program, node, scope, unknown)
        if text(node).startswith("panic(") or any(
            n.type in _EXITS for n in syntax.walk(node, "func_literal")
        ):
            raise
        return None


def _run(program: Program, node: Node, scope: Scope) -> Exit | None:
    match node.type:
        case "expression_statement":
            program.evaluate(parts(node)[0], scope)
        case "const_declaration" | "var_declaration" | "type_declaration":
            for declaration in dict.fromkeys(each for _, each in declarations_in(scope.file, node)):
                scope.names |= declare(program, declaration, scope)
        case "short_var_declaration" | "assignment_statement":
            _assignment(program, node, scope)
        case "inc_statement" | "dec_statement":
            cell = program.place(parts(node)[0], scope, is_written=True)
            cell.value = operations.combine(program, text(node)[-1], cell.get(), 1)
        case "return_statement":
            values = [program.attempt(each, scope) for group in parts(node) for each in parts(group)]
            only = Cell(values[0]).get() if len(values) == 1 else None
            if isinstance(only, Results):
                values = only
            return Exit("return", values)
        case "break_statement" | "continue_statement" | "fallthrough_statement" if not parts(node):
            return Exit(text(node), [])
        case "block":
            return run_block(program, node, scope)
        case "if_statement":
            scope = opened(program, node, scope)
            is_met = operations.truth(program.evaluate(part(node, "condition"), scope))
            branch = optional(node, "consequence" if is_met else "alternative")
            return run(program, branch, scope) if branch else None
        case "expression_switch_statement":
            return _switch(program, node, opened(program, node, scope))
        case "for_statement":
            for iteration in _iterations(program, node, scope.inner()):
                program.budget.spend()
                exit = run_block(program, part(node, "body"), iteration)
                if exit and exit.kind != "continue":
                    return exit if exit.kind == "return" else None
        case "empty_statement":
            pass
        case "defer_statement" if text(node).endswith("nlock()"):
            pass
        case _:
            raise Unknown(f"{excerpt(text(node))} is a kind of statement that is not followed")
    return None


def opened(program: Program, node: Node, scope: Scope) -> Scope:
    """Return the scope within an `if` or a `switch`, after running its first clause."""
    scope = scope.inner()
    if first := optional(node, "initializer"):
        run(program, first, scope)
    return scope


def declare(program: Program, declaration: Declaration, scope: Scope) -> dict[str, Cell]:
    _, spec, value_spec, iota = declaration
    if spec.type in ("type_spec", "type_alias"):
        return {names(spec)[0]: Cell(program.declared_type(spec, scope))}
    type = program.type_of(optional(value_spec, "type"), scope) if optional(value_spec, "type") else None
    if nodes := parts(optional(value_spec, "value")):
        scope = Scope(scope.file, scope, {"iota": Cell(iota)})
        values = _values(program, nodes, len(names(spec)), scope)
    else:
        values = [zero(type, program.budget) for _ in names(spec)]
    return {name: _variable(program, value, type) for name, value in zip(names(spec), values, strict=True)}


def _variable(program: Program, value: object, type: Type | None = None) -> Cell:
    return Cell(as_type(value, type, program.budget), type or getattr(value, "type", None))


def _values(program: Program, nodes: list[Node], count: int, scope: Scope) -> list[object]:
    values = [as_type(program.attempt(node, scope), None, program.budget) for node in nodes]
    if len(values) == count:
        return values
    if isinstance(values[0], Unknown):
        return values[:1] * count
    if nodes[0].type == "index_expression" and count == 2:
        entries, key = (program.evaluate(part(nodes[0], n), scope) for n in ("operand", "index"))
        return [values[0], operations.key_of(key) in expect(entries, Entries).by_key()]
    if isinstance(values[0], Results) and len(values[0]) == count:
        return values[0]
    return [Unknown("the numbers of names and values differ", scope.file.name, line(nodes[0]))] * count


def _assignment(program: Program, node: Node, scope: Scope) -> None:
    targets, sign = parts(part(node, "left")), text(optional(node, "operator")) or ":="
    values = _values(program, parts(part(node, "right")), len(targets), scope)
    if sign not in ("=", ":="):
        before = program.evaluate(targets[0], scope)
        values = [operations.combine(program, sign[:-1], before, Cell(values[0]).get())]
    _assign(program, targets, values, scope, is_new=sign == ":=")


def _assign(
    program: Program, targets: list[Node], values: Iterable[object], scope: Scope, is_new: bool
) -> None:
    stores = []
    for target, value in zip(targets, values, strict=False):
        if is_new and text(target) not in scope.names:
            scope.names[text(target)] = _variable(program, value)
        elif text(target) != "_":
            stores.append((program.place(target, scope, is_written=True), value))
    for cell, value in stores:
        cell.value = as_type(value, cell.type, program.budget)


def _switch(program: Program, node: Node, scope: Scope) -> Exit | None:
    subject = program.evaluate(part(node, "value"), scope) if optional(node, "value") else True
    cases = [child for child in parts(node) if child.type.endswith("_case")]
    matching = (
        position
        for position, case in enumerate(cases)
        for option in parts(optional(case, "value"))
        if operations.combine(program, "==", subject, program.evaluate(option, scope))
    )
    default = (position for position, case in enumerate(cases) if case.type == "default_case")
    for case in cases[next(itertools.chain(matching, default), len(cases)) :]:
        exit = run_block(program, case, scope)
        if not exit or exit.kind != "fallthrough":
            return None if exit and exit.kind == "break" else exit
    return None


def _iterations(program: Program, loop: Node, scope: Scope) -> Iterator[Scope]:
    head = parts(loop)[0]
    if head.type == "range_clause":
        for values in _range(program, program.evaluate(part(head, "right"), scope)):
            iteration = scope.inner()
            _assign(program, parts(optional(head, "left")), values, iteration, bool(syntax.declared(head)))
            yield iteration
        return
    condition, update = (None if head.type == "block" else head), None
    if head.type == "for_clause":
        scope = opened(program, head, scope)
        condition, update = optional(head, "condition"), optional(head, "update")
    while not condition or operations.truth(program.evaluate(condition, scope)):
        yield scope
        if update:
            run(program, update, scope)


def _range(program: Program, value: object) -> Iterable[tuple[object, ...]]:
    if isinstance(value, Items):
        program.budget.allow(value.length)
        return ((index, cell.value) for index, cell in enumerate(value.each()))
    if isinstance(value, Entries):
        entries, type = value.by_key(), value.type.shape.key
        program.budget.spend(len(entries))
        return (
            (as_type(getattr(k, "value", k), type, program.budget), entries[k].value)
            for k in list(entries)
            if k in entries
        )
    return ((Typed(value.type, n) if isinstance(value, Typed) else n,) for n in range(integer(value)))
