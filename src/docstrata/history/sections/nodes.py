"""A page's sections and entries as a tree, in which the matching of two versions notes its results."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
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
    entry_digest = ""
    """For an entry, the digest of its whole text."""
    is_repeated = False
    """Its title stands several times on the page, as "Example" does, and so tells little by itself."""

    def __init__(self, name: str, section: Section, parent: "Node | None", is_entry: bool = False) -> None:
        self.name = name
        self.title = read_title(name)
        self.section = section
        self.parent = parent
        self.top: Node = parent.top if parent else self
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
    def lines(self) -> list[str]:
        """A hash of each of its sentences."""
        lines = self.section.lines
        return [lines[at : at + 8] for at in range(0, len(lines), 8)]

    @cached_property
    def boilerplate(self) -> frozenset[int]:
        """The hashes of the words that many of its subsections have, as all endpoints have "Method"."""
        sketches = [node.hashes for node in self.walk()]
        count = Counter(chain.from_iterable(sketches))
        return frozenset(word for word, times in count.items() if times > max(4, len(sketches) // 10))

    @cached_property
    def sentences(self) -> "Sentences":
        """The sentences of this section and its subsections."""
        return Sentences(list(self.walk()))

    @cached_property
    def has_strays(self) -> bool:
        """Whether several of its subsections have no counterpart. Ask only when the matching is done."""
        return sum(not (child.partner or child.relative) for child in self.children) > 1

    def text_likeness(self, other: "Node") -> float:
        """Return the share of their words that two sections have in common."""
        return likeness(self.hashes, other.hashes)

    def own_text_likeness(self, other: "Node") -> float:
        """Return the share of their words that two sections have in common, apart from boilerplate."""
        return likeness(self.hashes, other.hashes, self.top.boilerplate | other.top.boilerplate)

    def sentence_likeness(self, other: "Node") -> float:
        """Return the share that two sections have in common of the sentences that only they have."""
        mine, theirs = (node.top.sentences.only_in(node) for node in (self, other))
        return 2 * len(set(mine) & set(theirs)) / (len(mine) + len(theirs) or 1)

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def link(self, other: "Node") -> None:
        self.partner, other.partner = other, self


class Sentences:
    """Knows which of some sections has each sentence."""

    def __init__(self, sections: list[Node]) -> None:
        self._sections = sections

    @cached_property
    def holders(self) -> dict[str, Node | None]:
        """For each sentence its section, or None if several have it."""
        holders: dict[str, Node | None] = {}
        for node in self._sections:
            for line in node.lines:
                holders[line] = None if line in holders else node
        return holders

    def only_in(self, node: Node) -> list[str]:
        return [line for line in node.lines if self.holders[line]]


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
    for own, entry in zip(entries, node.section.entries, strict=True):
        own.entry_digest = entry.digest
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
