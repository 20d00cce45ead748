"""The values of simple JavaScript expressions. Nothing is run."""

import posixpath
import re
from collections.abc import Mapping
from html import escape

from docstrata import limits
from docstrata.dialects.docusaurus.context import File, Html
from docstrata.dialects.docusaurus.scanner import STRING, Scanner
from docstrata.dialects.docusaurus.tree import Line, PastLimit

_GAP = r"(?:\s++|//.*+|/\*[\s\S]*?\*/)*+"
_TOKEN = re.compile(rf"{_GAP}({STRING}|-?[0-9]{{1,30}}(?:\.[0-9]+)?|[\w$]+|\?\.|\?\?|\|\||\S|\Z)")
_ESCAPE = r"\\(u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|[\s\S])"
_STRING_PART = re.compile(_ESCAPE)
_TEMPLATE_PART = re.compile(rf"{_ESCAPE}|\$\{{([^{{}}]*+)\}}")
_ESCAPED = {"n": "\n", "t": "\t", "r": "", "\n": ""}
_CONSTANTS = {"true": True, "false": False, "null": None, "undefined": None}
# Each of these gives the URL of the file that it is passed; the site resolves it as it does any link.
_URL_FUNCTIONS = ("require", "useBaseUrl", "withBaseUrl")


class NeedsJavaScript(Exception):
    """Only running the expression would give its value."""


def evaluate(file: File, code: Line, *, whole: bool = True) -> object:
    """The value of an expression, which is None for comments alone. Unless `whole`, statements may follow."""
    parser = _Parser(file, code)
    value = parser.expression(0) if parser.token else None
    if parser.token not in (("",) if whole else ("", ";", "export", "import")):
        raise NeedsJavaScript
    return value


def as_text(value: object) -> str:
    if isinstance(value, list):
        return "".join(map(as_text, value))
    return str(value) if isinstance(value, str | int | float) and not isinstance(value, bool) else ""


def as_html(value: object) -> str:
    if isinstance(value, list):
        return "".join(map(as_html, value))
    return value if isinstance(value, Html) else escape(as_text(value))


def spend(file: File, offset: int, size: int) -> None:
    """Partials and constants can each use the one before many times, so their sum is bounded."""
    file.page.size += size
    if file.page.size > limits.PAGE_BYTES:
        limit = f"{limits.PAGE_BYTES / 1e6:g} MB"
        raise PastLimit(offset, f"imports and expressions add more than the limit of {limit} to the page")


def _size(value: object) -> int:
    size, level = 0, [value]
    for _ in range(limits.NESTING):
        size += sum(len(v) + 1 if isinstance(v, str) else 1 for v in level)
        groups = (v.values() if isinstance(v, dict) else v for v in level if isinstance(v, dict | list))
        if not (level := [child for group in groups for child in group]):
            return size
    raise NeedsJavaScript


