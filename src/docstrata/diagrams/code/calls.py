"""Finds every call that matches a pattern, and gives each as a row."""

import re
from collections.abc import Iterator

from docstrata.diagrams.code.cells import Row
from docstrata.diagrams.code.languages import Role
from docstrata.diagrams.code.nodes import Node, SourceFile, call_of, dotted, whole_name
from docstrata.diagrams.code.rows import cells_of_arguments
from docstrata.diagrams.code.scopes import function_around, name_of, parameters_of
from docstrata.diagrams.code.values import Values
from docstrata.diagrams.selection import CallPattern

_OPENING = re.compile(rb"\s*\(")
_DECLARATIONS = (Role.FUNCTION, Role.SIGNATURE, Role.CLASS)


def rows_of_calls(file: SourceFile, pattern: CallPattern, values: Values) -> Iterator[tuple[Node, Row]]:
    """Yield the arguments and the row of each call, in source order."""
    *receiver, name = pattern.names
    for node in file.nodes:
        if (
            node.role is Role.MACRO
            and not node.children
            and re.search(rf"\b{re.escape(name)}\s*\(", node.text)
        ):
            raise node.unknown(f"the macro {{}} calls {name}")
    for word in file.names.get(name, ()):
        callee = whole_name(word)
        if receiver and receiver_of(callee)[-len(receiver) :] != receiver:
            continue
        call = call_of(callee)
        arguments = call and call.child(Role.ARGUMENTS)
        if not arguments:
            _refuse_hidden_call(word, callee)
        elif not _is_forwarded(arguments, name):
            values.budget.spend()
            yield arguments, _row(word, arguments, pattern, values)


def receiver_of(callee: Node) -> list[str]:
    """Return the name that a chain of calls starts from: `a.b` in `a.b.add(x).add(y)`."""
    node = callee
    while not dotted(node) and node.role in (Role.MEMBER, Role.CALL, Role.NEW):
        node = node.children[0]
    return dotted(node)[:-1]


def _row(word: Node, arguments: Node, pattern: CallPattern, values: Values) -> Row:
    if any(node.role in (Role.LOOP, Role.EACH) for node in word.ancestors()):
        raise word.unknown("{} is called in a loop")
    if arguments.syntax.has_error:
        raise arguments.unknown(f"{{}} is not valid {word.file.language.title}")
    parts = values.parts(arguments.children)
    options = values.collection(parts[0].value) if len(parts) == 1 else None
    if options and options.is_keyed:
        parts = options.parts
    return cells_of_arguments(arguments, parts, pattern.parameters)


def _refuse_hidden_call(word: Node, callee: Node) -> None:
    """Raise an error if a function that is not plainly called here may add transitions all the same."""
    parent = callee.parent
    assert parent
    is_value = parent.role in (Role.DECLARE, Role.ASSIGN, Role.PAIR) and parent.children[0] is not callee
    is_class = word.file.language.capitals_construct and word.text[0].isupper()
    if callee.role is Role.MEMBER and not is_class and (is_value or parent.role is Role.ARGUMENTS):
        raise callee.unknown("{} is called under another name")
    if parent.role not in _DECLARATIONS and _OPENING.match(word.file.source, word.syntax.end_byte):
        raise word.unknown("this call of {} is in a macro, or in code that cannot be parsed")


def _is_forwarded(arguments: Node, name: str) -> bool:
    """Tell whether a function only hands its parameters to one of the same name, as an override does."""
    function = function_around(arguments)
    if not function or name_of(function) != name:
        return False
    parameters = {word.text for word in parameters_of(function)}
    return any(node.role is Role.NAME and node.text in parameters for node in arguments.walk())
