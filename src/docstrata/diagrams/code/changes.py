"""Finds the code that changes a table after its declaration, under its own name or any other."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from docstrata.diagrams.code.constants import declaration_of
from docstrata.diagrams.code.imports import imports_in
from docstrata.diagrams.code.languages import GO, Role
from docstrata.diagrams.code.neighbours import Neighbours, is_same_folder
from docstrata.diagrams.code.nodes import Node, SourceFile, call_of, dotted, last_word, whole_name
from docstrata.diagrams.code.scopes import (
    SELF,
    Variable,
    bindings_in,
    function_around,
    name_of,
    parameters_of,
    variable_of,
)
from docstrata.diagrams.unknown import Unknown

_CHANGING_METHODS = {
    *("append", "extend", "insert", "pop", "popitem", "remove", "discard", "clear", "update", "setdefault"),
    *("add", "addall", "addrange", "tryadd", "put", "putall", "putifabsent", "set", "replace", "merge"),
    *("compute", "computeifabsent", "getorput", "removeall", "removeat", "removeif", "retain", "retainall"),
    *("push", "shift", "unshift", "splice", "delete", "entry", "truncate", "drain"),
    *("push_back", "pop_back", "emplace", "emplace_back", "try_emplace", "insert_or_assign", "erase"),
}
_CHANGING_FUNCTIONS = {
    "delete",
    "clear",
    "copy",
    "Copy",
    "DeleteFunc",
    "assign",
    "memcpy",
    "memset",
    "addAll",
}
"""These change their first argument."""
_ITEM_METHODS = {"get", "get_mut", "getvalue", "getordefault", "at", "find", "front", "back"}
_VIEW_METHODS = {
    "values",
    "items",
    "entries",
    "entryset",
    "iter_mut",
    "values_mut",
    "lock",
    "write",
    "unwrap",
}
_GO_FUNCTION = re.compile(rb"\bfunc\b")
_MOST_GUESSES = 1
"""With more, a table seems to spread to every method of a code base that has a common name."""


class Change(NamedTuple):
    place: Node
    """The code that makes the change."""
    mention: Node
    """The use of the table's own name that leads there."""
    is_through_global: bool
    """Whether the table got there through a global, a field or a function's result."""


@dataclass(frozen=True)
class Holder:
    """A name under which the table, or a part of it, can be reached."""

    file: SourceFile
    name: str
    variable: Variable | None
    """None for a field or a function, which is known by its name alone."""
    depth: int
    """How many lookups lead from here to the deepest leaf."""
    keys: tuple[str, ...] = ()
    """The keys that still lead from here to the table."""
    leaves: frozenset[str] = frozenset()
    """The fields of this struct that are known to be leaves, however deep its other fields are."""
    is_called: bool = False
    is_copy: bool = False
    """Whether this may be a Go struct that was copied, so that assigning to its fields changes nothing."""
    guesses: int = 0
    """How many methods that took the table on the way here were matched by their name alone."""


class _Use(NamedTuple):
    """An expression that leads into a holder, such as `table[a].b`."""

    node: Node
    holder: Holder
    """What the expression gives."""
    is_inside: bool
    is_address: bool


def changes_to(table: Holder, neighbours: Neighbours) -> Iterator[Change]:
    """Yield each change. The assignment that gives the table its value is among them."""
    pending: list[tuple[Holder, Node | None, bool]] = [(table, None, False)]
    seen = {table}
    for holder, origin, is_through_global in pending:
        for mention in _mentions(holder, neighbours):
            use = _use_at(mention, holder)
            if use and _is_change(use, is_alias=holder is not table):
                yield Change(use.node, origin or mention, is_through_global)
            elif use:
                for alias in _aliases(use, neighbours):
                    is_local = bool(alias.variable and alias.variable.is_local)
                    if alias not in seen and alias.guesses <= _MOST_GUESSES:
                        seen.add(alias)
                        pending.append((alias, origin or mention, is_through_global or not is_local))


