"""JavaScript's values as Python holds them. Those that users may have to mend know where they stand."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from docstrata.core.findings import Finding, Severity


class Place(NamedTuple):
    file: str
    line: int = 1
    column: int = 1

    def finding(self, message: str, rule: str, mend: str = "", severity: Severity = "warning") -> Finding:
        return Finding(self.file, self.line, message, self.column, severity, rule, mend=mend)


class Text(str):
    """A string as it was written in a file."""

    place: Place

    @staticmethod
    def at(place: Place, value: str) -> "Text":
        text = Text(value)
        text.place = place
        return text


class Record(dict[str, Any]):
    """An object."""

    is_module = False
    """True for the exports of an ES module."""
    is_partial = False
    """True where only some of its keys are known here, as for `process.env`."""

    def __init__(self, place: Place, values: Mapping[str, Any] | None = None) -> None:
        super().__init__(values or {})
        self.place = place
        self.places: dict[str, Place] = {}
        self.gaps: list[Unknown] = []
        """Spreads and computed keys that could not be read: any key may be missing or wrong."""


@dataclass(frozen=True)
class Unknown:
    """An expression whose value only running the code would tell."""

    expression: str
    place: Place
    reason: str = ""
    module: str = ""
    """If it is a package, or a member of one: the name that it was imported by."""
    otherwise: Any = None
    """The `b` of `a || b` or `a ?? b`, where `a` is the unknown part."""

    @property
    def cause(self) -> str:
        return f"`{self.expression}` {self.reason or 'cannot be read without running it'}"


@dataclass(frozen=True)
class Function:
    """Calling it works out its result from the syntax tree, as for any other expression."""

    call: Callable[..., Any]
    unknown: Unknown
    """What it amounts to where plain data is needed."""


def to_text(value: str | float | bool) -> str:
    """What `String(value)` gives."""
    if isinstance(value, bool):
        return "true" if value else "false"
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def is_true(value: Any) -> bool:
    return isinstance(value, list | dict) or bool(value)


def first_unknown(values: Iterable[Any]) -> Unknown | None:
    """The cause alone: its fallback does not hold for whatever is made from it."""
    found = next((value for value in values if isinstance(value, Unknown)), None)
    return found and Unknown(found.expression, found.place, found.reason)
