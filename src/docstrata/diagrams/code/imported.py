"""Finds the declaration of a name that comes from another folder of the project.

Build systems map imports to files in too many ways to follow each. So an import is matched with the ends of
the project's paths, and if that finds no declaration, the whole project is searched for one.
"""

import re
from functools import partial
from typing import NamedTuple

from docstrata.diagrams.code.imports import EVERYTHING, Import, import_named, imports_in, words_of_path
from docstrata.diagrams.code.languages import CPP, CSHARP, JAVA, RUST, C, Role
from docstrata.diagrams.code.neighbours import Neighbours
from docstrata.diagrams.code.nodes import Node, SourceFile, dotted
from docstrata.diagrams.code.scopes import SELF, Variable, name_of, variables_in

_OWN_ROOTS = ("crate", "super", "self", "@", "~")
"""The words with which Rust and JavaScript's bundlers start a path within the project."""
_AFTER_DECLARED_NAME = rb"(\[\w*\])*\s*((:[^=]*)?(=(?!=)|\bby )|\{|$)"
_PLAIN_VALUE = re.compile(r"(?s)-?\d\w*|[\w.]*(auto|Enum\w*)\(.*")
_TYPE_KEYWORDS = rb"\b(?:class|enum|object|struct|interface|record|type|namespace|impl) +"
_CLASS_NAME = re.compile(rb"(?:class|interface) (\w+)")


class _FullName(NamedTuple):
    """A name with its import written out: `st.LIVE` may be `job.states.LIVE`."""

    qualifier: tuple[str, ...]
    word: str
    source: Import | None
    """The import that names it, which one of `EVERYTHING` does not."""
    is_in_type: bool
    """Whether the qualifier ends in a class or enum rather than a module, as far as its capital tells."""


def imported_declaration(name: Node, neighbours: Neighbours) -> Variable | None:
    """Return the variable that a name means. It is an error if that may be a set but is not certain."""
    full = _full_name(name)
    everything = [each.module for each in imports_in(name.file) if each.name == EVERYTHING]
    modules = [full.qualifier]
    if not full.source:
        modules += [module + full.qualifier for module in everything]
    modules = list(map(_without_roots, modules))
    named_files = neighbours.at_paths(name.file, [*modules, *(each[:-1] for each in modules)], full.word)
    certain = [
        each for each in _declarations(named_files, full.word) if any(map(partial(_is_at, each), modules))
    ]
    candidates = certain or [
        variable
        for variable in _declarations(_files_in_reach(name.file, full, neighbours), full.word)
        if _is_in_reach(variable, full, name.file)
    ]
    if not certain and (full.is_in_type or full.source):
        # The import leads to a file that only passes the name on, or says nothing about files.
        certain = candidates
    if len(certain) == 1:
        return certain[0]
    for variable in candidates:
        if value := _possible_set(variable):
            raise name.unknown(f"{{}} may be the set that is declared at {value.file.name}:{value.line}")
    return None


def refuse_unseen_import(name: Node, neighbours: Neighbours) -> None:
    """Raise an error for an imported name that no file of the project declares, as it may be a set.

    A member of a library's class or enum is let through, since that is how libraries offer single states.
    """
    full = _full_name(name)
    if not full.source:
        return
    word = full.qualifier[-1] if full.is_in_type else full.word
    if full.is_in_type and not full.source.is_relative:
        # The qualifier may only look like a type, and be an object that the project computes.
        files = neighbours.at_paths(name.file, [_without_roots(full.qualifier[:-1])], word)
        is_unseen = any(map(_possible_set, _declarations(files, word)))
    else:
        # It may be a class, a member of an enum, or a constant that several files declare.
        is_own = _is_from_project(full, name.file, neighbours)
        files = neighbours.in_project(name.file, word) if is_own else []
        variables = [variable for variable in _declarations(files, word) if not variable.is_member]
        is_unseen = not variables or any(map(_possible_set, variables))
    if is_unseen and not _declaring_type(files, word):
        raise name.unknown("{} is imported from code that cannot be read here, and may be a set")


