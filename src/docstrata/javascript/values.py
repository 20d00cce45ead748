"""JavaScript's values as Python holds them. Those that users may have to mend know where they stand."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from docstrata.findings import Finding, Severity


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
    module: str = ""
    """Where it is a package or a file that was not read, or a member of one: that name, as imported."""


def to_text(value: str | float | bool | None) -> str:
    """What `String(value)` gives."""
    if value is None or isinstance(value, bool):
        return {None: "undefined", True: "true", False: "false"}[value]
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)
