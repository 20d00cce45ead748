"""Find the sections of one version again in the next, by parent, title and text.

The steps go from the surest evidence to the weakest, and each considers only what is still unmatched.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, product

from docstrata.history.sections.entries import match_entries
from docstrata.history.sections.nodes import Node, Pair, unmatched
from docstrata.history.sections.relatives import find_relatives
from docstrata.history.sections.titles import may_be_renamed, title_likeness

_COMMON = 20
"""A word or title that more unmatched sections have suggests no candidates, which keeps the work linear."""
_CANDIDATES = 5
_MOST_SIBLINGS = 30


def match_versions(pairs: Sequence[Pair]) -> None:
    """Set `partner` and `relative` on the nodes of the pages that differ between two versions."""
    for pair in pairs:
        if pair.old and pair.new:
            _match_within_page(pair)
    olds = [node for pair in pairs for node in pair.old[1:]]
    news = [node for pair in pairs for node in pair.new[1:]]
    _link_best(_candidates(olds, news), _score_as_moved)
    for pair in pairs:
        _match_containers(pair.new)
        for node in pair.new:
            _match_owned(node)
            _match_children(node)
        _link_among(_with_own_titles(pair.old[1:]), _with_own_titles(pair.new[1:]), _score_as_respelled)
        for node in pair.new:
            _match_owned(node)
    match_entries(pairs)
    find_relatives(pairs)


def _match_within_page(pair: Pair) -> None:
    pair.old[0].link(pair.new[0])
    _match_titles(pair)
    _link_best(_candidates(pair.old, pair.new), _score_as_renamed)
    _match_containers(pair.new)
    for node in pair.new:
        _match_owned(node)


def _match_titles(pair: Pair) -> None:
    """Match the titles that stand once on the page, wherever they stand, unless they are commonplace."""
    olds = {node.title.key: node for node in pair.old[1:] if not node.is_repeated}
    titles = {node.title.key for node in pair.new[1:]}
    for new in pair.new[1:]:
        old = olds.get(new.title.key)
        if not old or not old.parent or not new.parent:
            continue
        is_telling = new.title.is_identifier or new.title.words > 1
        # One section may have lost its "Example" while another got one.
        has_changed_hands = old.parent.title.key in titles and old.parent.partner is not new.parent
        if is_telling or not has_changed_hands or new.parent is new.top or old.text_likeness(new) > 0.5:
            old.link(new)


def _match_owned(new: Node) -> None:
    """Match the equal titles that belong to two matched sections, in their order."""
    news = unmatched(new.owned)
    if not new.partner or not news:
        return
    titled: dict[str, list[Node]] = defaultdict(list)
    for old in unmatched(new.partner.owned):
        titled[old.title.key].append(old)
    for node in news:
        olds = titled[node.title.key]
        if olds:
            unchanged = (old for old in olds[:_MOST_SIBLINGS] if old.section.lines == node.section.lines)
            old = next(unchanged, olds[0])
            olds.remove(old)
            old.link(node)


def _match_containers(news: list[Node]) -> None:
    """Match a renamed section by its subsections, where most of them came from one unmatched section."""
    for new in reversed(unmatched(news[1:])):
        origins = Counter(child.partner.parent for child in new.children if child.partner)
        for old, count in origins.most_common():
            if old and old.parent and not old.partner and may_be_renamed(old.title, new.title):
                if 2 * count >= max(len(old.children), len(new.children)):
                    old.link(new)
                break


def _match_children(new: Node) -> None:
    """Match what is left beneath two matched sections, by weaker evidence than serves elsewhere."""
    if new.partner:
        olds, news = unmatched(new.partner.children), unmatched(new.children)
        # Where just one went and one came, less likeness of their titles will do.
        least = 0.55 if len(olds) == len(news) == 1 else 0.7
        _link_among(olds, news, partial(_score_as_reworded, least_title=least))


def _with_own_titles(nodes: Sequence[Node]) -> list[Node]:
    """Return the unmatched sections whose title is not repeated on their page."""
    return [node for node in nodes if not node.partner and not node.is_repeated]


def _link_among(olds: list[Node], news: list[Node], score: Callable[[Node, Node], float]) -> None:
    """Try each pair, unless there are too many."""
    if 0 < len(olds) * len(news) <= _MOST_SIBLINGS**2:
        _link_best(product(olds, news), score)


def _candidates(olds: Sequence[Node], news: Sequence[Node]) -> Iterator[tuple[Node, Node]]:
    """Pair each unmatched section with the few that share its title or most of its rarer words."""
    olds, news = _with_own_titles(olds), _with_own_titles(news)
    if not olds or not news:
        return
    having: dict[int | str, list[Node]] = defaultdict(list)
    for old in olds:
        having[old.title.key].append(old)
        for word in old.hashes:
            having[word].append(old)
    for new in news:
        groups = [having[word] for word in sorted(new.hashes & having.keys())]
        shared = Counter(chain.from_iterable(group for group in groups if len(group) <= _COMMON))
        alike = [old for old, count in shared.most_common(_CANDIDATES) if 4 * count > len(new.hashes)]
        for old in (*alike, *having.get(new.title.key, [])[:_COMMON]):
            yield old, new


def _link_best(candidates: Iterable[tuple[Node, Node]], score: Callable[[Node, Node], float]) -> None:
    """Link the candidates that score above zero, the best first."""
    scored = [(score(old, new), old, new) for old, new in candidates if may_be_renamed(old.title, new.title)]
    for points, old, new in sorted(scored, key=lambda each: -each[0]):
        if points > 0 and not old.partner and not new.partner:
            old.link(new)


def _score_as_renamed(old: Node, new: Node) -> float:
    text, title = old.text_likeness(new), title_likeness(old.title, new.title)
    if text < 0.5 or min(len(old.hashes), len(new.hashes)) < 8:
        return 0
    # Sections that follow one pattern have most words in common, so something of their own must agree too.
    sentences = old.sentence_likeness(new)
    if title < 0.5 and sentences < 0.33 and old.own_text_likeness(new) < 0.5:
        return 0
    return text + title / 2 + sentences


def _score_as_moved(old: Node, new: Node) -> float:
    text, words = old.text_likeness(new), min(len(old.hashes), len(new.hashes))
    if old.title.key != new.title.key:
        return text if text >= 0.8 and words >= 16 else 0
    if new.title.is_identifier or new.title.words > 2:
        return 1 + text if text >= 0.4 else 0
    return 1 + text if text >= 0.7 and words >= 8 else 0


def _score_as_reworded(old: Node, new: Node, least_title: float) -> float:
    text, title = old.text_likeness(new), title_likeness(old.title, new.title)
    if old.is_repeated or new.is_repeated:
        # What belongs to an endpoint that was dropped must not pass for part of the one that replaced it.
        owners = [node.owner for node in (old, new) if node.owner and node.owner is not node.parent]
        if len(owners) == 2 and not any(owner.partner for owner in owners):
            return 0
        return text + title if old.title.key == new.title.key or text >= 0.7 else 0
    return text + title if text + title >= 0.8 or title >= least_title else 0


def _score_as_respelled(old: Node, new: Node) -> float:
    title = title_likeness(old.title, new.title)
    return title if title >= 0.75 else 0
