"""Plain transition tables in YAML, JSON and CSV. Stored tables are such YAML."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from typing import Any
from unicodedata import normalize

import yaml

from docstrata.core import data
from docstrata.core.findings import Failure, Finding, line_of
from docstrata.diagrams.formats.chart import name_of_file
from docstrata.diagrams.formats.spelling import refuse_case_twins
from docstrata.diagrams.model import Group, Machine, Reading, Transition

FORMAT = 1
_KEYS = ("format", "name", "initial", "final", "states", "transitions")
_COLUMNS = {
    "source": ("source", "src", "from", "state", "currentstate", "sourcestate", "fromstate"),
    "event": ("event", "trigger", "on", "name"),
    "target": ("target", "dest", "dst", "to", "destination", "next", "nextstate", "targetstate", "tostate"),
}
_COLUMN_OF = {spelling: column for column, spellings in _COLUMNS.items() for spelling in spellings}
_START = "[*]"
_QUOTE_NULL = "if a state is really called null, put its name in quotes"
_NULL = "tag:yaml.org,2002:null"


class _Loader(yaml.CBaseLoader):
    """Keeps every name as it is written, since `on`, `no` and `1.10` are names too. Only null is no name."""


_Loader.add_implicit_resolver(_NULL, re.compile("(~|null|Null|NULL)$"), list("~nN"))
_Loader.add_constructor(_NULL, lambda loader, node: None)


def write_table(machine: Machine) -> bytes:
    """Return a stored table. It has one transition a line, sorted, so that a diff shows just what changed."""
    values = {
        "format": FORMAT,
        "initial": machine.initial,
        "final": list(machine.final),
        "states": list(machine.isolated),
        "nested": {
            name: {"states": list(states), "initial": list(initial)}
            for name, states, initial in machine.groups
        },
        "transitions": [list(transition) for transition in sorted(machine.transitions)],
    }
    present = {key: value for key, value in values.items() if value}
    text = yaml.safe_dump(present, sort_keys=False, default_flow_style=None, allow_unicode=True, width=10**6)
    return f"# Written by `docstrata diagrams sync`. Each row is [source, event, target].\n{text}".encode()


def read_yaml(text: str, file: str) -> list[Reading]:
    return _machines(data.parse_yaml(text, file, loader=_Loader), text, file)


def read_json(text: str, file: str) -> list[Reading]:
    return _machines(data.parse_json(text, file), text, file)


def read_csv(text: str, file: str) -> list[Reading]:
    """Read CSV. The header is the first row that names the columns, with whichever delimiter."""
    for delimiter in ",;\t|":
        rows = _csv_rows(text, file, delimiter)
        for line, header in rows:
            columns = [_column(cell) for cell in header]
            if {"source", "target"} <= set(columns):
                records = [
                    (n, _record(header, row, file, n)) for n, row in rows if any(row) and row != header
                ]
                return [_reading(name_of_file(file), file, line, {}, records, text)]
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
    """Read one machine, a list of them, a mapping of them by name, or the rows of one alone."""
    if _is_machine(value):
        named = [(name_of_file(file), value)]
    elif isinstance(value, dict) and value and all(map(_is_machine, value.values())):
        named = list(value.items())
    elif isinstance(value, list) and value and all(map(_is_machine, value)):
        named = [(name_of_file(file), machine) for machine in value]
    elif isinstance(value, list) and value:
        named = [(name_of_file(file), {"transitions": value})]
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
            meant = [] if key in _KEYS else get_close_matches(str(key).lower(), _KEYS, 1, 0.8)
            if meant and meant[0] not in values:
                raise _fault(file, line_of(text, key), f"`{key}` is not read; write it as `{meant[0]}`")
        numbered = [
            (lines[index] if index < len(lines) else 1, _cells(row)) for index, row in enumerate(rows)
        ]
        title = str(values.get("name") or name)
        readings.append(_reading(title, file, min(lines, default=1), values, numbered, text))
    return readings


def _is_machine(value: Any) -> bool:
    return isinstance(value, dict) and "transitions" in value


def _row_lines(text: str) -> Iterator[list[int]]:
    """Yield the lines of each machine's rows. This works for JSON too, except with rare escapes."""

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
        return [(str(title), cell) for title, cell in row.items()]
    return list(zip(_COLUMNS, row, strict=True)) if isinstance(row, list) and len(row) == 3 else ()