class _Parser:
    def __init__(self, file: File, code: Line) -> None:
        self.file, self.code = file, code
        self.token, self.start, self.end = "", 0, 0
        self._take()

    def _take(self, expected: str | None = None) -> str:
        match = _TOKEN.match(self.code.text, self.end)
        if not match or expected not in (None, self.token):
            raise NeedsJavaScript
        token, self.token, (self.start, self.end) = self.token, match[1], match.span(1)
        return token

    def expression(self, depth: int) -> object:
        if depth > limits.NESTING:
            raise NeedsJavaScript
        value = self._member(depth)
        while self.token in ("+", "||", "??"):
            if (operator := self._take()) != "+":
                other = self.expression(depth + 1)
                value = other if value is None or (operator == "||" and not value) else value
            elif isinstance(other := self._member(depth), str) or isinstance(value, str):
                value = as_text(value) + as_text(other)
                spend(self.file, self.code.start, len(value) // 16)
            elif isinstance(value, int | float) and isinstance(other, int | float):
                value += other
            else:
                raise NeedsJavaScript
        return value

    def _member(self, depth: int) -> object:
        is_named = self.token in self.file.names
        value = self._primary(depth)
        while self.token in (".", "?.", "["):
            if self._take() == "[":
                key = self.expression(depth + 1)
                self._take("]")
            else:
                key = self._take()
            if isinstance(value, Mapping):
                value = value.get(as_text(key))
            elif isinstance(value, list) and isinstance(key, int):
                value = value[key] if 0 <= key < len(value) else None
            elif not (isinstance(value, str) and key == "default"):
                raise NeedsJavaScript
        if is_named:
            spend(self.file, self.code.start, _size(value))
        return value

    def _primary(self, depth: int) -> object:
        if self.token == "<":
            return self._element()
        start, token = self.code.start + self.start, self._take()
        if len(token) > 1 and token[0] in "'\"`":
            return self._string(Line(start + 1, token[1:-1]), is_template=token[0] == "`")
        if token.isascii() and token.lstrip("-").replace(".", "").isdigit() and len(token) < 64:
            return float(token) if "." in token else int(token)
        if token in _URL_FUNCTIONS:
            token = self._take("(")
        if token == "(":
            value = self.expression(depth + 1)
            self._take(")")
            if isinstance(value, str) and "raw-loader!" in value:
                return read_raw(self.file, Line(start, value))
            return value
        if token in ("[", "{"):
            return self._collection("]" if token == "[" else "}", depth + 1)
        for names in (_CONSTANTS, self.file.names):
            if token in names:
                return names[token]
        raise NeedsJavaScript

    def _collection(self, closer: str, depth: int) -> object:
        keys, values = [], []
        while self.token != closer:
            if closer == "}":
                keys.append(self._take().strip("'\""))
                self._take(":")
            values.append(self.expression(depth))
            if self.token != closer:
                self._take(",")
        self._take()
        return values if closer == "]" else dict(zip(keys, values, strict=True))

    def _string(self, source: Line, *, is_template: bool) -> str:
        def resolve(match: re.Match[str]) -> str:
            if match[1] is None:
                return as_text(evaluate(self.file, Line(source.start + match.start(2), match[2])))
            if len(match[1]) > 1:
                return chr(int(match[1][1:], 16) or 0xFFFD)
            return _ESCAPED.get(match[1], match[1])

        text = (_TEMPLATE_PART if is_template else _STRING_PART).sub(resolve, source.text)
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return text if is_template and "${" in source.text else self.file.locate(text, source, "html")

    def _element(self) -> Html:
        text, position, depth = self.code.text, self.start, 0
        scanner = Scanner(text)
        while position >= 0 and (tag := scanner.tag(position)):
            depth += {"open": 1, "close": -1, "empty": 0}[tag.role]
            position += len(tag.source)
            if depth <= 0:
                source = Line(self.code.start + self.start, text[self.start : position])
                self.end = position
                self._take()
                return Html(self.file.page.write_inline(self.file, [source]))
            position = text.find("<", position)
        raise NeedsJavaScript


def origin_of(file: File, module: str) -> str:
    """The origin of a file that `file` imports."""
    if module.startswith("@site/"):
        return "@site/" + posixpath.normpath(module.removeprefix("@site/"))
    root = "@site/" if file.origin.startswith("@site/") else ""
    return root + posixpath.normpath(
        posixpath.join(posixpath.dirname(file.origin.removeprefix(root)), module)
    )


def read_import(file: File, module: Line) -> str | None:
    text = file.page.read(origin_of(file, module.text))
    if text is None:
        file.report(module.start, f"the imported file {module.text} does not exist", "import", "error")
        return None
    # Even an empty file takes time to read.
    spend(file, module.start, len(text) + 1000)
    return text


def read_raw(file: File, module: Line) -> str:
    """The text of a file that is imported through webpack's `raw-loader`."""
    text = read_import(file, Line(module.start, module.text.rpartition("!")[2]))
    return (text or "").replace("\0", "\ufffd")
