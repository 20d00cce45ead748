"""Find the table rows and definitions of one version again in the next, by their names."""

from collections import defaultdict
from collections.abc import Sequence

from docstrata.history.sections.nodes import Node, Pair, unmatched
from docstrata.history.sections.titles import may_be_renamed, title_likeness

_MOST_REWORDED = 30


def match_entries(pairs: Sequence[Pair]) -> None:
    """Match entries in their own section, then on their page, then on any page. Sections come first."""
    sections = [(node.partner, node) for pair in pairs for node in pair.new if node.partner and node.entries]
    for old, new in sections:
        _match_names(old.entries, new.entries)
    left = [
        Pair(*([e for node in nodes for e in unmatched(node.entries)] for nodes in pair)) for pair in pairs
    ]
    for pair in left:
        _match_names(pair.old, pair.new)
    _match_names(
        [entry for pair in left for entry in pair.old if entry.title.is_identifier],
        [entry for pair in left for entry in pair.new if entry.title.is_identifier],
    )
    _match_moved(
        [entry for pair in left for entry in pair.old], [entry for pair in left for entry in pair.new]
    )
    for old, new in sections:
        _match_reworded(unmatched(old.entries), unmatched(new.entries))


def _match_names(olds: list[Node], news: list[Node]) -> None:
    named: dict[str, list[Node]] = defaultdict(list)
    for old in reversed(unmatched(olds)):
        named[old.title.key].append(old)
    for new in unmatched(news):
        if named.get(new.title.key):
            named[new.title.key].pop().link(new)


def _match_moved(olds: list[Node], news: list[Node]) -> None:
    """Match the entries that stand word for word on another page, whatever kind of name they have."""
    by_digest = {old.entry_digest: old for old in unmatched(olds)}
    for new in unmatched(news):
        if old := by_digest.pop(new.entry_digest, None):
            old.link(new)


def _match_reworded(olds: list[Node], news: list[Node]) -> None:
    if len(olds) * len(news) > _MOST_REWORDED**2:
        return
    for new in news:
        scored = [(_name_likeness(old, new), old) for old in unmatched(olds)]
        score, best = max(scored, key=lambda each: each[0], default=(0, None))
        if best and score >= 0.6:
            best.link(new)


def _name_likeness(old: Node, new: Node) -> float:
    shorter, longer = sorted((old.title.text, new.title.text), key=len)
    # A table may start to spell its names in full: `example.org/queue` for `queue`.
    if longer.endswith((f".{shorter}", f"/{shorter}")):
        return 1
    return title_likeness(old.title, new.title) if may_be_renamed(old.title, new.title) else 0
