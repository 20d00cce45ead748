"""Finds a literal table by its dotted name."""

from collections.abc import Iterator
from typing import NamedTuple

from docstrata.diagrams.code.languages import Role
from docstrata.diagrams.code.nodes import Node, SourceFile, dotted
from docstrata.diagrams.code.scopes import Variable, name_of, path_of, variables_in
from docstrata.diagrams.code.values import Collection, Part, Values
from docstrata.diagrams.unknown import Unknown

_EXPRESSIONS = (Role.LIST, Role.MAP, Role.CALL, Role.NEW, Role.POINTER)
"""The roles of a function's body where that is a single expression, as in Rust or Kotlin."""


class Table(NamedTuple):
    path: list[str]
    """The names of the classes and functions around it, and then its own."""
    node: Node
    variable: Variable | None
    """None for a table that a function returns, or that a module exports as its default."""
    keys: tuple[str, ...] = ()
    """The keys that lead from the variable to the table."""


def tables_in(file: SourceFile) -> Iterator[Table]:
    """Yield every value that has a name."""
    for variable in variables_in(file):
        given = [binding for binding in variable.bindings if binding.value and binding.is_whole]
        if given and given[0].value:
            # C++ defines a class's member outside it, as `Class::table`.
            owners = [word for word in dotted(given[0].target)[:-1] if not variable.is_member]
            yield Table([*variable.path[:-1], *owners, variable.name], given[0].value, variable)
    for node in file.nodes:
        if node.role is Role.RETURN and node.children and not dotted(node.children[0]):
            yield Table(path_of(node), node.children[0], None)
        elif node.role is Role.FUNCTION and name_of(node) and node.children[-1].role in _EXPRESSIONS:
            yield Table(path_of(node), node.children[-1], None)
        elif node.syntax.type == "export_statement" and node.children and node.children[0].label == "value":
            yield Table(["default"], node.children[0], None)


def find_table(file: SourceFile, name: str, values: Values) -> Table | None:
    """Return the table of a name such as `Class.table.key`, of which the classes may be left out."""
    words = name.replace("::", ".").split(".")
    tables = list(tables_in(file))
    for count in range(len(words), 0, -1):
        named = [table for table in tables if table.path[-count:] == words[:count]]
        named = [table for table in named if table.path == words[:count]] or named
        named = [table for table in named if table.variable] or named
        if len(named) > 1:
            first, second = named[:2]
            choices = " or ".join(dict.fromkeys(".".join(table.path) for table in named))
            cause = f"{'.'.join(words[:count])} has one value here and another in line {second.node.line}"
            raise Unknown(
                cause + (f"; name {choices}" if " or " in choices else ""), file.name, first.node.line
            )
        if named:
            return _descend(named[0], words[count:], values)
    return None


def entries_of(node: Node, values: Values) -> list[Part]:
    """Return the keyed parts of a map or struct, also where it is handed to a call such as `create({…})`."""
    arguments = node.child(Role.ARGUMENTS) if node.role in (Role.CALL, Role.NEW) else None
    collection = values.collection(node)
    if arguments and not (collection and collection.is_keyed):
        options = [values.collection(argument) for argument in arguments.children[:1]]
        keywords = [Part(*pair.children) for pair in arguments.children if pair.role is Role.PAIR]
        collection = options[0] if options and options[0] else None
        return keywords + [part for part in (collection.parts if collection else ()) if part.key]
    entries = []
    for part in collection.parts if collection else ():
        pair = None if part.key else values.collection(part.value)
        if part.key:
            entries.append(part)
        elif isinstance(pair, Collection) and len(pair.parts) == 2 and not pair.is_keyed:
            entries.append(Part(pair.parts[0].value, pair.parts[1].value))
    return entries


def _descend(table: Table, keys: list[str], values: Values) -> Table | None:
    node = table.node
    for key in keys:
        found = [part.value for part in entries_of(node, values) if part.label == key]
        if not found:
            # If the value cannot be read at all, that is the better message.
            values.read(node)
            return None
        node = found[-1]
    return table._replace(node=node, keys=tuple(keys))
