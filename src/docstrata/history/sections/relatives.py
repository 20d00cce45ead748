"""Tell what is really new or gone from what was only split off, merged or laid out anew."""

from collections import Counter

from docstrata.history.sections.nodes import Node, Pair, unmatched, with_entries


def find_relatives(pair: Pair) -> None:
    """Set `relative` on the unmatched nodes of both sides whose content the other side has."""
    for own, other in (pair, reversed(pair)):
        left = unmatched(with_entries(own)[1:])
        if not left:
            continue
        names = {(n.title.key, n.is_entry): n for n in with_entries(other)[1:] if n.title.is_identifier}
        has_sections = any(not node.is_entry for node in left)
        own_lines, other_lines = (
            (_single_lines(own), _single_lines(other)) if other and has_sections else ({}, {})
        )
        # From the end, so that a section's subsections are judged before it.
        for node in reversed(left):
            # A setting may be a table row in one version and a heading in the other.
            namesake = names.get((node.title.key, not node.is_entry))
            if namesake and not namesake.partner:
                node.relative = namesake
            elif not node.is_entry:
                node.relative = _by_children(node) or _by_lines(node, own_lines, other_lines)
        for section in own:
            # Where no row is found again, the other version may say the same in a list or in prose.
            if section.entries and not any(entry.partner for entry in section.entries):
                for entry in section.entries:
                    entry.relative = entry.relative or section.partner or section.relative
    for node in unmatched(pair.new):
        if node.relative and node.relative.relative is node and not node.relative.is_entry:
            node.link(node.relative)


def _by_children(node: Node) -> Node | None:
    """Return the counterpart of the first subsection, where at least half of them have one."""
    found = [child.partner or child.relative for child in node.children]
    kept = [counterpart for counterpart in found if counterpart]
    return kept[0] if kept and 2 * len(kept) >= len(found) else None


def _single_lines(nodes: list[Node]) -> dict[str, Node]:
    """Return the sentences that only one section of a page has, each with that section."""
    count = Counter(line for node in nodes for line in node.lines)
    return {line: node for node in nodes for line in node.lines if count[line] == 1}


def _by_lines(node: Node, own: dict[str, Node], other: dict[str, Node]) -> Node | None:
    """Return the section of the other version that has at least half of this one's own sentences."""
    lines = sorted(line for line in node.lines if line in own)
    holders = Counter(other[line] for line in lines if line in other)
    if not holders or 2 * holders.total() < len(lines):
        return None
    holder = holders.most_common(1)[0][0]
    # Two settings are told apart by their names, however alike their descriptions are.
    return None if holder.title.is_identifier and node.title.is_identifier else holder
