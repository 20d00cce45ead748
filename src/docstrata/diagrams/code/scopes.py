"""Where a file gives names their values, and which variable a name refers to."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from docstrata.diagrams.code.languages import PYTHON, Role
from docstrata.diagrams.code.nodes import Node, SourceFile, dotted, last_word

SELF = ("self", "this", "cls", "Self")
_SCOPES = (Role.FUNCTION, Role.CLASS, Role.BLOCK, Role.LOOP, Role.EACH)
_VALUE_LABELS = ("", "value", "right", "default_value")


class Binding(NamedTuple):
    """One place that declares a variable or assigns to it."""

    target: Node
    value: Node | None
    is_whole: bool = True
    """False if the variable gets only a part of the value, or is a parameter or a loop variable."""


@dataclass(eq=False)
class Variable:
    name: str
    scope: Node
    """The function, block or class that has the variable, or the root of its file."""
    bindings: list[Binding] = field(default_factory=list)

    @property
    def is_local(self) -> bool:
        return self.scope.role in _SCOPES and self.scope.role is not Role.CLASS

    @property
    def is_member(self) -> bool:
        return self.scope.role is Role.CLASS

    @property
    def path(self) -> list[str]:
        """The names of the classes and functions around the variable, and then its own."""
        return [*path_of(self.scope), self.name]


def path_of(scope: Node) -> list[str]:
    owners = [node for node in (scope, *scope.ancestors()) if node.role in (Role.FUNCTION, Role.CLASS)]
    return [name for name in map(name_of, reversed(owners)) if name]


def function_around(node: Node) -> Node | None:
    return next((each for each in node.ancestors() if each.role is Role.FUNCTION), None)


def name_of(owner: Node) -> str:
    """Return the name of a function or class."""
    holder = owner.child(Role.SIGNATURE) or owner
    names = (child for child in holder.children if child.label in ("name", "declarator", "type"))
    return next(map(last_word, names), "")


def parameters_of(function: Node) -> list[Node]:
    """Return the words that name a function's parameters. A Go method's receiver comes first."""
    holder = function.child(Role.SIGNATURE) or function
    lists = (child for child in holder.children if child.role is Role.PARAMETERS or "param" in child.label)
    return [word for each in lists for word in _pattern_words(each)]


def bindings_in(node: Node) -> Iterator[Binding]:
    """Yield what a declaration, an assignment or the head of a loop binds."""
    if node.role not in (Role.DECLARE, Role.ASSIGN, Role.EACH) or not node.children:
        return
    first = node.children[0]
    targets = [
        child for child in node.children if child is first or (first.label and child.label == first.label)
    ]
    values = [child for child in node.children[len(targets) :] if child.label in _VALUE_LABELS]
    value = values[0] if values else None
    if node.role is Role.EACH and not value:
        return
    is_whole = node.role is Role.DECLARE or (node.role is Role.ASSIGN and node.operator in ("=", ":=", ":"))
    if first.role is Role.TUPLE:
        targets = first.children
    if (
        is_whole
        and len(targets) > 1
        and value
        and value.role is Role.TUPLE
        and len(value.children) == len(targets)
    ):
        yield from map(Binding, targets, value.children)
        return
    for target in targets:
        if target.role in (Role.NAME, Role.MEMBER, Role.INDEX, Role.POINTER):
            yield Binding(target, value, is_whole and (len(targets) == 1 or not value))
        elif target.role is not Role.SIGNATURE:
            yield from (Binding(word, value, False) for word in _pattern_words(target))


def variables_in(file: SourceFile) -> list[Variable]:
    return list(_variables(file).values())


def variable_of(name: Node) -> Variable | None:
    """Return the variable in the same file that `a`, `self.a` or `Class.a` refers to."""
    return _look_up(name, _variables(name.file))


@lru_cache(maxsize=64)
def _variables(file: SourceFile) -> dict[tuple[Node, str], Variable]:
    found: dict[tuple[Node, str], Variable] = {}

    def declare(scope: Node, binding: Binding) -> None:
        name = last_word(binding.target)
        found.setdefault((scope, name), Variable(name, scope)).bindings.append(binding)

    assigned: list[Binding] = []
    outer_names: set[tuple[Node, str]] = set()
    for node in file.nodes:
        if node.role in (Role.FUNCTION, Role.CLASS):
            for word in parameters_of(node):
                declare(node, Binding(word, None, is_whole=False))
        elif node.role is Role.GLOBAL:
            outer_names |= {(_scopes_around(node)[0], word.text) for word in node.children}
        for binding in bindings_in(node):
            if not dotted(binding.target):
                continue
            scope = _scopes_around(binding.target, of_header=node.role is Role.EACH)[0]
            if file.language is PYTHON:
                is_new = binding.target.role is Role.NAME and (scope, binding.target.text) not in outer_names
            else:
                is_new = node.role is not Role.ASSIGN
            if is_new:
                declare(scope, binding)
            else:
                assigned.append(binding)
    for binding in assigned:
        words, scopes = dotted(binding.target), _scopes_around(binding.target)
        if variable := _look_up(binding.target, found):
            variable.bindings.append(binding)
        elif len(words) == 2 and words[0] in SELF:
            declare(next((scope for scope in scopes if scope.role is Role.CLASS), file.root), binding)
        elif words[-2:] == ["module", "exports"] or words[-2:-1] == ["exports"]:
            declare(file.root, binding)
    return found


def _look_up(name: Node, variables: dict[tuple[Node, str], Variable]) -> Variable | None:
    words, scopes = dotted(name), _scopes_around(name)
    if len(words) > 1:
        if len(words) == 2 and words[0] in SELF:
            owners = [scope for scope in scopes if scope.role is Role.CLASS][:1] or scopes[-1:]
        else:
            owners = _classes(name.file).get(words[-2], [])
        return next(
            (variables[owner, words[-1]] for owner in owners if (owner, words[-1]) in variables), None
        )
    is_in_closure = False
    for scope in scopes if words else ():
        variable = variables.get((scope, words[0]))
        is_hidden = scope.role is Role.CLASS and scope is not scopes[0] and name.file.language.needs_self
        if variable and not is_hidden and (is_in_closure or _is_declared_before(variable, name)):
            return variable
        is_in_closure = is_in_closure or scope.role is Role.FUNCTION
    return None


def _is_declared_before(variable: Variable, use: Node) -> bool:
    """Tell whether a use can mean this variable: in `a := a`, the second `a` is an outer one."""
    target, value, _ = variable.bindings[0]
    if not variable.is_local or use is target or use.file.language is PYTHON:
        return True
    return (value or target).syntax.end_byte <= use.syntax.start_byte


@lru_cache(maxsize=64)
def _classes(file: SourceFile) -> dict[str, list[Node]]:
    found: dict[str, list[Node]] = {}
    for node in file.nodes:
        if node.role is Role.CLASS:
            found.setdefault(name_of(node), []).append(node)
    return found


def _scopes_around(node: Node, of_header: bool = False) -> list[Node]:
    """Return the scopes innermost first. Go's loop variables belong to the loop around their clause."""
    roles = (Role.FUNCTION, Role.CLASS) if node.file.language is PYTHON else _SCOPES
    scopes = [each for each in node.ancestors() if each.role in roles]
    if of_header and scopes and scopes[0].syntax.type == "range_clause":
        del scopes[0]
    return [*scopes, node.file.root]


def _pattern_words(pattern: Node) -> Iterator[Node]:
    """Yield the names that a parameter list or a destructuring pattern binds, without default values."""
    pending = [pattern]
    while pending:
        node = pending.pop()
        if node.role is Role.NAME:
            yield node
        elif node.role in (Role.OTHER, Role.PARAMETERS, Role.TUPLE, Role.DECLARE):
            is_renaming = node.syntax.type == "pair_pattern"
            skipped = ("key",) if is_renaming else ("value", "right", "default_value")
            parts = [child for child in node.children if child.label not in skipped]
            if "parameter" in node.syntax.type and node.role is Role.OTHER:
                parts = [part for part in parts if part.label] or parts[:1]
            pending += reversed(parts)
