"""Plain transition tables in YAML, JSON and CSV. Stored tables are such YAML."""

import csv
import io
import posixpath
import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from typing import Any
from unicodedata import normalize

import yaml

from docstrata.core import data
from docstrata.core.findings import Failure, Finding, line_of
from docstrata.diagrams.model import Machine, Reading, Transition

FORMAT = 1
_KEYS = ("format", "name", "initial", "final", "states", "transitions")
_COLUMNS = {
    "source": ("source", "src", "from", "state", "currentstate", "sourcestate", "fromstate"),
    "event": ("event", "trigger", "on", "name"),
    "target": ("target", "dest", "dst", "to", "destination", "next", "nextstate", "targetstate", "tostate"),
}
_COLUMN_OF = {spelling: column for column, spellings in _COLUMNS.items() for spelling in spellings}
_START = "[*]"


def write_table(machine: Machine) -> bytes:
    """One transition a line, sorted, so that a diff shows just what changed."""
    values = {
        "format": FORMAT,
        "initial": machine.initial,
        "final": list(machine.final),
        "states": list(machine.isolated),
        "transitions": [list(transition) for transition in sorted(machine.transitions)],
    }
    present = {key: value for key, value in values.items() if value}
    text = yaml.safe_dump(present, sort_keys=False, default_flow_style=None, allow_unicode=True, width=10**6)
    return f"# Written by `docstrata diagrams sync`. Each row is [source, event, target].\n{text}".encode()


def read_yaml(text: str, file: str) -> list[Reading]:
    # The base loader keeps every name as it is written: `on`, `no` and `1.10` are names too.
    return _machines(data.parse_yaml(text, file, loader=yaml.CBaseLoader), text, file)


def read_json(text: str, file: str) -> list[Reading]:
    return _machines(data.parse_json(text, file), text, file)


def read_csv(text: str, file: str) -> list[Reading]:
    """The header is the first row that names the columns, whichever delimiter makes it so."""
    for delimiter in ",;\t|":
        rows = _csv_rows(text, file, delimiter)
        for line, header in rows:
            columns = [_column(cell) for cell in header]
            if {"source", "target"} <= set(columns):
                records = [
                    (n, _record(header, row, file, n)) for n, row in rows if any(row) and row != header
                ]
                return [_reading(_stem(file), file, line, {}, records)]
    raise _fault(file, 1, "no row names the columns; start the table with `source,event,target`")


