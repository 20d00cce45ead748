"""Compares the list of states on a page with the machine that the page shows."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import pyromark

from docstrata.core import data
from docstrata.diagrams.model import Machine

_SEPARATOR = re.compile(r"[:(]|\s[-–—]\s")
_IMAGE_TAG = re.compile(r"""<img\b[^<>]*?\bsrc\s*=\s*(?:\{\s*\w+\(\s*)?["']([^"']*)""", re.IGNORECASE)


class Listing(NamedTuple):
    """A list, or a table's first column."""

    line: int
    section: int
    terms: list[tuple[int, list[str]]]
    """The line of each entry, and the text of it, in pieces as its markup cuts it."""


class Outline(NamedTuple):
    images: list[tuple[str, int, int]]
    """The destination, line and section of each image."""
    listings: list[Listing]


class Mismatch(NamedTuple):
    line: int
    state: str
    is_lost: bool
    """True if the list names a state that the machine has lost, and false if it omits one."""


def outline(text: str) -> Outline:
    start = data.body_start(text)
    body = ("\n" * text.count("\n", 0, start) + text[start:]).encode()
    found = Outline([], [])
    open_lists: list[Listing] = []
    pieces: list[str] = []
    section, line, position = 0, 1, 0
    for event, span in pyromark.events_with_range(body.decode(), options=pyromark.Options.ENABLE_TABLES):
        if span["start"] > position:
            line, position = line + body.count(b"\n", position, span["start"]), span["start"]
        match event:
            case {"Start": {"Heading": _}}:
                section += 1
            case {"Start": {"List": _} | {"Table": _}}:
                open_lists.append(Listing(line, section, []))
                found.listings.append(open_lists[-1])
            case {"End": {"List": _} | "Table"}:
                open_lists.pop()
            case {"Start": "Item" | "TableRow"}:
                open_lists[-1].terms.append((line, pieces := []))
            case {"End": "Item" | "TableCell" | "Paragraph"} | "SoftBreak" | "HardBreak":
                pieces = []
            case {"Text": str(words)} | {"Code": str(words)}:
                pieces.append(words)
            case {"Start": {"Image": {"dest_url": str(destination)}}}:
                found.images.append((destination, line, section))
            case {"Html": str(html)} | {"InlineHtml": str(html)}:
                found.images.extend((source, line, section) for source in _IMAGE_TAG.findall(html))
    return found


def owners(
    page: Outline, shown: Mapping[str, tuple[int, int]], states: Mapping[str, Iterable[str]]
) -> Iterator[tuple[str, Listing]]:
    """Yield each list that is mostly a diagram's states, with the name of the nearest such diagram.

    `shown` has the line and section of each diagram on the page, and `states` those of all its versions.
    """
    for listing in page.listings:
        sections = {section for _, section in shown.values()}
        rivals = []
        for name, (line, section) in shown.items():
            named = len(_named(listing, states[name]))
            is_near = section == listing.section or listing.section not in sections
            if is_near and named >= 2 and named * 2 > len(listing.terms):
                rivals.append((-named, abs(line - listing.line), name))
        if rivals:
            yield min(rivals)[2], listing


def mismatches(listings: list[Listing], machine: Machine, all_states: Iterable[str]) -> Iterator[Mismatch]:
    """Yield the states that the lists omit or name wrongly. A page may spread them over several."""
    named = {
        _key(state): (state, line) for each in listings for state, line in _named(each, all_states).items()
    }
    if named.keys() == set(map(_key, machine.ends)):
        # This lists the outcomes, not the states.
        return
    current = {_key(state): state for state in machine.states}
    yield from (Mismatch(listings[0].line, current[key], False) for key in current if key not in named)
    yield from (Mismatch(line, state, True) for key, (state, line) in named.items() if key not in current)


def _named(listing: Listing, states: Iterable[str]) -> dict[str, int]:
    """Return the line of each state that an entry names, before a colon or dash or in marked-up words."""
    by_key = {_key(state): state for state in sorted(states)}
    found: dict[str, int] = {}
    for line, pieces in listing.terms:
        lead = _SEPARATOR.split("".join(pieces))[0]
        for terms in ([lead], re.split(r",|/| and | or ", lead), pieces[:1], lead.split()[:1]):
            if terms and all(_key(term) in by_key for term in terms):
                found |= {by_key[_key(term)]: line for term in terms}
                break
    return found


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold()) or name
