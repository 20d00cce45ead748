"""Putting new destinations in place of old ones, and changing no other byte."""

import re
from collections.abc import Iterable
from dataclasses import replace
from urllib.parse import quote, unquote

from docstrata.core.edits import Change, Span, replace_spans
from docstrata.dialects.model import Link
from docstrata.links.model import Fault, SourceFile

_UNSAFE = re.compile(r"""[\x00-\x20\x7f-\xa0<>"'`\\|{}\u2028\u2029\ud800-\udfff]""")
_LIKE_AN_ENTITY = re.compile(r"&(?=#?\w+;)")


def plan(faults: Iterable[Fault]) -> tuple[list[Change], list[Fault]]:
    """The changes, and the faults again, less each rewrite that would not read back as the link it means."""
    faults = list(faults)
    wishes: dict[SourceFile, dict[Link, str]] = {}
    for fault in faults:
        if fault.spot and fault.rewrite:
            wishes.setdefault(fault.spot.file, {})[fault.spot.link] = fault.rewrite
    changes = []
    for file, wanted in wishes.items():
        # Only the dialect's own reader can vouch that a span is a link, and not code.
        wanted = wishes[file] = {link: wanted[link] for link in file.links if link in wanted}
        text = _edited(file, wanted)
        if text is None:
            wishes[file] = {link: new for link, new in wanted.items() if _edited(file, {link: new})}
            text = _edited(file, wishes[file])
        if text is None:
            wishes[file] = {}
        elif text != file.text:
            changes.append(Change(file.name, file.path, file.text.encode(), text.encode()))
    for index, (finding, spot, new) in enumerate(faults):
        if spot and new and spot.link not in wishes[spot.file]:
            mend = f"{new} (by hand: written here, it would not be read as that link)"
            faults[index] = Fault(replace(finding, severity="warning", mend=mend), spot)
    return sorted(changes, key=lambda change: change.name), faults


def _edited(file: SourceFile, wanted: dict[Link, str]) -> str | None:
    text = replace_spans(file.text, (_edit(file.text, link, new) for link, new in wanted.items()))
    expected = [_plain(wanted.get(link, link.destination)) for link in file.links]
    return text if [_plain(link.destination) for link in file.find_links(text)] == expected else None


def _plain(destination: str) -> str:
    return unquote(destination, errors="surrogateescape")


def _edit(text: str, link: Link, new: str) -> tuple[Span, str]:
    """What the old and the new destination share stays as it was written, a template tag included."""
    start, end = link.span.start, link.span.end
    written, old = text[start:end], link.destination
    is_ambiguous = link.syntax in ("inline", "definition", "bare") and not _is_balanced(new)
    if written == old and not is_ambiguous:
        head = _shared(old, new)
        tail = _shared(old[head:][::-1], new[head:][::-1])
        return Span(start + head, end - tail), _escaped(new[head : len(new) - tail], link)
    new = _escaped(new, link)
    if is_ambiguous or "\\(" in written:
        new = re.sub(r"[()]", lambda match: quote(match[0]) if is_ambiguous else "\\" + match[0], new)
    return link.span, re.sub(r"&(?!amp;)", "&amp;", new) if "&amp;" in written else new


def _shared(one: str, other: str) -> int:
    """The length of the start that two texts have in common."""
    return next(
        (i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other))
    )


def _escaped(part: str, link: Link) -> str:
    """A server chooses where it redirects to, and must not thereby write markup into a page."""
    part = _UNSAFE.sub(lambda match: quote(match[0], errors="surrogateescape"), part)
    if link.syntax == "bare":
        part = re.sub(r"[\[\]*]", lambda match: quote(match[0]), part)
    return part if link.syntax in ("import", "autolink") else _LIKE_AN_ENTITY.sub("&amp;", part)


def _is_balanced(destination: str) -> bool:
    depth = 0
    for mark in destination:
        depth += (mark == "(") - (mark == ")")
        if depth < 0:
            break
    return depth == 0
