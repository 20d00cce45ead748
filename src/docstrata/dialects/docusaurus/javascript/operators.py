"""Applies operators on known values. TypeError means that the answer would need JavaScript's coercions."""

import math
import operator
from typing import Any

from docstrata.dialects.docusaurus.javascript.values import UNDEFINED, is_nullish, is_true, to_text

_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "%": math.fmod}
_ORDER = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def kind_of(value: object) -> str:
    """Return what `typeof` gives for a value."""
    for kind, name in ((bool, "boolean"), (str, "string"), (int | float, "number"), (list | dict, "object")):
        if isinstance(value, kind):
            return name
    return "undefined" if value is UNDEFINED else "function" if hasattr(value, "call") else "object"


def string(value: object) -> str:
    if not isinstance(value, str | int | float):
        raise TypeError
    return to_text(value)


def same(left: object, right: object) -> bool:
    if isinstance(left, list | dict):
        return left is right
    return kind_of(left) == kind_of(right) and bool(left == right)


def unary(sign: str, value: Any) -> object:
    if sign == "!":
        return not is_true(value)
    if sign == "typeof":
        return kind_of(value)
    if sign in "+-" and kind_of(value) == "number":
        return -value if sign == "-" else value
    raise TypeError


def binary(sign: str, left: Any, right: Any) -> object:
    kinds = {kind_of(left), kind_of(right)}
    if sign in ("==", "!=") and (is_nullish(left) or is_nullish(right)):
        return (is_nullish(left) and is_nullish(right)) == (sign == "==")
    if sign in ("===", "!==") or (sign in ("==", "!=") and len(kinds) == 1):
        return same(left, right) == (sign[0] == "=")
    if sign == "+" and "string" in kinds:
        return string(left) + string(right)
    if sign in _ARITHMETIC and kinds == {"number"}:
        return _ARITHMETIC[sign](float(left), float(right))
    if sign in _ORDER and kinds in ({"number"}, {"string"}):
        return _ORDER[sign](left, right)
    if sign == "in" and isinstance(right, dict):
        return string(left) in right
    raise TypeError
