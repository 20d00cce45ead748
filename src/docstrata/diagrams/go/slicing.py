"""Runs just the part of a Go function that a table depends on, since the rest is mostly beyond reading."""

from contextlib import suppress
from itertools import pairwise

from tree_sitter import Node

from docstrata.diagrams.go import calls, forgetting, statements, syntax
from docstrata.diagrams.go.packages import Declaration, File
from docstrata.diagrams.go.program import Program
from docstrata.diagrams.go.syntax import line, optional, part, parts, text
from docstrata.diagrams.go.values import Cell, Function, Scope
from docstrata.diagrams.unknown import Unknown

_OPENING = ("if_statement", "expression_switch_statement", "type_switch_statement")


def scope_at(
    program: Program, file: File, needed: list[Node], arguments: list[object] | None = None
) -> Scope:
    """Return the variables as they are when the program gets to the first `needed` expression.

    `arguments` are those of the function around it; without them, its parameters are unknown.
    """
    chain = syntax.ancestors(needed[0])
    program.budget.survey(chain[0].descendant_count)
    file.check_syntax(top := chain[0])
    scope = Scope(file)
    program.entered.add(top)
    program.is_before_init = top.type not in syntax.FUNCTIONS and not any(
        n.type == "func_literal" for n in chain
    )
    before = {
        node: [each for each in parts(node) if each.end_byte <= inner.start_byte]
        for node, inner in pairwise(chain)
        if node.type == "statement_list"
    }
    relevant = _relevant(top, [each for group in before.values() for each in group], needed)
    for node, inner in pairwise(chain):
        scope = scope.inner()
        if node == top and arguments is not None:
            scope = calls.enter(
                program, Function(top, scope, Unknown("the receiver is not known")), arguments
            )[0]
        elif node.type in (*syntax.FUNCTIONS, "func_literal"):
            if node != top:
                _forget_later(node, chain, scope)
            _unknown_names(
                scope, [each for each in parts(node) if each.type == "parameter_list"], "is a parameter"
            )
        elif node.type == "for_statement":
            _unknown_names(scope, parts(node)[:1], "changes with each turn of the loop")
            unknown = Unknown("the table changes with each turn of the loop", file.name, line(node))
            forgetting.forget(program, node, scope, unknown)
        elif node.type in _OPENING and inner != optional(node, "initializer"):
            scope = statements.opened(program, node, scope)
            scope.names |= {
                text(name): Cell(Unknown("its type is not known")) for name in parts(optional(node, "alias"))
            }
        elif node.type == "communication_case":
            _unknown_names(scope, parts(node)[:1], "comes from a channel")
        for statement in before.get(node, ()):
            if statement in relevant:
                # If the function returned early, it would make no machine.
                with suppress(Unknown):
                    statements.run(program, statement, scope)
    return scope


def run_init(program: Program, init: Declaration) -> None:
    init.file.check_syntax(init.node)
    body, scope = part(init.node, "body"), Scope(init.file).inner()
    try:
        statements.run_block(program, body, scope)
    except Unknown as unknown:
        forgetting.forget(program, body, scope, unknown)


def _relevant(function: Node, earlier: list[Node], needed: list[Node]) -> set[Node]:
    """Return the statements that share a variable with the needed expressions, directly or not."""
    variables = {name for node in syntax.walk(function) for name in syntax.declared(node)}
    written = {text(syntax.root_of(target)) for target in syntax.targets(function)}
    wanted = {name for node in needed for name in syntax.mentions(node)} | (written - variables)
    users: dict[str, list[tuple[Node, set[str]]]] = {}
    for statement in earlier:
        mentioned = syntax.mentions(statement) | set(syntax.declared(statement))
        for name in mentioned:
            users.setdefault(name, []).append((statement, mentioned))
    relevant = {each for each in earlier if each.type in ("const_declaration", "type_declaration")}
    pending = list(wanted - {"_"})
    while pending:
        for statement, mentioned in users.pop(pending.pop(), ()):
            relevant.add(statement)
            pending += (mentioned & variables) - {"_", "err"}
    return relevant


def _unknown_names(scope: Scope, nodes: list[Node], cause: str) -> None:
    for node in nodes:
        for name in syntax.declared(node):
            scope.names[name] = Cell(Unknown(f"`{name}` {cause}", scope.file.name, line(node)))


def _forget_later(closure: Node, chain: list[Node], scope: Scope) -> None:
    """Forget what is assigned in or after a closure, which may be called at any time and often."""
    unknown = Unknown("the table is changed around a closure that uses it", scope.file.name, line(closure))
    for target in syntax.targets(chain[0]):
        if target.start_byte > closure.start_byte and (cell := scope.find(text(syntax.root_of(target)))):
            cell.value = unknown
