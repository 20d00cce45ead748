"""Guesses which tables and calls in a file are state machines, by reading each with the usual columns."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress

from docstrata.core.findings import Failure
from docstrata.diagrams.code.calls import receiver_of
from docstrata.diagrams.code.languages import Role
from docstrata.diagrams.code.machines import read_selection, reading_of
from docstrata.diagrams.code.neighbours import Neighbours
from docstrata.diagrams.code.nodes import Node, SourceFile, last_word
from docstrata.diagrams.code.rows import rows_of
from docstrata.diagrams.code.tables import Table, entries_of, tables_in
from docstrata.diagrams.code.values import Values
from docstrata.diagrams.model import Reading
from docstrata.diagrams.selection import SKIP, CallPattern, Selection
from docstrata.diagrams.unknown import Budget, Unknown

_HINT = re.compile(r"(?i)transition|fsm|state|status|phase|lifecycle|workflow")
_ADDS = re.compile(r"(?i)transition|permit|allow|^add|^put$|^insert$|^register|^connect|edge|rule")
_ORDERS = (
    ("source", "event", "target"),
    ("source", "target", "event"),
    ("event", "source", "target"),
    ("source", "target"),
)
_TABLE_COLUMNS = (
    *(order + (SKIP,) * extra for extra in range(4) for order in _ORDERS),
    ("source", SKIP, "target"),
    ("source", ".on", "event", "target"),
)
_FEWEST = 3
"""Fewer transitions than this are too likely to be chance."""
_DEEPEST_KEY = 2
_LITERALS = (Role.LIST, Role.MAP, Role.BRACES, Role.TUPLE, Role.CALL, Role.NEW, Role.POINTER)


def guess_machines(file: SourceFile, neighbours: Neighbours) -> Iterator[tuple[Reading, Selection]]:
    """Yield each likely machine. One that is named as a machine but cannot be read comes with its fault."""
    selections: list[Selection] = []
    taken: list[Node] = []
    tables = list(tables_in(file))
    uses = Counter(table.path[-1] for table in tables if table.path)
    for table in tables:
        if table.path and table.node.role in _LITERALS:
            # The shortest name that means only this table survives the most changes to the code.
            name = ".".join(table.path[-1:] if uses[table.path[-1]] == 1 else table.path)
            with suppress(Failure, RecursionError):
                found = _guess_table(table, name, Values(neighbours, Budget(file.name, 1)))
                selections += found
                taken += [table.node] if found else []
    for names in _repeated_calls(file, taken):
        candidates = [Selection(call=CallPattern(names, order)) for order in _ORDERS]
        scores = [_score(read_selection(file, candidate, neighbours)) for candidate in candidates]
        if any(scores) or re.fullmatch(r"(?i)add_?transition", names[-1]):
            selections.append(candidates[scores.index(max(scores))])
    for selection in selections:
        reading = read_selection(file, selection, neighbours)
        if reading and (reading.fault or _score(reading)):
            yield reading, selection


def _guess_table(table: Table, name: str, values: Values) -> list[Selection]:
    """Return the selection for the machine that a table is or, failing that, for those under its keys."""
    node = table.node
    if not _HINT.search(f"{posixpath.basename(node.file.path)} {name} {table.path} {node.text[:500]}"):
        return []
    collection = values.collection(node)
    scores = dict.fromkeys(_TABLE_COLUMNS, 0.0)
    for columns in scores if collection else ():
        # A map whose keys are pairs of states is rather about two machines than one.
        if not (collection and collection.is_keyed and columns[1:3] == ("target", "event")):
            with suppress(Unknown):
                scores[columns] = _score(reading_of(name, node, rows_of(node, columns, values), values))
    if any(scores.values()):
        return [Selection(name, max(scores, key=scores.__getitem__))]
    inner = []
    with suppress(Unknown):
        for part in entries_of(node, values) if len(table.keys) < _DEEPEST_KEY else ():
            if re.fullmatch(r"[\w-]+", part.label) and part.value.role in _LITERALS:
                below = table._replace(node=part.value, keys=(*table.keys, part.label))
                inner += _guess_table(below, f"{name}.{part.label}", values)
    return inner


def _repeated_calls(file: SourceFile, taken: list[Node]) -> Iterator[tuple[str, ...]]:
    """Yield the name of each function that may add transitions, with its receiver if it has several."""
    receivers: dict[str, list[tuple[str, ...]]] = {}
    for node in file.nodes:
        arguments = node.child(Role.ARGUMENTS) if node.role in (Role.CALL, Role.NEW) else None
        name = last_word(node.children[0]) if arguments else ""
        if arguments and _ADDS.search(name) and not any(each in taken for each in node.ancestors()):
            receiver = receiver_of(node.children[0])[-1:]
            if _HINT.search(f"{posixpath.basename(file.path)} {name} {receiver} {arguments.text[:200]}"):
                receivers.setdefault(name, []).append(tuple(receiver))
    for name, owners in receivers.items():
        frequent = [owner for owner in dict.fromkeys(owners) if owners.count(owner) >= _FEWEST]
        is_specific = "transition" in name.lower() and len(frequent) < 2
        if is_specific and len(owners) >= _FEWEST:
            yield (name,)
        else:
            yield from ((*owner, name) for owner in frequent)


def _score(reading: Reading | None) -> float:
    """Rate a reading from 0, for no machine, upwards. In a machine, arrows lead on from where others end."""
    if not reading or reading.fault:
        return 0
    arrows = {(source, target) for source, _, target in reading.transitions if source != target}
    sources, targets = {source for source, _ in arrows}, {target for _, target in arrows}
    states = sources | targets
    events = {event for _, event, _ in reading.transitions}
    if len(set(reading.transitions)) < _FEWEST or not arrows or _are_numbers(states):
        return 0
    passed_through = len(sources & targets) / len(states)
    if passed_through < 0.25 or len(events & states) > len(states) / 2:
        return 0
    # One event for all transitions is rather the name of a field.
    if len(events) == 1 and events != {""}:
        return passed_through - 0.02
    return passed_through if len(events) > 1 else passed_through - 0.01


def _are_numbers(states: Iterable[str]) -> bool:
    return all(state[:1].isdigit() for state in states)
