"""Follows definitions of classes and functions in Python, with enums and dataclasses."""

import ast
from dataclasses import replace
from typing import Any

from docstrata.diagrams.python import built_ins
from docstrata.diagrams.python.program import Program
from docstrata.diagrams.python.statemachine_library import Arrows, is_nested_state
from docstrata.diagrams.python.values import Class, Function, Imported, Instance, Member, Scope
from docstrata.diagrams.unknown import Unknown

AUTO = Unknown("`auto()` has a value only in an enum")


def define_function(program: Program, node: ast.FunctionDef | ast.AsyncFunctionDef, scope: Scope) -> object:
    """Return what a `def` binds. Unknown decorators are taken not to change what it does to a machine."""
    function = Function(node, scope)
    for decorator in node.decorator_list:
        if (kind := ast.unparse(decorator).rpartition(".")[2]) in ("staticmethod", "classmethod", "property"):
            function = replace(function, kind=kind)
        elif kind == "cached_property":
            function = replace(function, kind="property")
        elif isinstance(value := program.attempt(decorator, scope), Arrows):
            # In python-statemachine, this makes the method an event.
            return Arrows(value.arrows)
    program.functions[node] = function, None
    return function


def define_class(program: Program, node: ast.ClassDef, scope: Scope) -> Class:
    bases = [program.attempt(base, scope) for base in node.bases]
    of = Class(node.name, bases, scope.inner(node.name, is_class=True), node.lineno)
    program.knowledge.budget.spend(len(of.lineage))
    program.run_block(node.body, of.scope)
    annotated = [each.target for each in node.body if isinstance(each, ast.AnnAssign)]
    of.fields = [target.id for target in annotated if isinstance(target, ast.Name)]
    for value in of.scope.names.values():
        if isinstance(value, Function) and value.scope is of.scope:
            program.functions[value.node] = value, of
    if built_ins.is_enum(of):
        _make_members(of)
    if is_nested_state(of):
        program.faults.setdefault(scope, Unknown("nested states are not read", scope.file, node.lineno))
    program.classes.append(of)
    return of


def enum_from_call(program: Program, base: Imported, scope: Scope, name: str, names: Any) -> Class:
    of = Class(name, [base], scope.inner(name, is_class=True))
    if isinstance(program.knowledge.known(names), dict):
        of.scope.names |= names
    else:
        items: list[Any] = (
            names.replace(",", " ").split() if isinstance(names, str) else program.knowledge.items(names)
        )
        of.scope.names |= dict((item, AUTO) if isinstance(item, str) else item for item in items)
    _make_members(of)
    return of


def _make_members(of: Class) -> None:
    of.members = []
    by_value: dict[object, Member] = {}
    number = 0
    for name, value in of.scope.names.items():
        if name.startswith("_") or isinstance(value, Function):
            continue
        if value is AUTO:
            value = name.lower() if built_ins.is_enum(of, "StrEnum") else number + 1
        number = value if isinstance(value, int) else number
        if "_generate_next_value_" in of.scope.names or "__new__" in of.scope.names:
            value = Unknown(f"{of.name} works out its own values")
        # A second name for a value is an alias, not a member.
        key = value if isinstance(value, str | int | float | None) else object()
        if key not in by_value:
            by_value[key] = Member(of, name, value)
            of.members.append(by_value[key])
        of.scope.names[name] = by_value[key]


def fill_fields(instance: Instance, arguments: list[object], options: dict[str, object]) -> None:
    """Set an instance's fields, as the `__init__` of a dataclass or a named tuple does."""
    lineage = [each for each in reversed(instance.of.lineage) if isinstance(each, Class)]
    fields = list(dict.fromkeys(name for each in lineage for name in each.fields))
    instance.names |= dict(zip(fields, arguments, strict=False))
    instance.names |= {name: value for name, value in options.items() if name in fields}
