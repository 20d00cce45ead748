"""Runs Python's statements.

If one cannot be followed, only the values that it might change become unknown.
"""

import ast
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from docstrata.diagrams.python import classes, forgetting, operations
from docstrata.diagrams.python.program import Program
from docstrata.diagrams.python.transitions_library import Machine
from docstrata.diagrams.python.values import Class, Imported, Instance, Scope
from docstrata.diagrams.unknown import WOULD_FAIL, Unknown


class Exit(NamedTuple):
    """This is a `return`, `break` or `continue` on its way to the statement that handles it."""

    kind: type[ast.stmt]
    value: object = None


def run_block(program: Program, body: list[ast.stmt], scope: Scope) -> Exit | None:
    for position, node in enumerate(body):
        program.knowledge.budget.spend()
        try:
            try:
                exit = _run(program, node, scope)
            except WOULD_FAIL:
                raise Unknown(f"{operations.words(node)} cannot be carried out") from None
        except Unknown as unknown:
            unknown.at(scope.file, node.lineno)
            if isinstance(node, ast.Expr):
                forgetting.note_in_class(program, node, scope, unknown)
            elif not forgetting.may_jump(node):
                _skip(program, [node], scope, unknown)
            else:
                _skip(program, body[position:], scope, unknown)
                raise
            continue
        if exit:
            return exit
    return None


def _skip(program: Program, nodes: list[ast.stmt], scope: Scope, unknown: Unknown) -> None:
    """Skip statements that cannot be followed, but still read any machine that they make."""
    unfollowed, made = len(program.unfollowed), len(program.machines)
    forgetting.forget(program, list(nodes), scope, unknown)
    suspected = program.unfollowed[unfollowed:]
    first = nodes[0]
    for block in (getattr(first, "body", []), getattr(first, "orelse", []), nodes[1:]):
        if forgetting.may_make_machine(program, block, scope):
            names = dict(scope.names)
            with suppress(Unknown):
                run_block(program, block, scope)
            scope.names = names
            forgetting.forget(program, list(nodes), scope, unknown, with_machines=False)
    # The changes to those machines have been followed after all.
    holders = {machine.holder for machine in program.machines[made:]}
    program.unfollowed = [
        each for each in program.unfollowed if each not in suspected or each[0] not in holders
    ]


def _run(program: Program, node: ast.stmt, scope: Scope) -> Exit | None:
    def of(expression: ast.expr) -> object:
        return program.evaluate(expression, scope)

    match node:
        case ast.Expr(ast.Yield() | ast.YieldFrom()):
            return Exit(ast.Return, Unknown("a generator function is not followed", scope.file, node.lineno))
        case ast.Expr(value):
            of(value)
        case ast.Assign() | ast.AnnAssign():
            if node.value:
                result = program.attempt(node.value, scope)
                if isinstance(result, Unknown):
                    forgetting.note_in_class(program, node, scope, result)
                for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                    assign(program, target, result, scope)
        case ast.AugAssign(target, sign, value):
            if isinstance(before := of(target), list) and isinstance(sign, ast.Add):
                before += program.knowledge.items(of(value))
            elif isinstance(before, dict) and isinstance(sign, ast.BitOr):
                more: Any = of(value)
                before |= more
            else:
                assign(program, target, operations.combine(program, sign, before, of(value)), scope)
        case ast.Import(aliases):
            for alias in aliases:
                name = alias.name if alias.asname else alias.name.partition(".")[0]
                scope.names[alias.asname or name] = Imported(name, 0, scope.path)
        case ast.ImportFrom(module, aliases, level):
            for alias in aliases:
                if alias.name == "*":
                    scope.stars.append(Imported(module or "", level, scope.path))
                else:
                    name = f"{module or ''}.{alias.name}".lstrip(".")
                    scope.names[alias.asname or alias.name] = Imported(name, level, scope.path)
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            scope.names[node.name] = classes.define_function(program, node, scope)
        case ast.ClassDef():
            scope.names[node.name] = classes.define_class(program, node, scope)
        case ast.If(test, body, otherwise):
            return run_block(program, body if operations.truth(of(test)) else otherwise, scope)
        case ast.For() | ast.While():
            for _ in _iterations(program, node, scope):
                exit = run_block(program, node.body, scope)
                if exit and exit.kind is not ast.Continue:
                    return None if exit.kind is ast.Break else exit
            return run_block(program, node.orelse, scope)
        case ast.With() | ast.AsyncWith():
            cause = Unknown("what `with` gives is known only at run time", scope.file, node.lineno)
            forgetting.forget(program, list(node.items), scope, cause)
            return run_block(program, node.body, scope)
        case ast.Try():
            return run_block(program, node.body + node.orelse + node.finalbody, scope)
        case ast.Return(value):
            return Exit(ast.Return, program.attempt(value, scope) if value else None)
        case ast.Raise():
            return Exit(ast.Return, Unknown("the code raises an exception here", scope.file, node.lineno))
        case ast.Break() | ast.Continue():
            return Exit(type(node))
        case ast.Global(names) | ast.Nonlocal(names):
            scope.outer_names.update(names)
        case ast.Pass() | ast.Assert():
            pass
        case _:
            raise Unknown(f"{operations.words(node)} is a kind of statement that is not followed")
    return None


def _iterations(program: Program, loop: ast.For | ast.While, scope: Scope) -> Iterator[None]:
    if isinstance(loop, ast.For):
        for item in program.knowledge.items(operations.settled(program.evaluate(loop.iter, scope))):
            assign(program, loop.target, item, scope)
            yield
    elif isinstance(loop.test, ast.Constant):
        raise Unknown("a loop with no condition is not followed")
    else:
        while operations.truth(program.evaluate(loop.test, scope)):
            yield


def assign(program: Program, target: ast.expr, value: object, scope: Scope) -> None:
    if isinstance(value, Machine) and not value.holder:
        value.holder = forgetting.last_name(target)
    match target:
        case ast.Name(name):
            outer = [each for each in scope.outwards() if name in each.names or not each.parent]
            (outer[0] if name in scope.outer_names else scope).names[name] = value
        case ast.Tuple(targets) | ast.List(targets):
            for inner, item in zip(targets, program.knowledge.items(value), strict=True):
                assign(program, inner, item, scope)
        case ast.Subscript(holder, index):
            container: Any = program.evaluate(holder, scope)
            container[program.knowledge.whole(program.evaluate(index, scope))] = value
        case ast.Attribute(holder, name):
            owner = program.evaluate(holder, scope)
            if name == "initial" and isinstance(machine := getattr(owner, "machine", owner), Machine):
                machine.set_initial(value)
            elif isinstance(owner, Instance | Class | Scope):
                (owner.scope if isinstance(owner, Class) else owner).names[name] = value
        case _:
            raise TypeError
