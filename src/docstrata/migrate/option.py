"""A value in a Docusaurus config. What cannot be read, or is never asked for, becomes a finding."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from docstrata.core.findings import Finding
from docstrata.dialects.docusaurus.javascript.values import Function, Place, Record, Unknown

T = TypeVar("T")
_KINDS = {str: "text", bool: "true or false", list: "a list", dict: "an object"}


@dataclass
class Option:
    value: Any
    name: str
    """As Docusaurus' documentation calls it, such as `themeConfig.navbar`."""
    place: Place
    findings: list[Finding]
    """Shared by all options of a config."""
    _children: dict[str, "Option"] = field(default_factory=dict)

    def __getitem__(self, key: str) -> "Option":
        if key not in self._children:
            value = self.value.get(key) if isinstance(self.value, dict) else None
            place = self.value.places.get(key, self.place) if isinstance(self.value, Record) else self.place
            self._children[key] = Option(value, f"{self.name}.{key}".lstrip("."), place, self.findings)
        return self._children[key]

    def text(self, setting: str) -> str:
        return str(self.read(str, setting) or "")

    def items(self, setting: str) -> list["Option"]:
        """The items of a list, less the empty ones that `condition && item` leaves."""
        return [self.holding(item) for item in self.read(list, setting) or () if item not in (None, False)]

    def keys(self, setting: str) -> list[str]:
        """Also the way to report an object that cannot be read, or not all of it."""
        record = self.read(dict, setting) or {}
        for gap in getattr(record, "gaps", ()):
            self.report_unknown(gap, setting)
        return list(record)

    def holding(self, value: Any, name: str = "") -> "Option":
        return Option(value, name or self.name, getattr(value, "place", self.place), self.findings)

    def read(self, kind: type[T], setting: str) -> T | None:
        """`setting` is what to write in mkdocs.yml if the value cannot be read."""
        if isinstance(self.value, Function | Unknown):
            unknown = self.value.unknown if isinstance(self.value, Function) else self.value
            self.value = unknown.otherwise if isinstance(unknown.otherwise, kind) else None
            self.report_unknown(unknown, setting, has_fallback=self.value is not None)
        elif self.value is not None and not isinstance(self.value, kind):
            self.leave(f"{self.name} must be {_KINDS[kind]}", f"write `{setting}` in mkdocs.yml")
            self.value = None
        return self.value if isinstance(self.value, kind) else None

    def report_unknown(self, unknown: Unknown, setting: str, has_fallback: bool = False) -> None:
        outcome = "its fallback was taken" if has_fallback else "it was not carried over"
        cause = f"{self.name or 'the config'}: {unknown.cause}, so {outcome}"
        mend = f"{'check' if has_fallback else 'write'} `{setting}` in mkdocs.yml"
        self.findings.append(unknown.place.finding(cause, "unreadable", mend))

    def leave(self, cause: str = "", mend: str = "") -> None:
        self.findings.append(self.place.finding(cause or f"{self.name} was not carried over", "left", mend))

    def leave_rest(self, harmless: Iterable[str], mends: Mapping[str, str] | None = None) -> None:
        """Report the keys that nothing has asked for, unless readers lose nothing without them."""
        done = {*self._children, *harmless}
        for key, value in self.value.items() if isinstance(self.value, dict) else ():
            if key not in done and value not in (None, False, "", [], {}):
                self[key].leave(mend=(mends or {}).get(key, ""))
