"""Finds the lists and dicts that a function changes which nothing here calls, such as a `register`."""

import ast
from collections.abc import Iterator

from docstrata.diagrams.code.changes import Holder, changes_to
from docstrata.diagrams.code.neighbours import Neighbours
from docstrata.diagrams.code.scopes import variables_in
from docstrata.diagrams.python.program import Program
from docstrata.diagrams.python.values import Class
from docstrata.diagrams.unknown import Unknown

_DEEPEST = 4
"""How many lookups into a table still count as changing it."""


def late_changes(program: Program) -> Iterator[tuple[str, list[str], Unknown]]:
    """Yield the file and the dotted name of each such value, with the error for a machine that needs it."""
    neighbours = Neighbours(program.tree)
    for path in program.modules:
        uncalled = [
            range(node.lineno, (node.end_lineno or node.lineno) + 1)
            for node, (function, _) in program.functions.items()
            if isinstance(node, ast.stmt) and function.scope.path == path and node not in program.entered
        ]
        file = neighbours.open(path)
        for variable in variables_in(file) if uncalled else ():
            if variable.is_local or not isinstance(value_at(program, path, variable.path), list | dict):
                continue
            for place, mention, _ in changes_to(Holder(file, variable.name, variable, _DEEPEST), neighbours):
                if mention.file is file and any(mention.line in lines for lines in uncalled):
                    cause = f"`{variable.name}` is changed here while the program runs"
                    yield path, variable.path, place.unknown(cause)


def value_at(program: Program, path: str, names: list[str]) -> object:
    """Return the value of a module's variable, or of one in its classes."""
    scope = program.modules.get(path)
    for name in names[:-1]:
        owner = scope and scope.names.get(name)
        scope = owner.scope if isinstance(owner, Class) else None
    return scope.names.get(names[-1]) if scope else None
