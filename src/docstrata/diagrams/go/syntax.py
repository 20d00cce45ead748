"""Answers questions about Go's syntax tree."""

from collections.abc import Iterator
from functools import lru_cache

from tree_sitter import Node

from docstrata.core.syntax_trees import parse_tree
from docstrata.diagrams.code.languages import GO
from docstrata.diagrams.code.nodes import parser_for
from docstrata.diagrams.code.strings import unescape

_DEEPEST = 500
"""Deeper code is refused, because tree-sitter finds each parent by walking down from the root."""
FUNCTIONS = ("function_declaration", "method_declaration")
PATHS = ("selector_expression", "index_expression", "slice_expression", "parenthesized_expression")
"""Expressions that lead into the value of their first child."""


@lru_cache(maxsize=256)
def parse(source: bytes, name: str) -> Node:
    return parse_tree(parser_for(GO), source.removeprefix(b"\xef\xbb\xbf") + b"\n", name)


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def line(node: Node) -> int:
    return node.start_point[0] + 1


def parts(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"] if node else []


def optional(node: Node, name: str) -> Node | None:
    return node.child_by_field_name(name)


def part(node: Node, name: str) -> Node:
    child = node.child_by_field_name(name)
    assert child, f"a {node.type} has a {name}"
    return child


def names(node: Node) -> list[str]:
    """Return the names that a spec, a parameter or a field declares."""
    return [text(child) for child in node.children_by_field_name("name") if child.is_named]


def specs(declaration: Node) -> list[Node]:
    children = parts(declaration)
    return parts(children[0]) if children and children[0].type.endswith("_spec_list") else children


def statements(node: Node) -> list[Node]:
    """Return the statements of a block or a case."""
    return [
        statement for child in parts(node) if child.type == "statement_list" for statement in parts(child)
    ]


def walk(node: Node, skip: str = "") -> Iterator[Node]:
    """Yield a node and all below it in source order. Code may nest too deeply for recursion."""
    pending = [node]
    while pending:
        yield (current := pending.pop())
        if current.type != skip:
            pending += reversed(current.named_children)


def ancestors(node: Node) -> list[Node]:
    """Return the nodes from the top-level declaration down to this one."""
    chain = [node]
    while (parent := chain[-1].parent) and parent.type != "source_file":
        chain.append(parent)
        if len(chain) > _DEEPEST:
            raise RecursionError
    return chain[::-1]


def broken_line(node: Node) -> int | None:
    faults = (n for each in walk(node) for n in each.children if n.is_error or n.is_missing)
    fault = node if node.is_error else next(faults, None) if node.has_error else None
    return line(fault) if fault else None


def mentions(node: Node) -> set[str]:
    return {text(each) for each in walk(node) if each.type == "identifier"}


def root_of(node: Node) -> Node:
    """Return the `a` of `a.b[0]` or `*a`."""
    while node.type in (*PATHS, "unary_expression"):
        node = parts(node)[0]
    return node


def targets(node: Node) -> Iterator[Node]:
    """Yield every place that the code assigns to, deletes from, or takes the address of."""
    for each in walk(node):
        if each.type in ("assignment_statement", "range_clause", "receive_statement"):
            if not any(child.type == ":=" for child in each.children):
                yield from parts(optional(each, "left"))
        elif each.type in ("inc_statement", "dec_statement"):
            yield parts(each)[0]
        elif each.type == "unary_expression" and text(optional(each, "operator")) == "&":
            yield part(each, "operand")
        elif each.type == "call_expression" and text(part(each, "function")) in ("delete", "clear", "copy"):
            yield from parts(part(each, "arguments"))[:1]


def declared(node: Node) -> list[str]:
    """Return the names that a statement or clause brings into its scope."""
    if node.type in ("short_var_declaration", "range_clause", "receive_statement"):
        return (
            list(map(text, parts(optional(node, "left")))) if ":=" in (c.type for c in node.children) else []
        )
    if node.type in ("var_declaration", "const_declaration", "type_declaration", "parameter_list"):
        return [name for spec in specs(node) for name in names(spec)]
    if node.type == "for_clause" and (first := optional(node, "initializer")):
        return declared(first)
    return []


def unquote(literal: bytes) -> bytes:
    if literal.startswith(b"`"):
        return literal[1:-1].replace(b"\r", b"")
    return unescape(literal[1:-1])