def _mentions(holder: Holder, neighbours: Neighbours) -> Iterator[Node]:
    variable = holder.variable
    owner = name_of(variable.scope) if variable and variable.is_member else ""
    others = [] if variable and variable.is_local else neighbours.users_of(holder.file, holder.name, owner)
    for file in [holder.file, *(other for other in others if not _only_reads_leaves(other, holder))]:
        renamed = [each.name for each in imports_in(file) if each.members == (holder.name,)]
        for spelling in dict.fromkeys([holder.name, *renamed]):
            for word in file.names.get(spelling, ()):
                name = whole_name(word)
                node = call_of(name) if holder.is_called else name
                if node and _means(name, holder, neighbours):
                    yield node


def _means(name: Node, holder: Holder, neighbours: Neighbours) -> bool:
    """Tell whether a name that is spelled like a holder may refer to it."""
    variable, file = holder.variable, name.file
    meant, is_bare = variable_of(name), name.role is Role.NAME
    if file is not holder.file and file.language is not GO:
        if variable and (is_bare or not variable.is_member):
            try:
                return bool(dotted(name)) and declaration_of(name, neighbours) is variable
            except Unknown:
                return True
        if is_bare and not meant:
            return True
    if meant and variable:
        return meant is variable
    if is_bare:
        is_visible = is_same_folder(file, holder.file) or any(line.startswith(".") for line in file.imports)
        return is_visible and not meant and not (variable and variable.is_local)
    if not variable or variable.is_member:
        return True
    # A variable at the top of its file is qualified only by its package, and only elsewhere.
    owner = name.children[0]
    return file is not holder.file and owner.role is Role.NAME and not variable_of(owner)


def _only_reads_leaves(file: SourceFile, holder: Holder) -> bool:
    """Tell from a file's text that each use is like `States().Task.New`, which saves parsing most files."""
    name = re.escape(holder.name.encode())
    lookups = [rb"(\.\w+){%d}" % holder.depth, *(re.escape(f".{leaf}".encode()) for leaf in holder.leaves)]
    leaf = re.compile(rb"%s(\(\))?(%s) *([,;:){}]|$|[=!]=|&&|\|\|)" % (name, b"|".join(lookups)))
    for line in file.lines_with(holder.name):
        for use in re.finditer(rb"\b%s\b" % name, line):
            before, after = line[: use.start()], line[use.start() :]
            may_write = re.search(rb"(?<![=!<>])=(?!=)|\+\+|--", after) or re.search(
                rb"(?<!&)&(?!&)|del", before
            )
            if may_write or not leaf.match(after):
                return False
    return holder.depth > 0 and holder.name.isascii()


def _use_at(node: Node, holder: Holder) -> _Use | None:
    """Follow lookups outwards from a name. Return None if they lead away from the table or past a leaf."""
    depth, keys, is_copy = holder.depth, holder.keys, holder.is_copy
    leaves = holder.leaves
    is_inside = is_address = False
    while parent := node.parent:
        if parent.role is Role.POINTER:
            is_address = parent.operator == "&"
            is_inside, is_copy = is_inside or not is_address, False
        elif parent.role not in (Role.MEMBER, Role.INDEX, Role.SLICE) or parent.children[0] is not node:
            break
        elif parent.role is Role.MEMBER and (call := call_of(parent)):
            method = last_word(parent).lower()
            if method in _ITEM_METHODS:
                depth, keys, leaves, is_inside = depth - 1, keys[1:], frozenset(), True
            elif method not in _VIEW_METHODS:
                break
            parent = call
        elif parent.role is not Role.SLICE:
            if keys and parent.role is Role.MEMBER and last_word(parent) != keys[0]:
                return None
            depth = 0 if last_word(parent) in leaves else depth - 1
            keys, leaves = keys[1:], frozenset()
            is_inside = is_inside or parent.role is Role.INDEX or not is_copy
        node = parent
    if depth < 0:
        return None
    reached = replace(holder, depth=depth, keys=keys, leaves=leaves, is_copy=is_copy)
    return _Use(node, reached, is_inside, is_address)