def _reading(
    name: str,
    file: str,
    first: int,
    values: dict[str, Any],
    rows: Sequence[tuple[int, Sequence[tuple[str, object]]]],
    text: str,
) -> Reading:
    # A stored table has its names exactly as the code gave them. A typed one may have unseen slips.
    is_typed = "format" not in values

    def names(value: object, line: int) -> list[str]:
        return [normalize("NFC", name).strip() if is_typed else name for name in _names(value, file, line)]

    initial, final, states = (names(values.get(key), first) for key in ("initial", "final", "states"))
    groups = []
    for group, inner in _nested(values, file, text).items():
        members, entered = (tuple(names(inner.get(key), first)) for key in ("states", "initial"))
        groups.append(Group("".join(names(group, first)), members, entered))
    nested = [state for group in groups for state in (group.name, *group.states)]
    places = [
        (state, line_of(text, key, state))
        for key, listed in (("initial", initial), ("final", final), ("states", states), ("nested", nested))
        for state in (listed if is_typed else ())
    ]
    transitions = []
    for line, cells in rows:
        row = _by_column(cells, file, line)
        sources, events, targets = (names(row.get(column), line) for column in _COLUMNS)
        if not sources or len(targets) != 1 or len(events) > 1:
            cause = "a transition needs a source, an event (which may be empty) and a target"
            raise _fault(file, line, cause, _QUOTE_NULL if None in row.values() else "")
        if is_typed and sources == [_START]:
            initial += targets
        elif is_typed and targets == [_START]:
            final += sources
        else:
            transitions += [Transition(source, "".join(events), targets[0]) for source in sources]
        places += [(state, line) for state in (*sources, *targets) if is_typed]
    refuse_case_twins(places, file, distinct=states)
    if len(set(initial)) > 1:
        raise _fault(file, first, f"a machine has one initial state, not {', '.join(initial)}")
    return Reading(name, file, first, "".join(initial[:1]), transitions, states, final, groups=groups)


def _nested(values: dict[str, Any], file: str, text: str) -> dict[object, dict[str, object]]:
    nested = values.get("nested") or {}
    if not isinstance(nested, dict) or not all(isinstance(inner, dict) for inner in nested.values()):
        cause = "`nested` must give each outer state its own, as in `Online: {states: [Local, Remote]}`"
        raise _fault(file, line_of(text, "nested"), cause)
    return nested


def _by_column(cells: Sequence[tuple[str, object]], file: str, line: int) -> dict[str, object]:
    row: dict[str, object] = {}
    others = []
    for title, cell in cells:
        column = _column(title)
        if column in row:
            raise _fault(file, line, "two columns stand for the same one of source, event and target")
        if column:
            row[column] = cell
        elif cell:
            others.append(title)
    if others and row.keys() == {"source", "target"}:
        raise _fault(file, line, f"there is no column `event`; rename `{others[0]}`, or add an empty one")
    return row


def _names(value: object, file: str, line: int) -> list[str]:
    if isinstance(value, list) and None in value:
        raise _fault(file, line, "a list of names has null in it", _QUOTE_NULL)
    items = [item for item in (value if isinstance(value, list) else [value]) if item not in (None, "")]
    for item in items:
        if type(item) not in (str, int):
            raise _fault(file, line, f"a name must be text, not {str(item)[:40]}")
    return list(map(str, items))


def _column(title: str) -> str | None:
    return _COLUMN_OF.get(re.sub(r"[\W_]", "", title.lower()))


def _fault(file: str, line: int, cause: str, mend: str = "") -> Failure:
    return Failure(Finding(file, line, cause, rule="table", mend=mend))
