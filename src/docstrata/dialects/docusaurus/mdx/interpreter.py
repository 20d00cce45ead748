"""Extends the static JavaScript reader with JSX and with strings that know their span."""

from collections.abc import Callable, Iterator
from functools import cached_property
from html import escape
from itertools import accumulate

from tree_sitter import Node

from docstrata.core import limits
from docstrata.core.findings import Failure
from docstrata.dialects.docusaurus.javascript import library, syntax
from docstrata.dialects.docusaurus.javascript.exports import Module
from docstrata.dialects.docusaurus.javascript.expressions import Run, Scope
from docstrata.dialects.docusaurus.javascript.syntax import parts, source
from docstrata.dialects.docusaurus.javascript.values import Function, Place, Unknown
from docstrata.dialects.docusaurus.mdx.context import File, Html
from docstrata.dialects.docusaurus.mdx.destinations import resolve_entities
from docstrata.dialects.docusaurus.mdx.imports import read_raw
from docstrata.dialects.docusaurus.mdx.scanner import Scanner
from docstrata.dialects.docusaurus.mdx.tree import Line, PastLimit, Tag
from docstrata.dialects.docusaurus.mdx.values import NeedsJavaScript, as_html, base_url, plain

_ELEMENTS = ("jsx_element", "jsx_self_closing_element")
_STEP = 20
"""The size that one step counts as, towards the limit on what a page may grow by."""


class Interpreter(Module):
    """This reads one piece of a file.

    The functions that it makes keep it, to find their place when called.
    """

    def __init__(self, file: File, code: Line) -> None:
        super().__init__(file.origin, Run())
        self.file, self.code = file, code
        try:
            self.statements = parts(syntax.parse(code.text, file.origin))
        except Failure:
            raise NeedsJavaScript from None
        if not (built_in := file.names.maps[-1]):
            built_in.update(_globals(file, code.start))

    def expression(self) -> object:
        if len(self.statements) != 1:
            raise NeedsJavaScript
        return self.value(parts(self.statements[0])[0], self.file.names)

    def declare(self) -> Iterator[Line]:
        """Bind what a module exports, and yield its imports for the caller to bind."""
        for node in self.statements:
            if node.type == "import_statement":
                yield self._line(node)
            elif declaration := node.child_by_field_name("declaration"):
                self.block([declaration], self.file.names)

    def require(self, name: object, call: Unknown) -> object:
        return call

    @cached_property
    def _characters(self) -> dict[int, int]:
        sizes = (len(character.encode(errors="replace")) for character in self.code.text)
        return {byte: index for index, byte in enumerate(accumulate(sizes, initial=0))}

    def _line(self, node: Node) -> Line:
        start = node.start_byte if self.code.text.isascii() else self._characters[node.start_byte]
        return Line(self.code.start + start, source(node))

    def spend(self, node: Node, steps: int) -> None:
        self.file.spend(self.code.start, steps * _STEP)

    def value(self, node: Node, scope: Scope) -> object:
        page = self.file.page
        if page.script_depth >= limits.NESTING:
            raise PastLimit(self.code.start, f"expressions or calls are {limits.TOO_DEEP}")
        page.script_depth += 1
        try:
            return super().value(node, scope)
        finally:
            page.script_depth -= 1

    def _value(self, node: Node, scope: Scope) -> object:
        if node.type in _ELEMENTS:
            return self._element(node, scope)
        value = super()._value(node, scope)
        if node.type not in ("string", "template_string") or not isinstance(value, str):
            return value
        start, text = self._line(node)
        value = value.replace("\0", "\ufffd")
        return value if "${" in text else self.file.locate(value, Line(start + 1, text[1:-1]), "html")

    def member(self, target: object, key: str | Unknown, node: Node) -> object:
        """Return a member of a value. That of `require('./a.png').default` is the file's URL."""
        return target if isinstance(target, str) and key == "default" else super().member(target, key, node)

    def _element(self, node: Node, scope: Scope) -> Html | Unknown:
        file, outer = self.file, self.file.names
        # Attributes are read when their element is written, and see the names of the function around it.
        file.names = scope
        try:
            return Html(file.page.write_pieces(file, list(self._pieces(node, scope))))
        except NeedsJavaScript:
            return self.unknown(node)
        finally:
            file.names = outer

    def _pieces(self, element: Node, scope: Scope) -> Iterator[str | Tag]:
        pending, end = [element], element.start_byte
        code = element.text or b""
        while pending:
            node = pending.pop()
            self.spend(node, 1)
            if node.type == "jsx_element":
                pending += reversed([n for n in parts(node) if n.type.endswith(("_element", "_expression"))])
                continue
            yield _jsx_text(code[end - element.start_byte : node.start_byte - element.start_byte].decode())
            end = node.end_byte
            if node.type == "jsx_expression":
                yield "".join(as_html(plain(self.value(part, scope))) for part in parts(node))
            elif tag := Scanner(self.file.text).tag(self._line(node).start):
                yield tag
            else:
                raise NeedsJavaScript


def _jsx_text(text: str) -> str:
    """Return the HTML for the text between tags.

    JSX drops white space at the ends of lines, and joins the lines with one space.
    """
    lines = text.split("\n")
    lines = [line.lstrip() if index else line for index, line in enumerate(lines)]
    lines = [*(line.rstrip() for line in lines[:-1]), lines[-1]]
    return escape(resolve_entities(" ".join(filter(None, lines))), quote=False)


def _globals(file: File, offset: int) -> dict[str, object]:
    def require(module: str) -> str:
        return read_raw(file, Line(offset, module)) if "raw-loader!" in module else module

    origin = Unknown("a function", Place(file.origin))
    own: dict[str, Callable[..., object]] = {"require": require, "useBaseUrl": base_url}
    return library.namespaces() | {name: Function(call, origin) for name, call in own.items()}


class ScriptFile(Interpreter):
    """This reads a JavaScript file that a page imports. Its own imports are bound as a page's are."""

    def __init__(
        self, file: File, bind: Callable[[File, Line], None], load: Callable[[File, Line], object]
    ) -> None:
        super().__init__(file, Line(0, file.text))
        self._bind, self._load = bind, load

    def read_exports(self) -> object:
        self.file.names.update(module=self.record, exports=self.exports)
        self.block(self.statements, self.file.names)
        return self.record["exports"]

    def bind_imports(self, node: Node, scope: Scope) -> None:
        self._bind(self.file, self._line(node))

    def require(self, name: object, call: Unknown) -> object:
        exports = self._load(self.file, Line(0, str(name)))
        return call if exports is None else exports