def _csv_rows(text: str, file: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            yield reader.line_num, [cell.strip() for cell in row]
    except csv.Error as error:
        raise _fault(file, reader.line_num, f"broken CSV: {error}") from None


def _record(header: list[str], row: list[str], file: str, line: int) -> list[tuple[str, str]]:
    if any(row[len(header) :]):
        raise _fault(file, line, f"the row has {len(row)} cells, but the header has {len(header)}")
    return list(zip(header, row, strict=False))


def _machines(value: Any, text: str, file: str) -> list[Reading]:
    """One machine, a list of them, a mapping of them by name, or the rows of one alone."""
    if _is_machine(value):
        named = [(_stem(file), value)]
    elif isinstance(value, dict) and value and all(map(_is_machine, value.values())):
        named = list(value.items())
    elif isinstance(value, list) and value and all(map(_is_machine, value)):
        named = [(_stem(file), machine) for machine in value]
    elif isinstance(value, list) and value:
        named = [(_stem(file), {"transitions": value})]
    else:
        raise _fault(file, 1, "this is no transition table: it needs a list under `transitions`")
    readings = []
    for (name, values), lines in zip(named, _row_lines(text), strict=False):
        if str(values.get("format", FORMAT)) != str(FORMAT):
            cause = f"the table has format {values['format']}; upgrade docstrata, which reads format {FORMAT}"
            raise _fault(file, line_of(text, "format"), cause)
        if not isinstance(rows := values["transitions"], list):
            raise _fault(file, line_of(text, "transitions"), "`transitions` must be a list")
        for key in values:
            # Other keys are the business of the program that loads the table too.
            meant = [] if key in _KEYS else get_close_matches(key.lower(), _KEYS, 1, 0.8)
            if meant and meant[0] not in values:
                raise _fault(file, line_of(text, key), f"`{key}` is not read; write it as `{meant[0]}`")
        numbered = [
            (lines[index] if index < len(lines) else 1, _cells(row)) for index, row in enumerate(rows)
        ]
        readings.append(
            _reading(str(values.get("name") or name), file, min(lines, default=1), values, numbered)
        )
    return readings


def _is_machine(value: Any) -> bool:
    return isinstance(value, dict) and "transitions" in value


def _row_lines(text: str) -> Iterator[list[int]]:
    """The line of each row, for each machine in turn. JSON is YAML too, but for rare escapes."""

    def rows_of(node: yaml.Node) -> yaml.Node | None:
        pairs = node.value if isinstance(node, yaml.MappingNode) else ()
        return next((rows for key, rows in pairs if key.value == "transitions"), None)

    try:
        top: Any = yaml.compose(text, yaml.CBaseLoader)
        inner = [item[1] if isinstance(item, tuple) else item for item in top.value]
        for rows in list(filter(None, [rows_of(top)])) or list(filter(None, map(rows_of, inner))) or [top]:
            yield [row.start_mark.line + 1 for row in rows.value if isinstance(row, yaml.Node)]
    except yaml.YAMLError:
        pass
    while True:
        yield []


def _cells(row: Any) -> Sequence[tuple[str, Any]]:
    if isinstance(row, dict):
        return list(row.items())
    return list(zip(_COLUMNS, row, strict=True)) if isinstance(row, list) and len(row) == 3 else ()


def _reading(
    name: str, file: str, first: int, values: dict[str, Any], rows: Sequence[tuple[int, Sequence[Any]]]
) -> Reading:
    # A stored table has its names exactly as the code gave them. A typed one may have unseen slips.
    is_typed = "format" not in values

    def names(value: Any, line: int) -> list[str]:
        return [normalize("NFC", name).strip() if is_typed else name for name in _names(value, file, line)]

    initial, final, states = (names(values.get(key), first) for key in ("initial", "final", "states"))
    transitions = []
    for line, cells in rows:
        known = [(column, cell) for title, cell in cells if (column := _column(title))]
        if len(row := dict(known)) < len(known):
            raise _fault(file, line, "two columns stand for the same one of source, event and target")
        sources, events, targets = (names(row.get(column), line) for column in _COLUMNS)
        if not sources or len(targets) != 1 or len(events) > 1:
            raise _fault(
                file, line, "a transition needs a source, an event (which may be empty) and a target"
            )
        if "event" not in row and (other := [title for title, cell in cells if cell and not _column(title)]):
            raise _fault(file, line, f"there is no column `event`; rename `{other[0]}`, or add an empty one")
        if is_typed and sources == [_START]:
            initial += targets
        elif is_typed and targets == [_START]:
            final += sources
        else:
            transitions += [Transition(source, "".join(events), targets[0]) for source in sources]
    if len(set(initial)) > 1:
        raise _fault(file, first, f"a machine has one initial state, not {', '.join(initial)}")
    return Reading(name, file, first, initial[0] if initial else "", transitions, states, final)


def _names(value: Any, file: str, line: int) -> list[str]:
    items = [item for item in (value if isinstance(value, list) else [value]) if item not in (None, "")]
    if wrong := [item for item in items if type(item) not in (str, int)]:
        raise _fault(file, line, f"a name must be text, not {str(wrong[0])[:40]}")
    return list(map(str, items))


def _column(title: str) -> str | None:
    return _COLUMN_OF.get(re.sub(r"[\W_]", "", title.lower()))


def _stem(file: str) -> str:
    return posixpath.splitext(posixpath.basename(file.rpartition(":")[2]))[0]


def _fault(file: str, line: int, cause: str) -> Failure:
    return Failure(Finding(file, line, cause, rule="table"))
