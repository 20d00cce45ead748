"""Defines JavaScript's values as Python holds them. Those that users may have to fix know their place."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Any, NamedTuple

from docstrata.core.findings import Finding, Severity


class _Undefined(Enum):
    VALUE = "undefined"

    def __bool__(self) -> bool:
        return False


UNDEFINED = _Undefined.VALUE
"""JavaScript's `undefined`. None is its `null`, as in JSON."""


class Place(NamedTuple):
    file: str
    line: int = 1
    column: int = 1

    def finding(self, message: str, rule: str, mend: str = "", severity: Severity = "warning") -> Finding:
        return Finding(self.file, self.line, message, self.column, severity, rule, mend=mend)


class Text(str):
    """This is a string that knows where it was written."""

    place: Place

    @staticmethod
    def at(place: Place, value: str) -> "Text":
        text = Text(value)
        text.place = place
        return text


class Record(dict[str, object]):
    """This is a JavaScript object, which knows where it and its keys were written."""

    is_module = False
    """True for the exports of an ES module."""
    is_partial = False
    """True where only some of its keys are known here, as for `process.env`."""

    def __init__(self, place: Place, values: Mapping[str, object] | None = None) -> None:
        super().__init__(values or {})
        self.place = place
        self.places: dict[str, Place] = {}
        self.gaps: list[Unknown] = []
        """Spreads and computed keys that could not be read: any key may be missing or wrong."""


@dataclass(frozen=True)
class Unknown:
    """This is an expression whose value only running the code would tell."""

    expression: str
    place: Place
    reason: str = ""
    module: str = ""
    """The name of the imported package, if the value is one or a member of one."""
    otherwise: object = None
    """The `b` of `a || b` or `a ?? b`, where `a` is the unknown part."""

    @property
    def cause(self) -> str:
        return f"`{self.expression}` {self.reason or 'cannot be read without running it'}"


@dataclass(frozen=True)
class Function:
    """This is a JavaScript function. A call works out its result from the syntax tree."""

    call: Callable[..., object]
    unknown: Unknown
    """The value that stands for the function where plain data is needed."""


def to_text(value: str | float | bool) -> str:
    """Return what `String(value)` gives."""
    if isinstance(value, bool):
        return "true" if value else "false"
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def is_nullish(value: object) -> bool:
    return value is None or value is UNDEFINED


def without_undefined(value: object) -> object:
    """Turn each `undefined` in a value into None, in place, for code that treats the two alike."""
    top = [value]
    pending: list[Any] = [top]
    seen: set[int] = set()
    while pending:
        holder = pending.pop()
        for key, item in list(holder.items() if isinstance(holder, dict) else enumerate(holder)):
            if item is UNDEFINED:
                holder[key] = None
            elif isinstance(item, list | dict) and id(item) not in seen:
                seen.add(id(item))
                pending.append(item)
    return top[0]


def is_true(value: object) -> bool:
    return isinstance(value, list | dict) or bool(value)


def first_unknown(values: Iterable[object]) -> Unknown | None:
    """Return the first unknown value without its fallback, which does not hold for what is made from it."""
    found = next((value for value in values if isinstance(value, Unknown)), None)
    return found and Unknown(found.expression, found.place, found.reason)
