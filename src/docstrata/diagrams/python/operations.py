"""Implements the operations on Python values that expressions, statements and calls all need."""

import ast
import operator
from itertools import filterfalse
from typing import Any

from docstrata.diagrams.python import built_ins
from docstrata.diagrams.python.program import Program
from docstrata.diagrams.python.statemachine_library import Arrows
from docstrata.diagrams.python.values import Imported, Scope, Unordered
from docstrata.diagrams.unknown import Unknown, excerpt

_ARITHMETIC = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mod: operator.mod,
    ast.FloorDiv: operator.floordiv,
}


def words(node: ast.AST) -> str:
    return excerpt(ast.unparse(node))


def truth(value: object) -> bool:
    return bool(settled(value))


def settled(value: object) -> object:
    """Return the value, unless it comes from another package, so that only its name is known."""
    if isinstance(value, Imported):
        raise Unknown(f"`{value.name}` comes from outside the project")
    return value


def spread(program: Program, nodes: list[ast.expr], scope: Scope) -> list[object]:
    values = []
    for node in nodes:
        if isinstance(node, ast.Starred):
            values += program.knowledge.items(program.evaluate(node.value, scope))
        else:
            values.append(program.attempt(node, scope))
    return values


def combine(program: Program, sign: ast.operator, left: Any, right: Any) -> object:
    settled(left), settled(right)
    if isinstance(sign, ast.BitOr) and isinstance(left, Arrows | dict):
        size = len(left.arrows) + len(right.arrows) if isinstance(left, Arrows) else len(left) + len(right)
        program.knowledge.budget.allow(size)
        return left | right
    if isinstance(left, Unordered) and isinstance(right, Unordered) and isinstance(sign, ast.Sub):
        return Unordered(
            filterfalse(set(program.knowledge.whole(right)).__contains__, program.knowledge.whole(left))
        )
    if isinstance(sign, ast.Add) and type(left) in (str, list, tuple):
        program.knowledge.budget.allow(len(left) + len(right))
        return left + right
    if isinstance(sign, ast.Mod) and isinstance(left, str):
        template = left.replace("{", "{{").replace("}", "}}").replace("%s", "{}").replace("%d", "{}")
        if "%" not in template:
            values = right if type(right) is tuple else [right]
            return built_ins.attribute(program.knowledge, template, "format").run(*values)
    if type(left) is int and type(right) is int and max(abs(left), abs(right)) < 1 << 64:
        return left * right if isinstance(sign, ast.Mult) else _ARITHMETIC[type(sign)](left, right)
    raise TypeError
