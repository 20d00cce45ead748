"""Defines the blocks of a file. Each `start` is an offset into the file's cleaned text."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple


class PastLimit(Exception):
    """This error refuses a file that passes a limit, and names the offset at which it does."""

    def __init__(self, offset: int, cause: str) -> None:
        super().__init__(offset, cause)
        self.offset, self.cause = offset, cause


class Line(NamedTuple):
    """This is a line, or a part of one, without the markers of its containers."""

    start: int
    text: str


class Attribute(NamedTuple):
    name: str
    """The attribute's name, which is empty for a spread, `{...props}`."""
    value: Line | None
    """The attribute's value, without its quotes or braces."""
    is_script: bool


class Tag(NamedTuple):
    start: int
    source: str
    name: str
    role: Literal["open", "close", "empty"]
    attributes: tuple[Attribute, ...]


@dataclass(slots=True)
class Paragraph:
    lines: list[Line]


@dataclass(slots=True)
class Title:
    level: int
    lines: list[Line]


@dataclass(slots=True)
class Table:
    alignments: list[str]
    rows: list[list[Line]]


@dataclass(slots=True)
class Fence:
    start: int
    info: str
    code: str
    """The code, with a line feed at the end of each line."""


@dataclass(slots=True)
class FenceTabs:
    """These are code blocks in a row that are marked `tab`."""

    tabs: list[tuple[str, list[Fence]]]
    """Each tab's label and code blocks."""


@dataclass(slots=True)
class Rule:
    pass


@dataclass(slots=True)
class Expression:
    """This is JavaScript in braces, on lines of its own."""

    code: Line


@dataclass(slots=True)
class RawText:
    """This is the content of `<style>` or `<script>`."""

    text: str


@dataclass(slots=True)
class Container:
    kind: Literal["root", "quote", "list", "item", "directive", "footnote"]
    start: int
    marker: str = ""
    """A list's first marker, a directive's colons, or a footnote's label."""
    indent: int = 0
    """The number of columns that the container takes from each of its lines."""
    name: str = ""
    label: Line | None = None
    options: str = ""
    """The text that a directive has in braces."""
    loose: bool = False
    children: list["Block"] = field(default_factory=list)


Block = Paragraph | Title | Table | Fence | FenceTabs | Rule | Expression | RawText | Tag | Container


@dataclass(slots=True)
class Tree:
    root: Container
    is_commonmark: bool = False
    """Whether the file is plain Markdown, with indented code and without JavaScript."""
    definitions: list[tuple[str, Line, str]] = field(default_factory=list)
    """The label, destination and title of each link definition."""
    footnotes: dict[str, Container] = field(default_factory=dict)
    modules: list[Line] = field(default_factory=list)
    """Runs of `import` and `export` statements."""
    fences: list[Fence] = field(default_factory=list)
    unmatched_closers: list[int] = field(default_factory=list)
    """The offset of each `:::` that closes nothing."""
