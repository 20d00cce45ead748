"""Defines Go's types and values. Strings are bytes, as Go slices them by byte; nil is None."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from docstrata.diagrams.go.packages import File, Package
from docstrata.diagrams.unknown import Budget, Unknown, expect

INTEGERS = {f"{sign}int{bits}": (bits or 64, not sign) for sign in ("", "u") for bits in ("", 8, 16, 32, 64)}
INTEGERS |= {"byte": (8, False), "rune": (32, True), "uintptr": (64, False)}


@dataclass(eq=False)
class Shape:
    """This says what a type is made of. Its parts are found late, since types may refer to themselves."""

    kind: str
    """A built-in type's name, slice, array, map, struct, pointer, or `opaque` for one that holds anything."""
    element: "Type | None" = None
    key: "Type | None" = None
    length: int | None = None
    fields: dict[str, "Type"] = field(default_factory=dict)
    embedded: tuple[str, ...] = ()


@dataclass(eq=False)
class Type:
    make_shape: Callable[[], Shape]
    name: str = ""
    """The name of a declared type, which may have methods in its package."""
    package: Package | None = None

    @cached_property
    def shape(self) -> Shape:
        return self.make_shape()


def basic(kind: str) -> Type:
    return Type(lambda: Shape(kind))


@dataclass(eq=False, slots=True)
class Cell:
    """A cell holds the value of a variable, a field or an element."""

    value: object
    type: Type | None = None

    def get(self) -> object:
        if isinstance(self.value, Unknown):
            raise self.value.with_traceback(None)
        return self.value


class Typed(NamedTuple):
    """This is a string, number or boolean with a type.

    One without is an untyped constant or a plain `string`.
    """

    type: Type
    value: object


@dataclass(eq=False)
class Items:
    """This is an array, or a slice: a window on cells that other slices may share."""

    type: Type
    cells: list[Cell]
    length: int
    """The number of cells in use. The others are spare capacity."""
    is_nil: bool = False

    def each(self) -> list[Cell]:
        return self.cells[: self.length]


@dataclass(eq=False)
class Entries:
    """This is a map.

    Its entries are held in one cell, so that they can become unknown for all who share them.
    """

    type: Type
    cell: Cell

    def by_key(self) -> dict[object, Cell]:
        """Return the entries for reading. A nil map has none."""
        return expect(self.cell.get() or {}, dict)


@dataclass(eq=False)
class Struct:
    type: Type
    fields: dict[str, Cell]


class Pointer(NamedTuple):
    cell: Cell


@dataclass(eq=False)
class Scope:
    file: File
    parent: "Scope | None" = None
    names: dict[str, Cell] = field(default_factory=dict)

    def inner(self) -> "Scope":
        return Scope(self.file, self)

    def find(self, name: str) -> Cell | None:
        scope: Scope | None = self
        while scope and name not in scope.names:
            scope = scope.parent
        return scope.names[name] if scope else None


class Function(NamedTuple):
    node: Node
    scope: Scope
    receiver: object = None


class Import(NamedTuple):
    path: str


class Results(list[object]):
    """These are the values that a function with several results returns."""


def plain(value: object) -> object:
    return value.value if isinstance(value, Typed) else value


def integer(value: object) -> int:
    return expect(plain(value), int)


def string(value: object) -> bytes:
    return expect(plain(value), bytes)


def zero(type: Type | None, budget: Budget) -> object:
    budget.spend()
    try:
        shape = type.shape if type else Shape("opaque")
    except Unknown as unknown:
        return unknown
    if not type or shape.kind in ("opaque", "pointer"):
        return None
    if shape.kind == "struct":
        return Struct(type, {name: Cell(zero(each, budget), each) for name, each in shape.fields.items()})
    if shape.kind in ("slice", "array"):
        budget.allow(length := shape.length or 0)
        cells = [Cell(zero(shape.element, budget), shape.element) for _ in range(length)]
        return Items(type, cells, length, is_nil=shape.kind == "slice")
    if shape.kind == "map":
        return Entries(type, Cell(None))
    return as_type(b"" if shape.kind == "string" else False if shape.kind == "bool" else 0, type, budget)


def as_type(value: object, type: Type | None, budget: Budget) -> object:
    """Return a value as a variable of this type holds it: with that type, and copied where Go copies."""
    if isinstance(value, Unknown):
        return value
    try:
        kind = type.shape.kind if type else "opaque"
    except Unknown as unknown:
        # A type from another module may have methods that we cannot see; what it holds is known all the same.
        return Typed(type, plain(value)) if type and isinstance(plain(value), bytes | int) else unknown
    if not type or kind == "opaque":
        type = getattr(value, "type", None) or basic("opaque")
    if value is None:
        return zero(type, budget)
    if isinstance(value, Struct):
        return Struct(type, {name: _copy(cell, budget) for name, cell in value.fields.items()})
    if isinstance(value, Items):
        cells = [_copy(cell, budget) for cell in value.each()] if type.shape.kind == "array" else value.cells
        return Items(type, cells, value.length, value.is_nil)
    if isinstance(value, Entries):
        return Entries(type, value.cell)
    if kind in INTEGERS and isinstance(number := plain(value), int):
        bits, is_signed = INTEGERS[kind]
        half = is_signed << (int(bits) - 1)
        return Typed(type, (number + half) % (1 << int(bits)) - half)
    if kind in ("string", "bool"):
        return Typed(type, plain(value)) if type.name else plain(value)
    return value


def _copy(cell: Cell, budget: Budget) -> Cell:
    budget.spend()
    return Cell(as_type(cell.value, cell.type, budget), cell.type)


def invalidate(value: object, unknown: Unknown, budget: Budget) -> None:
    """Mark as unknown all that can be changed through a value, as it goes to code that is not followed."""
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, Struct):
            pending += [cell.value for cell in value.fields.values()]
            continue
        if isinstance(value, Items):
            cells = value.each()
        else:
            cells = [value.cell] if isinstance(value, Pointer | Entries) else []
            cells += value.values() if isinstance(value, dict) else []
        budget.spend(len(cells))
        for cell in cells:
            pending.append(cell.value)
            cell.value = unknown
