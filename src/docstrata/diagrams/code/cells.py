"""From the cells of rows to transitions."""

import itertools
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from docstrata.diagrams.code.nodes import Node
from docstrata.diagrams.code.values import Collection, Kind, Name, Values
from docstrata.diagrams.model import Transition

_FIELD_NAMES = {
    "source": ("source", "src", "from"),
    "event": ("event", "trigger", "evt", "ev", "on", "input", "signal", "command", "name", "action"),
    "target": ("target", "dest", "dst", "destination", "to"),
}
"""The usual names of the fields and keyword arguments that hold each column, the likeliest first."""
_DOUBTFUL_NAMES = {
    "source": ("start", "origin", "current", "cur", "old", "pre", "prev", "state"),
    "event": (),
    "target": ("next", "end", "new", "post"),
}
"""Further names, which as the keys of a map are more likely to be states or events."""


class Cell(NamedTuple):
    node: Node
    is_key: bool = False


Row = Mapping[str, Cell]
"""The cells of one row by their column. A row with a source alone declares a state."""


def field_for(column: str, labels: Iterable[str], may_be_keys: bool = False) -> str | None:
    """Return the label that usually holds a column, such as `from_state` for the source."""
    by_stem = {_stem(label): label for label in labels}
    names = _FIELD_NAMES[column] + (() if may_be_keys else _DOUBTFUL_NAMES[column])
    return next((by_stem[name] for name in names if name in by_stem), None)


def _stem(label: str) -> str:
    return re.sub(r"(?<=.)(states?|status)$|(?<=source|target)s$|(?<=event)s$", "", _letters(label))


@dataclass
class Transitions:
    """Gathers the transitions and states of rows."""

    values: Values
    _rows: list[tuple[Name, Name, Name]] = field(default_factory=list)
    _states: list[Name] = field(default_factory=list)

    def add(self, row: Row) -> None:
        sources = self._names(row["source"], "source")
        self._states += sources
        if "target" not in row:
            return
        events = self._names(row["event"], "event") if "event" in row else [Name("")]
        targets = self._names(row["target"], "target")
        self.values.budget.spend(len(sources) * len(events) * len(targets))
        self._rows += itertools.product(sources, events, targets)

    def result(self) -> tuple[list[Transition], list[str]]:
        """Return the transitions and all states. A source of `*` stands for every state."""
        named = [*self._states, *(target for _, _, target in self._rows)]
        states, events = _spellings(named), _spellings([event for _, event, _ in self._rows])
        every = [state for state in dict.fromkeys(states.values()) if state != "*"]
        transitions = []
        for source, event, target in self._rows:
            sources = every if source.text == "*" else [states[source]]
            self.values.budget.spend(len(sources))
            transitions += [Transition(each, events[event], states[target]) for each in sources]
        return transitions, every

    def _names(self, cell: Cell, column: str) -> list[Name]:
        node = cell.node
        value = self.values.read(node)
        if isinstance(value, Name):
            return [value]
        if value is None and column == "event":
            return [Name("")]
        if not isinstance(value, Collection):
            raise node.unknown(f"the {column} is {{}}, which is not a name")
        if value.is_keyed:
            return self._keyed_names(node, value, column)
        if value.kind is Kind.STRUCT:
            raise node.unknown("{} is computed")
        names = [name for part in value.parts for name in self._names(Cell(part.value), column)]
        if cell.is_key and value.kind is Kind.TUPLE:
            # A tuple as a map's key is one thing, such as an event together with its cause.
            return [Name(", ".join(name.text for name in names))]
        return names

    def _keyed_names(self, node: Node, value: Collection, column: str) -> list[Name]:
        """Read a set that is written as a map, or the field of a struct such as `{target: B, guard: g}`."""
        flags = [flag_of(part.value, self.values) for part in value.parts]
        if None not in flags:
            keys = [part.key for part, flag in zip(value.parts, flags, strict=True) if flag and part.key]
            return [name for key in keys for name in self._names(Cell(key, is_key=True), column)]
        fields = {part.label: part.value for part in value.parts}
        if label := field_for(column, fields, may_be_keys=value.kind is not Kind.STRUCT):
            return self._names(Cell(fields[label]), column)
        raise node.unknown(f"the {column} is {{}}, which has more parts than there are columns")


def flag_of(node: Node, values: Values) -> bool | None:
    """Return whether a map's value puts its key in a set, or None if it is more than a flag."""
    if node.text in ("true", "True", "false", "False"):
        return bool(values.read(node))
    collection = values.collection(node)
    return True if collection and collection.kind is Kind.BRACES and not collection.parts else None


def _spellings(names: list[Name]) -> dict[Name, str]:
    """Map names to their text, so that the string `"in-use"` is one with the constant that stands for it.

    That is a constant declared as this string or, if its value is not known, one called `IN_USE`.
    """
    constants = [name for name in names if not name.is_literal]
    by_value = {name.spelling: name.text for name in constants if name.spelling}
    by_letters = {_letters(name.text): name.text for name in constants if not name.spelling}
    texts = {name: name.text for name in names}
    for name in names:
        if name.is_literal and _letters(name.text):
            texts[name] = by_value.get(name.text) or by_letters.get(_letters(name.text), name.text)
    return texts


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())
