"""Defines the values of interpreted Python code.

Text, numbers, lists, tuples and dicts stand for themselves.
"""

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from docstrata.diagrams.unknown import Budget, Unknown

T = TypeVar("T")


@dataclass(eq=False)
class Scope:
    path: str
    """The file's path in its tree."""
    file: str
    """The file's name in findings."""
    title: str = ""
    """The name of the class or function whose body this is."""
    parent: "Scope | None" = None
    names: dict[str, object] = field(default_factory=dict)
    is_class: bool = False
    stars: list["Imported"] = field(default_factory=list)
    """The modules of `from x import *`."""
    outer_names: set[str] = field(default_factory=set)
    """The names that are declared `global` or `nonlocal`."""

    def inner(self, title: str = "", is_class: bool = False) -> "Scope":
        parent = self.parent if self.is_class else self
        return Scope(self.path, self.file, title or self.title, parent, is_class=is_class)

    def outwards(self) -> Iterator["Scope"]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent


@dataclass(frozen=True)
class Imported:
    """This is a module or a name in one, by its dotted path. It is looked for only once it is needed."""

    name: str
    level: int = 0
    importer: str = ""


@dataclass(eq=False)
class Class:
    name: str
    bases: list[object]
    scope: Scope
    line: int = 1
    members: "list[Member] | None" = None
    """The members, if the class is an enum."""
    fields: list[str] = field(default_factory=list)
    """The annotated names, which a dataclass takes as arguments."""

    @cached_property
    def lineage(self) -> list[object]:
        """The class and all its bases, nearest first. Those from libraries are `Imported`."""
        above = [
            each for base in self.bases for each in (base.lineage if isinstance(base, Class) else [base])
        ]
        # A base that several share comes after all of them.
        return [self, *reversed({id(each): each for each in reversed(above)}.values())]


@dataclass(eq=False)
class Instance:
    of: Class
    names: dict[str, object] = field(default_factory=dict)
    machine: object = None
    """The machine, if the class is a subclass of `transitions.Machine`."""


@dataclass(eq=False)
class Member:
    """This is a member of an enum."""

    of: Class
    name: str
    value: object


@dataclass(frozen=True)
class Function:
    node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
    scope: Scope
    bound: tuple[object, ...] = ()
    kind: str = ""
    """The decorator, if it is staticmethod, classmethod or property."""


@dataclass(frozen=True)
class Super:
    instance: object
    after: Scope
    """The scope of the class whose method calls `super()`."""


@dataclass(frozen=True)
class Initialiser:
    """This is the `__init__` of the Machine of `transitions`, for an instance of a subclass."""

    instance: object


class Unordered(tuple[object, ...]):
    """This is a set. The order of its items makes no difference to a table."""


@dataclass(frozen=True)
class Native:
    """This is a function of Python or of a library, implemented here."""

    run: Callable[..., object]


class Model:
    """This stands for an object of a library. Interpreted code can reach only the names in `offers`."""

    offers: frozenset[str] = frozenset()


@dataclass
class Knowledge:
    """This records the lists and dicts that were passed to code which may have changed them unseen."""

    budget: Budget
    _lost: dict[int, tuple[object, Unknown]] = field(default_factory=dict)

    def known(self, value: T) -> T:
        if isinstance(value, Unknown) or id(value) in self._lost:
            raise (value if isinstance(value, Unknown) else self._lost[id(value)][1]).with_traceback(None)
        return value

    def whole(self, value: T) -> T:
        """Return a value if all that it holds is known, as hashing or comparing it needs."""
        pending: list[object] = [value]
        while pending:
            self.budget.spend()
            if isinstance(item := self.known(pending.pop()), Imported):
                raise Unknown(f"`{item.name}` comes from outside the project")
            if isinstance(item, list | tuple | dict):
                self.budget.survey(len(item))
                pending += item.values() if isinstance(item, dict) else item
        return value

    def items(self, value: object) -> list[object]:
        """Return the items that a loop over the value gives."""
        self.known(value)
        if isinstance(value, Class) and value.members is not None:
            return list(value.members)
        if not isinstance(value, list | tuple | dict | str | range):
            raise TypeError
        self.budget.allow(len(value))
        return list(value)

    def invalidate(self, value: object, unknown: Unknown) -> None:
        pending = [value]
        while pending:
            self.budget.spend()
            value = pending.pop()
            if isinstance(value, Unordered) or id(value) in self._lost:
                continue
            if isinstance(value, list | dict | tuple):
                if not isinstance(value, tuple):
                    self._lost[id(value)] = value, unknown
                pending += value.values() if isinstance(value, dict) else value
