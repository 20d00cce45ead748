"""A page's sections and entries as a tree, in which the matching of two versions notes its results."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from docstrata.history.record import Section
from docstrata.history.sections.titles import read_title
from docstrata.history.traits import hashes_in, likeness

_LONGEST_NAME = 8
"""Words. A first cell that is longer is a sentence, and does not name what its row is about."""


class Node:
    """A section, or an entry: a table row or a definition."""

    partner: "Node | None" = None
    """The same thing in the other version."""
    relative: "Node | None" = None
    """Without a partner: what holds its content in the other version, as after a split or a merge."""
    is_repeated = False
    """Its title stands several times on the page, as "Example" does, and so tells little by itself."""

    def __init__(self, name: str, section: Section, parent: "Node | None", is_entry: bool = False) -> None:
        self.name = name
        self.title = read_title(name)
        self.section = section
        self.parent = parent
        self.owner = parent
        """What it belongs to. For a repeated title that may be an earlier heading of its own level."""
        self.is_entry = is_entry
        self.children: list[Node] = []
        self.owned: list[Node] = []
        self.entries: list[Node] = []

    @cached_property
    def hashes(self) -> frozenset[int]:
        """The sketch of its words."""
        return hashes_in(self.section.traits)

    @cached_property
    def lines(self) -> frozenset[str]:
        """A hash of each of its sentences."""
        lines = self.section.lines
        return frozenset(lines[at : at + 8] for at in range(0, len(lines), 8))

    def text_likeness(self, other: "Node") -> float:
        return likeness(self.hashes, other.hashes)

    def link(self, other: "Node") -> None:
        self.partner, other.partner = other, self


class Pair(NamedTuple):
    """The sections of a page in two versions, in document order. A side that lacks the page is empty."""

    old: list[Node]
    new: list[Node]


def pair_of(old: Sequence[Section], new: Sequence[Section]) -> Pair:
    pair = Pair(_tree(old), _tree(new))
    counts = [Counter(node.title.key for node in nodes[1:]) for nodes in pair]
    repeated = {key for count in counts for key, times in count.items() if times > 1}
    for nodes in pair:
        _set_owners(nodes, repeated)
    return pair


def with_entries(nodes: list[Node]) -> list[Node]:
    """Return the sections, followed by the entries of all of them."""
    return nodes + [entry for node in nodes for entry in node.entries]


def unmatched(nodes: Sequence[Node]) -> list[Node]:
    return [node for node in nodes if not node.partner]


def _tree(sections: Sequence[Section]) -> list[Node]:
    nodes: list[Node] = []
    for section in sections:
        parent = None if section.parent is None else nodes[section.parent]
        node = Node(section.title, section, parent)
        if parent:
            parent.children.append(node)
        if section.entries:
            node.entries = _entries(node)
        nodes.append(node)
    return nodes


def _entries(node: Node) -> list[Node]:
    """Return the entries that have a name of their own. Others cannot be followed through versions."""
    entries = [Node(entry.name, node.section, node, is_entry=True) for entry in node.section.entries]
    count = Counter(entry.title.key for entry in entries)
    return [
        entry
        for entry in entries
        if count[entry.title.key] == 1 and entry.title.words <= _LONGEST_NAME and _has_name(entry.name)
    ]


def _has_name(cell: str) -> bool:
    """Tell a name, or a code such as 404, from a row's number or a placeholder."""
    return sum(map(str.isalnum, cell)) > 2 or any(map(str.isalpha, cell))


def _set_owners(nodes: list[Node], repeated: set[str]) -> None:
    """Give each section with a repeated title the last one above it whose title is its own.

    Authors write "Response" both beneath an endpoint's heading and beside it, and change between the two.
    """
    owners = nodes[:1]
    for node in nodes[1:]:
        while len(owners) > 1 and owners[-1].section.level > node.section.level:
            owners.pop()
        if node.title.key in repeated:
            node.is_repeated, node.owner = True, owners[-1]
        else:
            owners.append(node)
        if node.owner:
            node.owner.owned.append(node)
