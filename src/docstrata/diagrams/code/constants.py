"""Finds the declaration of a name that a table uses, in its own file or another of the project."""

import posixpath
import re

from docstrata.diagrams.code.imported import imported_declaration
from docstrata.diagrams.code.imports import import_named
from docstrata.diagrams.code.languages import GO, Role
from docstrata.diagrams.code.neighbours import Neighbours, is_same_folder
from docstrata.diagrams.code.nodes import Node, SourceFile, dotted
from docstrata.diagrams.code.scopes import SELF, Variable, name_of, variable_of, variables_in


def declaration_of(name: Node, neighbours: Neighbours) -> Variable | None:
    variable = variable_of(name)
    if variable and not _is_unpacked(variable):
        return variable
    is_imported = bool(import_named(name.file, dotted(name)[0]))
    if variable and not is_imported:
        return None
    nearby = None if is_imported else _nearby_declaration(name, neighbours)
    return nearby if nearby or name.file.language is GO else imported_declaration(name, neighbours)


def _nearby_declaration(name: Node, neighbours: Neighbours) -> Variable | None:
    """Return the variable that a name means without an import: in its folder or, in Go, its module."""
    words = dotted(name)
    if words[0] in SELF or not name.file.language.shares_folder:
        return None
    # The word comes first in the pattern, as the search is far quicker that way.
    word = re.escape(words[-1].encode())
    assignment = re.compile(rb"%s\b(?<![.\w]%s)[^=\n(]{0,200}=[^=]" % (word, word))
    for file in neighbours.used_by(name.file, words[-1]):
        # Parsing is what costs, and most files only use the name.
        for other in variables_in(file) if assignment.search(file.source) else ():
            if other.name == words[-1] and not other.is_local and _can_name(name.file, words, other):
                return other
    return None


def value_of(variable: Variable, use: Node) -> Node | None:
    """Return the one value that a variable is given, if any."""
    values = [binding.value for binding in variable.bindings if binding.value]
    # A constant may well be declared twice as the same string.
    distinct = {value.text.strip("\"'") if value.role is Role.STRING else value for value in values}
    if len(distinct) > 1 or not all(binding.is_whole for binding in variable.bindings):
        raise use.unknown("{} is a variable")
    return values[0] if values else None


def _is_unpacked(variable: Variable) -> bool:
    """Tell whether this is one of the names in `const {A, B} = States` or `A, B = range(2)`."""
    [first, *others] = variable.bindings
    is_in_loop = any(node.role is Role.EACH for node in first.target.ancestors())
    return not (others or first.is_whole or variable.is_local or is_in_loop or not first.value)


def _can_name(file: SourceFile, words: list[str], variable: Variable) -> bool:
    """Tell whether these words, in this file, can mean a variable of another file."""
    home = variable.scope.file
    if variable.is_member:
        return words[-2:-1] == [name_of(variable.scope)]
    if file.language is GO and not is_same_folder(file, home):
        return words[:-1] == [posixpath.basename(posixpath.dirname(home.path))]
    return len(words) == 1 and is_same_folder(file, home)
