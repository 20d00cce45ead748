"""Reads the values of a Docusaurus config. It reports those that it cannot read, and notes each lookup."""

from dataclasses import dataclass, field
from typing import Any, TypeVar

from docstrata.core.findings import Finding
from docstrata.dialects.docusaurus.javascript.values import Function, Place, Record, Unknown

T = TypeVar("T")
_KINDS = {str: "text", bool: "true or false", list: "a list", dict: "an object", float: "a number"}


@dataclass
class Reading:
    """This holds what all options of one config share. Objects and lists are known by their identity."""

    findings: list[Finding] = field(default_factory=list)
    asked: set[tuple[int, str]] = field(default_factory=set)
    """Each key that has been looked up, with its object."""
    settled: set[int] = field(default_factory=set)
    """Objects and lists that were carried over or reported as a whole."""


@dataclass
class Option:
    value: Any
    """The value as the config gives it, which may be of any kind until `read` has checked it."""
    name: str
    """The option's name in Docusaurus' documentation, such as `themeConfig.navbar`."""
    place: Place
    reading: Reading
    _children: dict[str, "Option"] = field(default_factory=dict)

    def __post_init__(self) -> None:
        has_gaps = isinstance(self.value, Record) and bool(self.value.gaps)
        items = self.value if isinstance(self.value, list) else [self.value]
        self.is_doubtful = has_gaps or any(isinstance(item, Unknown | Function) for item in items)
        """Whether the value, or one of its items or keys, is known only by running the config."""

    def __getitem__(self, key: str) -> "Option":
        if key not in self._children:
            self.reading.asked.add((id(self.value), key))
            place = self.value.places.get(key, self.place) if isinstance(self.value, Record) else self.place
            self._children[key] = Option(
                self.peek(key), f"{self.name}.{key}".lstrip("."), place, self.reading
            )
        return self._children[key]

    def peek(self, key: str) -> object:
        """Return the value of a key, which is still reported unless something else asks for it."""
        return self.value.get(key) if isinstance(self.value, dict) else None

    def text(self, setting: str) -> str:
        return str(self.read(str, setting) or "")

    def count(self, setting: str) -> int | None:
        number = self.value if type(self.value) is int else self.read(float, setting)
        return int(number) if number is not None and 0 <= number < 1e9 else None

    def items(self, setting: str) -> list["Option"]:
        """Return the items of a list, less the empty ones that `condition && item` leaves."""
        return [self.holding(item) for item in self.read(list, setting) or () if item not in (None, False)]

    def texts(self, setting: str) -> list[str]:
        """Return the value of an option that takes one text or a list of them."""
        items = self.items(setting) if isinstance(self.value, list) else [self] if self.value else []
        texts = [item.text(setting) for item in items]
        return [text for text in texts if text]

    def keys(self, setting: str) -> list[str]:
        """Return an object's keys, and report the object if it cannot be read whole."""
        record = self.read(dict, setting) or {}
        for gap in getattr(record, "gaps", ()):
            self.report_unknown(gap, setting)
        return list(record)

    def holding(self, value: object, name: str = "") -> "Option":
        return Option(value, name or self.name, getattr(value, "place", self.place), self.reading)

    def read(self, kind: type[T], setting: str) -> T | None:
        """Return the value if it is of this kind, and otherwise report it.

        `setting` is what to write in mkdocs.yml if the value cannot be read.
        """
        if isinstance(self.value, Function | Unknown):
            unknown = self.value.unknown if isinstance(self.value, Function) else self.value
            self.value = unknown.otherwise if isinstance(unknown.otherwise, kind) else None
            self.report_unknown(unknown, setting, has_fallback=self.value is not None)
        elif self.value is not None and not isinstance(self.value, kind):
            self.leave(f"{self.name} must be {_KINDS[kind]}", f"write `{setting}` in mkdocs.yml")
            self.value, self.is_doubtful = None, True
        return self.value if isinstance(self.value, kind) else None

    def report_unknown(self, unknown: Unknown, setting: str, has_fallback: bool = False) -> None:
        outcome = "its fallback was taken" if has_fallback else "it was not carried over"
        cause = f"{self.name or 'the config'}: {unknown.cause}, so {outcome}"
        mend = f"{'check' if has_fallback else 'write'} `{setting}` in mkdocs.yml"
        self.reading.findings.append(unknown.place.finding(cause, "unreadable", mend))

    def leave(self, cause: str = "", mend: str = "") -> None:
        self.settle()
        cause = cause or f"{self.name} was not carried over"
        self.reading.findings.append(self.place.finding(cause, "left", mend))

    def settle(self) -> None:
        """Mark the value as dealt with, so that nothing within it is reported as left over."""
        self.reading.settled.add(id(self.value))
