"""Putting new destinations in place of old ones, and changing no other byte."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from urllib.parse import quote, unquote

from docstrata.core.edits import Change, Span, replace_spans
from docstrata.core.workers import run_jobs
from docstrata.dialects.model import Link
from docstrata.links.model import Fault, SourceFile

_UNSAFE = re.compile(r"""[\x00-\x20\x7f-\xa0<>"'`\\|{}\u2028\u2029\ud800-\udfff]""")
_LIKE_AN_ENTITY = re.compile(r"&(?=#?\w+;)")
_WORTH_WORKERS = 20
"""Files. Fewer are rewritten sooner than workers start."""
_Rewritten = tuple[str, dict[Link, str]]


def plan(faults: Iterable[Fault]) -> tuple[list[Change], list[Fault]]:
    """Return the changes to the files, and the findings again, less each rewrite that is not safe."""
    faults = list(faults)
    wanted: dict[SourceFile, dict[Link, str]] = {}
    for fault in faults:
        if fault.location and fault.rewrite:
            wanted.setdefault(fault.location.file, {})[fault.location.link] = fault.rewrite
    changes = []
    for file, (text, rewrites) in _all_rewritten(wanted):
        wanted[file] = rewrites
        if text != file.text:
            changes.append(Change(file.name, file.path, file.text.encode(), text.encode()))
    for index, fault in enumerate(faults):
        if fault.location and fault.rewrite and fault.location.link not in wanted[fault.location.file]:
            hint = f"{fault.rewrite} (by hand: written here, it would not be read as that link)"
            faults[index] = Fault(replace(fault.finding, severity="warning", mend=hint), fault.location)
    return sorted(changes, key=lambda change: change.name), faults


def _all_rewritten(wanted: dict[SourceFile, dict[Link, str]]) -> Iterator[tuple[SourceFile, _Rewritten]]:
    """Rewrite many files on all cores. A page's versions go to one worker, which parses each text once."""
    by_name: dict[str, list[SourceFile]] = {}
    for file in wanted:
        by_name.setdefault(file.path.name, []).append(file)

    def rewrite(files: list[SourceFile]) -> list[_Rewritten]:
        return [_rewritten(file, wanted[file]) for file in files]

    groups, is_much = list(by_name.values()), len(wanted) >= _WORTH_WORKERS
    for files, results in run_jobs(rewrite, groups, needs_fork=True, is_worth_workers=is_much):
        yield from zip(files, results, strict=True)


def _rewritten(file: SourceFile, wanted: dict[Link, str]) -> _Rewritten:
    """Return the new text and the rewrites in it. Each must read back as meant, and none may be code."""
    rewrites = {link: wanted[link] for link in file.links if link in wanted}
    for _ in range(2):  # The second round lacks the rewrites that the first showed to be wrong.
        edits = {link: _edit(file.text, link, new) for link, new in rewrites.items()}
        text = replace_spans(file.text, edits.values())
        found = {(link.span, _decoded(link.destination)) for link in file.reader.scan(text)}
        expected = {
            link: (span, _decoded(rewrites.get(link, link.destination)))
            for link, span in _spans_after(file.candidates, edits).items()
        }
        if found == set(expected.values()):
            return text, rewrites
        rewrites = {link: new for link, new in rewrites.items() if expected[link] in found}
    return file.text, {}


def _spans_after(links: list[Link], edits: dict[Link, tuple[Span, str]]) -> dict[Link, Span]:
    """Work out where each link stands once the edits are made."""
    spans, shift = {}, 0
    for link in links:
        start = link.span.start + shift
        if link in edits:
            replaced, new = edits[link]
            shift += len(new) - (replaced.end - replaced.start)
        spans[link] = Span(start, link.span.end + shift)
    return spans


def _decoded(destination: str) -> str:
    return unquote(destination, errors="surrogateescape")


def _edit(text: str, link: Link, new: str) -> tuple[Span, str]:
    """Return one link's edit. What the two destinations share stays as written, a template tag included."""
    start, end = link.span.start, link.span.end
    written, old = text[start:end], link.destination
    is_ambiguous = link.syntax in ("inline", "definition", "bare") and not _is_balanced(new)
    if written == old and not is_ambiguous:
        head = _common_start(old, new)
        tail = _common_start(old[head:][::-1], new[head:][::-1])
        return Span(start + head, end - tail), _escaped(new[head : len(new) - tail], link)
    new = _escaped(new, link)
    if is_ambiguous:
        new = new.replace("(", "%28").replace(")", "%29")
    elif "\\(" in written:
        new = new.replace("(", "\\(").replace(")", "\\)")
    if "&amp;" in written:
        new = re.sub(r"&(?!amp;)", "&amp;", new)
    return link.span, new


def _common_start(one: str, other: str) -> int:
    """Return the number of characters with which both texts start."""
    differing = (index for index, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def _escaped(part: str, link: Link) -> str:
    """Encode what could end the link. A server chooses where it redirects to, and must not write markup."""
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
