"""Reads the machine that a `table` or `call` selects."""

from collections.abc import Iterable

from docstrata.diagrams.code.calls import rows_of_calls
from docstrata.diagrams.code.cells import Row, Transitions
from docstrata.diagrams.code.changes import Holder, changes_to
from docstrata.diagrams.code.languages import GO
from docstrata.diagrams.code.neighbours import Neighbours
from docstrata.diagrams.code.nodes import Node, SourceFile
from docstrata.diagrams.code.rows import rows_of
from docstrata.diagrams.code.scopes import Variable
from docstrata.diagrams.code.tables import find_table
from docstrata.diagrams.code.values import Values
from docstrata.diagrams.model import Reading
from docstrata.diagrams.selection import Selection
from docstrata.diagrams.unknown import Budget, Unknown


def read_selection(file: SourceFile, selection: Selection, neighbours: Neighbours) -> Reading | None:
    """Return the machine, or None if the file has no such table or call."""
    values = Values(neighbours, Budget(file.name, 1))
    try:
        reading = _read(file, selection, values)
        for variable, node in list(values.followed.items()):
            _refuse_broken_syntax(node)
            _refuse_changes(variable, node, (), values)
    except Unknown as unknown:
        return Reading(selection.title, file.name, unknown.line, fault=unknown.finding())
    except RecursionError:
        raise values.budget.too_deep() from None
    return reading


def reading_of(name: str, place: Node, rows: Iterable[Row], values: Values) -> Reading:
    gathered = Transitions(values)
    for row in rows:
        gathered.add(row)
    transitions, states = gathered.result()
    return Reading(name, place.file.name, place.line, transitions=transitions, states=states)


def _read(file: SourceFile, selection: Selection, values: Values) -> Reading | None:
    if selection.call:
        calls = list(rows_of_calls(file, selection.call, values))
        rows = [row for _, row in calls]
        return reading_of(selection.title, calls[0][0], rows, values) if calls else None
    table = find_table(file, selection.table, values)
    if not table:
        return None
    values.budget.line = table.node.line
    _refuse_broken_syntax(table.node)
    if table.variable:
        _refuse_changes(table.variable, table.node, table.keys, values)
    return reading_of(selection.title, table.node, rows_of(table.node, selection.columns, values), values)


def _refuse_broken_syntax(table: Node) -> None:
    if table.syntax.has_error:
        broken = [node for node in table.walk() if node.syntax.has_error]
        place = next((node for node in broken if node.syntax.is_error), broken[-1])
        raise place.unknown(f"{{}} is not plain {table.file.language.title}")


def _refuse_changes(variable: Variable, table: Node, keys: tuple[str, ...], values: Values) -> None:
    file = variable.scope.file
    definition = next(binding for binding in variable.bindings if binding.value)
    assert definition.value
    is_copied = file.language is GO and not set("*&") & set(definition.value.text)
    depth = len(keys) + max(_depth(table, values), 1)
    holder = Holder(file, variable.name, variable, depth, keys, is_copy=is_copied)
    for change in changes_to(holder, values.neighbours):
        if change.place is not definition.target:
            raise change.place.unknown(f"`{variable.name}` is changed here, as {{}}")


def _depth(node: Node, values: Values) -> int:
    """Return the number of lookups that lead from a value to its deepest leaf."""
    collection = values.collection(node)
    return 1 + max((_depth(part.value, values) for part in collection.parts), default=0) if collection else 0
