"""Marks as unknown all that Python code may have changed if it could not be followed."""

import ast
from collections.abc import Iterable, Iterator
from contextlib import suppress

from docstrata.diagrams.python import built_ins
from docstrata.diagrams.python.program import Program
from docstrata.diagrams.python.statemachine_library import Arrows, State, States
from docstrata.diagrams.python.transitions_library import CHANGERS, Machine
from docstrata.diagrams.python.values import Class, Function, Imported, Instance, Scope
from docstrata.diagrams.unknown import WOULD_FAIL, Unknown

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_READING_METHODS = ("items", "keys", "values", "get", "index", "count", "copy", "join", "format")


def forget(
    program: Program, nodes: list[ast.AST], scope: Scope, unknown: Unknown, with_machines: bool = True
) -> None:
    """Mark as unknown each name that the code binds, and each list, dict or machine that it may change."""
    inner = list(_walk(nodes))
    program.knowledge.budget.spend(len(inner))
    bound = [node for node in inner if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)]
    for node in inner:
        if isinstance(node, ast.Call) and _root(node.func) not in built_ins.READERS:
            _forget_call(program, node, scope, unknown, with_machines)
        elif isinstance(node, ast.AugAssign):
            program.knowledge.invalidate(_peek(program, node.target, scope), unknown)
    for node in bound:
        if isinstance(node, ast.Subscript):
            program.knowledge.invalidate(_peek(program, node.value, scope), unknown)
        elif isinstance(node, ast.Name | ast.Attribute):
            with suppress(Unknown, *WOULD_FAIL):
                program.assign(node, unknown, scope)
    for node in nodes:
        note_in_class(program, node, scope, unknown)


def _forget_call(
    program: Program, call: ast.Call, scope: Scope, unknown: Unknown, with_machines: bool
) -> None:
    name = last_name(call.func)
    if name.endswith("Machine") or name in _READING_METHODS:
        return
    if isinstance(function := _peek(program, call.func, scope), Function):
        _forget_function(program, function, unknown, with_machines)
    if isinstance(call.func, ast.Attribute):
        receiver = _peek(program, call.func.value, scope)
        if name in CHANGERS:
            machine = receiver.machine if isinstance(receiver, Instance) else receiver
            if with_machines and isinstance(machine, Machine):
                machine.fault = machine.fault or unknown
            elif with_machines:
                program.unfollowed.append((last_name(call.func.value), unknown))
            return
        program.knowledge.invalidate(receiver, unknown)
    for argument in (*call.args, *(keyword.value for keyword in call.keywords)):
        program.knowledge.invalidate(_peek(program, argument, scope), unknown)


def _forget_function(program: Program, function: Function, unknown: Unknown, with_machines: bool) -> None:
    if (function.node, unknown) in program.forgotten:
        return
    program.forgotten.add((function.node, unknown))
    inside, parameters = function.scope.inner(), function.node.args
    inside.names |= {each.arg: unknown for each in ast.walk(parameters) if isinstance(each, ast.arg)}
    inside.names |= dict(zip((each.arg for each in parameters.args), function.bound, strict=False))
    for node in ast.walk(function.node):
        inside.outer_names.update(node.names if isinstance(node, ast.Global | ast.Nonlocal) else ())
    forget(program, list(ast.iter_child_nodes(function.node)), inside, unknown, with_machines)


def note_in_class(program: Program, node: ast.AST, scope: Scope, unknown: Unknown) -> None:
    """Record a skipped statement of a python-statemachine class, which may have been a state or event."""
    names = [each for each in _walk([node]) if isinstance(each, ast.Name)] if scope.is_class else []
    for value in (_peek(program, name, scope) for name in names):
        is_library = isinstance(value, Imported) and value.name.startswith("statemachine")
        if is_library or isinstance(value, State | States | Arrows | Function):
            program.faults.setdefault(scope, unknown)


def may_jump(node: ast.stmt) -> bool:
    """Tell whether a statement may keep those after it from running, other than by an error."""
    is_loop = isinstance(node, ast.For | ast.While | ast.AsyncFor)
    kinds = (ast.Return, ast.Yield, ast.YieldFrom, *(() if is_loop else (ast.Break, ast.Continue)))
    return any(isinstance(each, kinds) for each in _walk([node]))


def may_make_machine(program: Program, nodes: Iterable[ast.AST], scope: Scope) -> bool:
    for node in _walk(nodes):
        if isinstance(node, ast.ClassDef):
            return True
        if isinstance(node, ast.Call):
            callee = _peek(program, node.func, scope)
            names = [last_name(node.func), *(getattr(each, "name", "") for each in _lineage(callee))]
            if any(name.endswith(("Machine", "__init__")) for name in names):
                return True
    return False


def _lineage(value: object) -> list[object]:
    return value.lineage if isinstance(value, Class) else [value]


def last_name(node: ast.AST) -> str:
    return str(getattr(node, "id", None) or getattr(node, "attr", ""))


def _root(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute):
        node = node.value
    return last_name(node)


def _peek(program: Program, node: ast.expr, scope: Scope) -> object:
    """Return the value of `a.b`, also for `a.b[n]`, without calling anything."""
    while isinstance(node, ast.Subscript | ast.Starred):
        node = node.value
    is_path = all(isinstance(each, ast.Name | ast.Attribute | ast.expr_context) for each in ast.walk(node))
    return program.attempt(node, scope) if is_path else None


def _walk(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Yield these nodes and all below them, except function bodies, which do not run where they stand."""
    pending = list(nodes)
    while pending:
        yield (node := pending.pop())
        if not isinstance(node, _DEFINITIONS):
            pending += ast.iter_child_nodes(node)
