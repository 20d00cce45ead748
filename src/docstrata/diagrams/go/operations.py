"""Selects from, compares and computes with Go values that are known already."""

import operator
from collections.abc import Callable

from docstrata.diagrams.go.program import Program
from docstrata.diagrams.go.syntax import part, text
from docstrata.diagrams.go.values import (
    Cell,
    Entries,
    Function,
    Import,
    Items,
    Pointer,
    Scope,
    Struct,
    Typed,
    as_type,
    integer,
    plain,
    string,
)
from docstrata.diagrams.unknown import Unknown

_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1),
    "%": lambda a, b: abs(a) % abs(b) * (-1 if a < 0 else 1),
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "&^": lambda a, b: a & ~b,
    "<<": lambda a, b: a << min(b, 600),
    ">>": operator.rshift,
}
_CONSTANT_BITS = 512


def select(program: Program, cell: Cell, name: str) -> Cell:
    """Return a package's member, a field, or a method together with its receiver."""
    if isinstance(value := cell.get(), Import):
        return program.exported(value.path, name)
    level = [cell]
    while level:
        below = []
        for each in level:
            program.budget.spend()
            value = each.get()
            if isinstance(value, Pointer):
                each = value.cell
                value = each.get()
            if isinstance(value, Struct) and name in value.fields:
                return value.fields[name]
            if (type := getattr(value, "type", None)) and (method := program.method(type, name)):
                by_pointer = "*" in text(part(method.node, "receiver"))
                return Cell(Function(method.node, Scope(method.file), Pointer(each) if by_pointer else value))
            if isinstance(value, Struct):
                below += [value.fields[field] for field in value.type.shape.embedded]
        level = below
    raise Unknown(f"there is no field or method `{name}` to be found here")


def combine(program: Program, sign: str, left: object, right: object) -> object:
    first, second = plain(left), plain(right)
    if sign in ("==", "!="):
        is_equal = (
            _is_nil(first) and _is_nil(second) if None in (first, second) else key_of(left) == key_of(right)
        )
        return is_equal == (sign == "==")
    if sign in _COMPARISONS:
        if isinstance(first, bytes):
            return _COMPARISONS[sign](first, string(second))
        return _COMPARISONS[sign](integer(first), integer(second))
    result: bytes | int
    if sign == "+" and isinstance(first, bytes):
        program.budget.allow(len(first) + len(string(second)))
        result = first + string(second)
    elif not isinstance(first, int) or not isinstance(second, int):
        raise TypeError
    elif (result := _ARITHMETIC[sign](first, second)).bit_length() > _CONSTANT_BITS:
        raise OverflowError
    typed = [
        value for value in ([left] if sign in ("<<", ">>") else [left, right]) if isinstance(value, Typed)
    ]
    return as_type(result, typed[0].type, program.budget) if typed else result


def truth(value: object) -> bool:
    if not isinstance(answer := plain(value), bool):
        raise TypeError
    return answer


def length(value: object) -> int:
    if isinstance(value, Items):
        return value.length
    return len(value.by_key()) if isinstance(value, Entries) else len(string(value))


def key_of(value: object) -> object:
    """Return the part of a value that decides whether it equals another."""
    if isinstance(value, Struct | Items):
        cells = value.fields.values() if isinstance(value, Struct) else value.each()
        return Key(tuple(key_of(cell.get()) for cell in cells), value)
    return plain(value)


class Key(tuple[object, ...]):
    """This is a struct or array as a map's key, which a loop over the map gives back as it was."""

    value: object

    def __new__(cls, parts: tuple[object, ...], value: object) -> "Key":
        key = super().__new__(cls, parts)
        key.value = value
        return key


def _is_nil(value: object) -> bool:
    if isinstance(value, Items):
        return value.is_nil
    return value.cell.get() is None if isinstance(value, Entries) else value is None
