"""Works out the values of a page's JavaScript expressions, without running anything."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from docstrata.core.findings import Failure
from docstrata.dialects.docusaurus.javascript import library
from docstrata.dialects.docusaurus.javascript.values import Function
from docstrata.dialects.docusaurus.mdx.context import File
from docstrata.dialects.docusaurus.mdx.tree import Line, PastLimit
from docstrata.dialects.docusaurus.mdx.values import NeedsJavaScript, plain

_COMMENTS = re.compile(r"(?>\s++|//.*+|/\*[\s\S]*?\*/)*+")
_REQUIRE = re.compile(r"""\s*+require\((['"])([^'"\\!\n]++)\1\)(?:\.default)?\s*+""")


def evaluate(file: File, code: Line) -> object:
    """Return the value of an expression, as plain data."""
    # Most pages hold these forms alone, and so load no parser.
    if _COMMENTS.fullmatch(code.text):
        return None
    if match := _REQUIRE.fullmatch(code.text):
        return file.locate(match[2], Line(code.start + match.start(2), match[2]), "html")
    with guarded(code.start):
        if (name := code.text.strip()) in file.names:
            value = plain(file.names[name])
            file.spend(code.start, len(str(value)))
            return value
        from docstrata.dialects.docusaurus.mdx.interpreter import Interpreter

        return plain(Interpreter(file, Line(code.start - 1, f"({code.text}\n)")).expression())


def call(function: Function, props: dict[str, object], offset: int) -> object:
    """Return what a component that the page itself exports gives for these props."""
    with guarded(offset):
        return plain(function.call(props))


@contextmanager
def guarded(offset: int) -> Iterator[None]:
    try:
        yield
    except library.NOT_UNDERSTOOD:
        raise NeedsJavaScript from None
    except Failure as failure:
        raise PastLimit(offset, failure.findings[0].message) from None
