"""The text of a string literal."""

import re

from docstrata.diagrams.code.languages import KOTLIN
from docstrata.diagrams.code.nodes import Node

_LITERAL = re.compile(r"(?P<prefix>[\w@]*)#*(?P<quote>\"\"\"|'''|[\"'`])(?P<body>.*)(?P=quote)#*", re.DOTALL)
_ESCAPE = re.compile(
    rb"\\(x[0-9a-fA-F]{2}|[0-7]{3}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|u\{[0-9a-fA-F]{1,6}\}|.)", re.DOTALL
)
_LETTERS = dict(zip(b"abfnrtv", b"\a\b\f\n\r\t\v", strict=True))


def string_value(node: Node) -> str:
    kinds = [child.type for child in node.syntax.named_children]
    has_placeholder = "interpolation" in kinds or "template_substitution" in kinds
    literal = _LITERAL.fullmatch(node.text)
    if (
        has_placeholder
        or not literal
        or (node.file.language is KOTLIN and re.search(r"(?<!\\)\$\w", node.text))
    ):
        raise node.unknown("{} is computed")
    prefix, body = literal["prefix"], literal["body"]
    if prefix.endswith("R") and "raw" in node.syntax.type:
        return body.partition("(")[2].rpartition(")")[0]
    if "raw" in node.syntax.type or set(prefix) & set("rR@"):
        return body
    try:
        return unescape(body.encode()).decode()
    except ValueError:
        raise node.unknown("{} is not text in UTF-8") from None


def unescape(body: bytes) -> bytes:
    """Replace the backslash escapes that C's relatives share."""
    return _ESCAPE.sub(_character, body)


def _character(escape: re.Match[bytes]) -> bytes:
    code = escape[1]
    if len(code) == 1:
        return bytes([_LETTERS.get(code[0], code[0])])
    if code[:1] in b"uU":
        return chr(int(code[1:].strip(b"{}"), 16)).encode()
    return bytes([int(code[1:], 16) if code[:1] == b"x" else int(code, 8)])
