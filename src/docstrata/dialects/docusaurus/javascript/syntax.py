"""Parses JavaScript with tree-sitter, and reads the values of literals."""

import re
from contextlib import suppress
from functools import cache

from tree_sitter import Language, Node, Parser

from docstrata.core.findings import Failure
from docstrata.core.syntax_trees import parse_tree
from docstrata.dialects.docusaurus.javascript.values import Place

_ESCAPE = re.compile(r"\\(?:u\{([0-9a-fA-F]+)\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.DOTALL)
_LETTERS = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}


def parse(text: str, name: str) -> Node:
    """Return the file's tree. `name` decides between JavaScript and TypeScript."""
    is_typed = name.lower().endswith((".ts", ".tsx", ".mts", ".cts"))
    node = root = parse_tree(
        _parser(is_typed, name.lower().endswith(".tsx")), text.encode(errors="replace"), name
    )
    if not root.has_error:
        return root
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    what = f"{node.type!r} is missing" if node.is_missing else f"unexpected `{excerpt(node)}`"
    cause = f"broken {'TypeScript' if is_typed else 'JavaScript'}: {what}"
    raise Failure(place_of(node, name).finding(cause, "javascript"))


@cache
def _parser(is_typed: bool, is_tsx: bool) -> Parser:
    if is_typed:
        import tree_sitter_typescript

        grammar = (
            tree_sitter_typescript.language_tsx if is_tsx else tree_sitter_typescript.language_typescript
        )
        return Parser(Language(grammar()))
    import tree_sitter_javascript

    return Parser(Language(tree_sitter_javascript.language()))


def parts(node: Node) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra]


def field(node: Node, name: str) -> Node:
    """Return a field that the grammar requires."""
    child = node.child_by_field_name(name)
    assert child is not None, f"{node.type} has no {name}"
    return child


def source(node: Node) -> str:
    return (node.text or b"").decode()


def excerpt(node: Node) -> str:
    words = " ".join((node.text or b"")[:400].decode(errors="ignore").split())
    return words if len(words) <= 70 else words[:69] + "…"


def place_of(node: Node, name: str) -> Place:
    row, column = node.start_point
    return Place(name, row + 1, column + 1)


def unescape(raw: str) -> str:
    if "\\" not in raw:
        return raw

    def character(match: re.Match[str]) -> str:
        if match[4]:
            return _LETTERS.get(match[4], match[4])
        return chr(min(int(match[1] or match[2] or match[3], 16), 0x10FFFF))

    # Two escapes may be the halves of one character.
    return _ESCAPE.sub(character, raw).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def number(raw: str) -> float:
    """Return the value of a number literal. Raise ValueError for a BigInt."""
    with suppress(ValueError, OverflowError):
        return float(int(raw, 0))
    return float(raw)