def _full_name(name: Node) -> _FullName:
    words = dotted(name)
    source = import_named(name.file, words[0])
    words = words[1:] if words[0] in SELF and len(words) > 1 else words
    *qualifier, word = [*source.module, *source.members, *words[1:]] if source else words
    is_in_module = source and source.is_relative and len(qualifier) <= len(source.module)
    is_in_type = bool(qualifier) and qualifier[-1][:1].isupper() and not is_in_module
    return _FullName(tuple(qualifier), word, source, is_in_type)


def _files_in_reach(file: SourceFile, full: _FullName, neighbours: Neighbours) -> list[SourceFile]:
    """Return the files that may declare a name, as far as their text tells."""
    if full.is_in_type:
        return _declaring_type(neighbours.in_project(file, full.qualifier[-1]), full.qualifier[-1])
    if full.source:
        return neighbours.in_project(file, full.word) if _is_from_project(full, file, neighbours) else []
    if _sees_any_file(file, full):
        return neighbours.in_project(file, full.word)
    if full.qualifier:
        return []
    # Only a class that this file inherits from is left.
    return [
        other
        for other in neighbours.in_project(file, full.word)
        if any(word.decode() in file.names for word in _CLASS_NAME.findall(other.source))
    ]


def _sees_any_file(file: SourceFile, full: _FullName) -> bool:
    """Tell whether a name that no import mentions may still be at the top of some other file."""
    if file.language in (C, CPP):
        return True
    if full.qualifier:
        return file.language is RUST
    # The imports of everything in Java and C# bring in only types, and the members of those they name.
    return file.language not in (JAVA, CSHARP) and any(each.name == EVERYTHING for each in imports_in(file))


def _declarations(files: list[SourceFile], word: str) -> list[Variable]:
    """Return the variables of this name that the files declare outside their functions."""
    # Parsing is what costs, and most files only use the name.
    assignment = re.compile(rb"(?<!\w)%s%s" % (re.escape(word.encode()), _AFTER_DECLARED_NAME))
    return [
        variable
        for other in files
        if other.has_line(word, assignment)
        for variable in variables_in(other)
        if variable.name == word and not variable.is_local
    ]


def _declaring_type(files: list[SourceFile], word: str) -> list[SourceFile]:
    declaration = re.compile(rb"%s%s\b" % (_TYPE_KEYWORDS, re.escape(word.encode())))
    return [file for file in files if file.has_line(word, declaration)]


def _is_in_reach(variable: Variable, full: _FullName, file: SourceFile) -> bool:
    """Tell whether a name can mean a variable at all, whichever file its import leads to."""
    owner = name_of(variable.scope) if variable.is_member else ""
    owner = owner or "".join(dotted(variable.bindings[0].target)[-2:-1]).removeprefix("exports")
    if owner and full.qualifier:
        return full.qualifier[-1] == owner
    if owner:
        # The class may be one that this file's classes inherit from, or whose members it imports.
        return owner in file.names
    if full.is_in_type:
        return words_of_path(variable.scope.file.path)[-1:] == full.qualifier[-1:]
    return bool(full.source) or (_sees_any_file(file, full) and not _is_private_to_file(variable))


def _is_private_to_file(variable: Variable) -> bool:
    """Tell whether a variable of C or C++ is `static` in a file that is no header."""
    target = variable.bindings[0].target
    declaration = [target, *target.ancestors()][-2]
    return declaration.text.startswith("static") and not re.search(r"\.h\w*$", declaration.file.path)


def _is_at(variable: Variable, module: tuple[str, ...]) -> bool:
    """Tell whether the words of an import lead to a variable's file, or to its class in that file."""
    home = words_of_path(variable.scope.file.path)
    places = (home, (*home, *variable.path[:-1]))
    return bool(module) and any(place[-len(module) :] == module for place in places)


def _is_from_project(full: _FullName, file: SourceFile, neighbours: Neighbours) -> bool:
    if not full.source or not full.qualifier:
        return False
    return (
        full.source.is_relative
        or full.qualifier[0] in _OWN_ROOTS
        or neighbours.has_module(file, full.qualifier)
    )


def _without_roots(module: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(word for word in module if word not in _OWN_ROOTS)


def _possible_set(variable: Variable) -> Node | None:
    """Return a variable's value, unless that is plainly a string, a number or an enum."""
    for binding in variable.bindings:
        value = binding.value
        if value and value.role is not Role.STRING and not _PLAIN_VALUE.fullmatch(value.text):
            return value
    return None
