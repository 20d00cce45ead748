"""Marks as unknown all that Go code may have changed if it could not be followed."""

from contextlib import suppress

from tree_sitter import Node

from docstrata.diagrams.go import library, operations, syntax
from docstrata.diagrams.go.program import Program
from docstrata.diagrams.go.syntax import optional, part, parts, text
from docstrata.diagrams.go.values import Cell, Function, Scope, invalidate
from docstrata.diagrams.unknown import Unknown


def forget(program: Program, node: Node, scope: Scope, unknown: Unknown) -> None:
    """Mark as unknown each variable that the code assigns to, passes on or calls a method of."""
    pending, seen = [(node, scope)], {node}
    while pending:
        code, where = pending.pop()
        program.budget.survey(code.descendant_count)
        reached = [(_cell(program, path, where), path) for path in _escaping(program, code, where)]
        for target in syntax.targets(code):
            if cell := _cell(program, target, where):
                if target.type != "identifier":
                    invalidate(cell.value, unknown, program.budget)
                cell.value = unknown
        for cell in (cell for cell, _ in reached if cell):
            if not isinstance(function := cell.value, Function):
                invalidate(cell.value, unknown, program.budget)
            elif function.receiver is not None:
                invalidate(function.receiver, unknown, program.budget)
            elif function.node.type == "func_literal" and function.node not in seen:
                seen.add(function.node)
                pending.append((function.node, function.scope))
    scope.names |= {name: Cell(unknown) for name in syntax.declared(node)}


def _escaping(program: Program, code: Node, scope: Scope) -> list[Node]:
    """Return the expressions such as `a.b[0]` whose value the code may keep or pass on."""
    found, pending = [], [code]
    while pending:
        program.budget.spend()
        node = pending.pop()
        inner = parts(node)
        if node.type == "identifier" or (
            node.type in syntax.PATHS and syntax.root_of(node).type == "identifier"
        ):
            found.append(node)
            continue
        if node.type in ("assignment_statement", "short_var_declaration"):
            inner = [part(node, "right")]
        elif node.type == "call_expression" and _only_reads(node, scope):
            inner = _beyond_paths(parts(part(node, "arguments")))
        elif node.type == "binary_expression":
            inner = _beyond_paths(inner)
        elif node.type == "range_clause" and not _writes_through(node):
            inner = _beyond_paths([part(node, "right")])
        pending += inner
    return found


def _beyond_paths(nodes: list[Node]) -> list[Node]:
    return [node for node in nodes if syntax.root_of(node).type != "identifier"]


def _only_reads(call: Node, scope: Scope) -> bool:
    name = text(syntax.root_of(part(call, "function")))
    is_reader = name in ("len", "cap", "print", "println") or scope.file.imported(name) in library.READ_ONLY
    return is_reader and not scope.find(name)


def _writes_through(clause: Node) -> bool:
    element = parts(optional(clause, "left"))[1:]
    roots = {text(syntax.root_of(target)) for target in syntax.targets(clause.parent or clause)}
    return any(text(name) in roots for name in element)


def _cell(program: Program, path: Node, scope: Scope) -> Cell | None:
    """Return the cell that a path of fields leads to, or the last one on its way that is certain."""
    steps = []
    while path.type in (*syntax.PATHS, "unary_expression"):
        steps.append(text(optional(path, "field")))
        path = parts(path)[0]
    cell = scope.find(text(path)) or program.known_variable(text(path), scope)
    with suppress(Unknown):
        while cell and steps and (name := steps.pop()):
            cell = operations.select(program, cell, name)
    return cell
