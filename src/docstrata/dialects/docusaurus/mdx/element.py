"""Defines the JSX element that a component is given, with its children already written."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from docstrata.dialects.docusaurus.mdx.context import File
from docstrata.dialects.docusaurus.mdx.destinations import resolve_entities
from docstrata.dialects.docusaurus.mdx.script import evaluate
from docstrata.dialects.docusaurus.mdx.tree import Line, Tag
from docstrata.dialects.docusaurus.mdx.values import NeedsJavaScript


class Written(NamedTuple):
    html: str
    component: str
    """The built-in component that it is, whatever name it was imported under; else its tag's name."""
    element: "Element"


@dataclass
class Element:
    file: File
    tag: Tag
    children: list[str | Written]

    @cached_property
    def inner(self) -> str:
        return join(self.children)

    @cached_property
    def props(self) -> dict[str, object]:
        props: dict[str, object] = {}
        for name, source, is_script in self.tag.attributes:
            if source is None:
                props[name] = True
            elif not is_script:
                props[name] = self.file.locate(resolve_entities(source.text), source, "html")
            elif name:
                props[name] = self._value(name, source)
            else:
                spread = self._value("...", Line(source.start, source.text.replace("...", "   ", 1)))
                props |= spread if isinstance(spread, dict) else {}
        return props

    def _value(self, name: str, code: Line) -> object:
        try:
            return evaluate(self.file, code)
        except NeedsJavaScript:
            self.warn(f"`{name}` of <{self.tag.name}> needs JavaScript to run; it is left out")
            return None

    def warn(self, cause: str, mend: str = "") -> None:
        self.file.report(self.tag.start, cause, "jsx", mend=mend)


def join(pieces: Iterable[str | Written]) -> str:
    return "".join([piece if isinstance(piece, str) else piece.html for piece in pieces])