def _is_change(use: _Use, is_alias: bool) -> bool:
    node, parent = use.node, _beyond_tuple(use.node)
    if not parent:
        return False
    if parent.role is Role.DELETE:
        return use.is_inside or not is_alias
    if parent.role in (Role.ASSIGN, Role.EACH):
        for binding in bindings_in(parent):
            if binding.target is node:
                # Giving an alias another value leaves the table alone, but Python's `+=` works in place.
                is_in_place = parent.role is Role.ASSIGN and not binding.is_whole and use.holder.depth > 0
                return use.is_inside or not is_alias or (is_in_place and node.file.language is not GO)
    if parent.role is Role.MEMBER and call_of(parent):
        return use.holder.depth > 0 and last_word(parent).lower() in _CHANGING_METHODS
    if parent.role is Role.ARGUMENTS and parent.parent:
        if use.is_address and node.file.language is GO:
            return use.is_inside or not is_alias
        is_changer = last_word(parent.parent.children[0]) in _CHANGING_FUNCTIONS
        # Python's `copy(a)` has one argument, and changes nothing.
        is_copier = last_word(parent.parent.children[0]) == "copy" and len(parent.children) == 1
        return is_changer and not is_copier and parent.children[0] is node
    return False


def _aliases(use: _Use, neighbours: Neighbours) -> Iterator[Holder]:
    """Yield the other names that a use gives to the table."""
    node, parent = use.node, _beyond_tuple(use.node)
    value = replace(use.holder, is_called=False)
    named = replace(value, file=node.file, variable=None)
    guessed = replace(named, guesses=value.guesses + 1)
    if not parent:
        return
    if parent.role is Role.MEMBER and call_of(parent) and node.file.language is GO:
        for method in _functions(last_word(parent), node.file, neighbours):
            receiver = method.children[0]
            if receiver.label == "receiver" and "*" in receiver.text:
                yield from _held_by(parameters_of(method)[:1], replace(guessed, is_copy=False))
            elif receiver.label == "receiver" and value.depth:
                yield from _held_by(parameters_of(method)[:1], guessed)
    elif not value.depth and not use.is_address:
        return
    elif parent.role is Role.EACH:
        targets = [binding.target for binding in bindings_in(parent) if binding.value is node]
        yield from _held_by(targets, replace(value, depth=value.depth - 1, keys=value.keys[1:]))
    elif parent.role in (Role.ASSIGN, Role.DECLARE):
        yield from _held_by([each.target for each in bindings_in(parent) if each.value is node], value)
    elif parent.role is Role.PAIR and parent.children[-1] is node and last_word(parent.children[0]):
        key = last_word(parent.children[0])
        yield replace(named, name=key)
        for function in _callees(parent.parent, neighbours):
            yield from _held_by([word for word in parameters_of(function) if word.text == key], value)
    elif parent.role is Role.RETURN:
        owner = function_around(parent)
        if owner and name_of(owner):
            yield replace(named, name=name_of(owner), is_called=True)
    elif parent.role is Role.ARGUMENTS and node in parent.children:
        position = parent.children.index(node)
        for function in _callees(parent, neighbours):
            words = parameters_of(function)
            if function.children[0].label == "receiver" or (words and words[0].text in SELF):
                yield from _held_by(words[position + 1 :][:1], guessed)
            else:
                yield from _held_by(words[position:][:1], value)


def _held_by(targets: list[Node], value: Holder) -> Iterator[Holder]:
    for target in filter(last_word, targets):
        yield replace(value, file=target.file, name=last_word(target), variable=variable_of(target))


def _callees(arguments: Node | None, neighbours: Neighbours) -> list[Node]:
    if not arguments or arguments.role is not Role.ARGUMENTS or not arguments.parent:
        return []
    return _functions(last_word(arguments.parent.children[0]), arguments.file, neighbours)


def _functions(name: str, file: SourceFile, neighbours: Neighbours) -> list[Node]:
    """Return the functions and methods of a name that a file can call."""
    files = [file, *neighbours.used_by(file, name)] if name else []
    if file.language is GO:
        # Parsing is what costs, and most files only call the function.
        files = [each for each in files if each.has_line(name, _GO_FUNCTION)]
    words = (word for each in files for word in each.names.get(name, ()))
    around = dict.fromkeys(map(function_around, words))
    return [function for function in around if function and name_of(function) == name]


def _beyond_tuple(node: Node) -> Node | None:
    """Return a node's parent, looking through the tuples in `a, b = c, d`."""
    parent = node.parent
    return parent.parent if parent and parent.role is Role.TUPLE else parent
