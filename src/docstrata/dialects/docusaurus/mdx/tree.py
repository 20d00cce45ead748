"""The blocks of a file. Each `start` is an offset into the file's cleaned text."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple


class PastLimit(Exception):
    """The file is refused, for a cause at an offset."""

    def __init__(self, offset: int, cause: str) -> None:
        super().__init__(offset, cause)
        self.offset, self.cause = offset, cause


class Line(NamedTuple):
    """A line, or a part of one, without the markers of its containers."""

    start: int
    text: str


class Attribute(NamedTuple):
    name: str
    """Empty for a spread, `{...props}`."""
    value: Line | None
    """Without its quotes or braces."""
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
    """Each line ends in a line feed."""


@dataclass(slots=True)
class FenceTabs:
    """Code blocks in a row that are marked `tab`."""

    tabs: list[tuple[str, list[Fence]]]
    """Each tab's label and code blocks."""


@dataclass(slots=True)
class Rule:
    pass


@dataclass(slots=True)
class Expression:
    """JavaScript in braces, on lines of its own."""

    code: Line


@dataclass(slots=True)
class RawText:
    """The content of `<style>` or `<script>`."""

    text: str


@dataclass(slots=True)
class Container:
    kind: Literal["root", "quote", "list", "item", "directive", "footnote"]
    start: int
    marker: str = ""
    """A list's first marker, a directive's colons, or a footnote's label."""
    indent: int = 0
    """The columns that it takes from each of its lines."""
    name: str = ""
    label: Line | None = None
    options: str = ""
    """What a directive has in braces."""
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
    strays: list[int] = field(default_factory=list)
    """Each `:::` that closes nothing."""
