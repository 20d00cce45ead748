"""Tell what is really new or gone from what was only split off, merged or laid out anew."""

from collections import Counter
from collections.abc import Sequence

from docstrata.history.sections.nodes import Node, Pair, Sentences, unmatched, with_entries
from docstrata.history.sections.titles import may_be_renamed, unprefixed_keys

_LONGEST_TITLE = 25
"""Words. A longer heading is a paragraph that a line of dashes beneath it has turned into one."""


def find_relatives(pairs: Sequence[Pair]) -> None:
    """Set `relative` on the unmatched nodes of both versions whose content the other version has."""
    olds, news = (Sentences([node for pair in pairs for node in pair[side]]) for side in (0, 1))
    for pair in pairs:
        _find_on_side(pair.old, pair.new, olds, news)
        _find_on_side(pair.new, pair.old, news, olds)
    for pair in pairs:
        for node in unmatched(pair.old + pair.new):
            if node.relative and _has_become(node, node.relative):
                node.link(node.relative)


def _has_become(node: Node, other: Node) -> bool:
    """Tell whether two related sections of one page have no other counterpart, and so are the same."""
    if node.partner or other.partner or node.is_entry or other.is_entry:
        return False
    is_mutual = other.relative in (node, None)
    return is_mutual and other.top.partner is node.top and may_be_renamed(node.title, other.title)


def is_event(node: Node) -> bool:
    """Tell whether a node that the other version lacks came or went by itself, and so deserves a mark."""
    if not all(each and (each.partner or each.relative) for each in (node.owner, node.parent, node.top)):
        return False
    if node.is_entry or node.title.is_identifier:
        return True
    if _is_slight(node):
        return False
    if not node.parent or node.parent is node.top:
        return True
    # Where several subsections went and several came, a section was rewritten. Nobody can tell what is new.
    return not (node.parent.partner and node.parent.has_strays and node.parent.partner.has_strays)


def _is_slight(node: Node) -> bool:
    """Tell whether a heading stands for no subject of its own."""
    if node.title.words > _LONGEST_TITLE:
        return True
    if node.children:
        return False
    is_only_a_link = bool(node.section.links) and not node.lines
    return is_only_a_link or (node.is_repeated and len(node.top.sentences.only_in(node)) < 2)


def _find_on_side(own: list[Node], other: list[Node], own_pages: Sentences, other_pages: Sentences) -> None:
    left = unmatched(with_entries(own)[1:])
    if not left:
        return
    _find_namesakes(left, unmatched(with_entries(other)[1:]))
    # From the end, so that a section's subsections are judged before it.
    for node in reversed(left):
        if not node.is_entry and not node.relative:
            node.relative = _by_children(node)
            # A page that only one version has gets no marks, so its sentences need not be traced.
            if other and not node.relative:
                on_page = _by_sentences(node, node.top.sentences, other[0].sentences, least=1)
                node.relative = on_page or _by_sentences(node, own_pages, other_pages, least=2)
    for section in own:
        # Where no row is found again, the other version may say the same in a list or in prose.
        if not any(entry.partner for entry in section.entries):
            for entry in section.entries:
                entry.relative = entry.relative or section.partner or section.relative


def _find_namesakes(own: list[Node], other: list[Node]) -> None:
    """Relate a name that is a table row in one version and a heading in the other, perhaps with a prefix."""
    others = [node for node in other if node.title.is_identifier]
    exact = {(node.title.key, node.is_entry): node for node in others}
    endings = {(key, node.is_entry): node for node in others for key in unprefixed_keys(node.title)}
    for node in own:
        if node.title.is_identifier:
            found = [
                exact.get((key, not node.is_entry)) for key in (node.title.key, *unprefixed_keys(node.title))
            ]
            node.relative = next(filter(None, found), endings.get((node.title.key, not node.is_entry)))


def _by_children(node: Node) -> Node | None:
    """Return the counterpart of the first subsection or entry, where at least half of them have one.

    A heading with no text only groups its subsections, and is as old as the oldest of them.
    """
    found = [child.partner or child.relative for child in node.children or node.entries]
    kept = [counterpart for counterpart in found if counterpart]
    if not kept or (2 * len(kept) < len(found) and node.lines):
        return None
    return kept[0].parent if kept[0].is_entry else kept[0]


def _by_sentences(node: Node, own: Sentences, other: Sentences, least: int) -> Node | None:
    """Return the section of the other version that has at least half of the sentences that only this has."""
    lines = own.only_in(node)
    holders = [holder for line in lines if (holder := other.holders.get(line))]
    if len(holders) < max(least, len(lines) / 2):
        return None
    holder = Counter(holders).most_common(1)[0][0]
    # Two settings are told apart by their names, however alike their descriptions are.
    return None if holder.title.is_identifier and node.title.is_identifier else holder
