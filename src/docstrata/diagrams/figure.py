"""The HTML of a diagram: its picture, its table, and what changed."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from html import escape, unescape
from typing import TYPE_CHECKING, cast
from urllib.parse import quote

from docstrata.core import disk, urls
from docstrata.core.cache import Cache
from docstrata.diagrams.compare import compare
from docstrata.diagrams.definitions import Look
from docstrata.diagrams.draw import Picture, draw_dot, draw_machine
from docstrata.diagrams.layout import LayoutError
from docstrata.diagrams.model import Machine

if TYPE_CHECKING:
    from docstrata.diagrams.embed import Diagram

_SMALLEST_SCALE = 0.6
"""Below this the labels are too small to read, so a narrow screen scrolls instead."""
_COLUMN = 600
"""A picture fits a column as wide as this however large it is. A click shows it at full size."""
_KEPT_SECONDS = 30 * 24 * 3600


@dataclass(frozen=True)
class Figures:
    """Makes the figures of one page, and gathers the files that they use."""

    cache: Cache
    shared_url: str
    page_url: str
    files: dict[str, bytes] = field(default_factory=dict)
    faults: list[tuple[str, str, str]] = field(default_factory=list)
    """For each: lines of the page's source that lead to its place, its cause, and its mend."""

    def graph(self, source: str) -> str:
        """A `dot` fence. With a fault it stays on the page as code."""
        try:
            picture = _remembered(self.cache, source, lambda: draw_dot(source))
        except LayoutError as error:
            line = re.search(r" in line (\d+)", str(error))
            lines = source.split("\n")[: int(line[1]) if line else 1]
            cause = re.sub(r" in line \d+", "", str(error))
            self.faults.append(("\n".join(lines), f"Graphviz cannot draw the graph: {cause}", ""))
            return ""
        words = re.findall(r"<text[^>]*>([^<]*)</text>", picture.svg.decode())
        alt = "Graph: " + ", ".join(dict.fromkeys(map(unescape, words)))[:300]
        return self._image(picture, "graph", {"alt": alt}, "diagram diagram-graph")

    def machine(
        self, diagram: "Diagram", attributes: dict[str, str], is_in_link: bool
    ) -> tuple[str, str] | None:
        """What takes the image's place, and what goes beneath its paragraph."""
        definition, machine = diagram.definition, diagram.machine
        assert machine
        name, look, title = definition.name, definition.look, definition.title
        try:
            picture, changes = pictures_of(self.cache, diagram)
        except LayoutError as error:
            mend = f"hide some events in {definition.file}"
            self.faults.append((attributes["src"], f"Graphviz cannot draw the diagram {name}: {error}", mend))
            return None
        kept = {key: value for key, value in attributes.items() if key in ("id", "class", "title")}
        image = self._image(
            picture, name, {"alt": attributes.get("alt") or title, **kept}, is_in_link=is_in_link
        )
        svg, dot = self._link(name, "svg", picture.svg), self._link(name, "dot", picture.dot.encode())
        downloads = f'<a href="{svg}">SVG</a> · <a href="{dot}" download="{escape(name)}.dot">DOT</a>'
        beneath = _details(
            f"Transitions ({len(machine.transitions)})",
            f"{_table(machine)}<p>{_key(machine, look)} {downloads}</p>",
        )
        if changes:
            since = f"Changes since {diagram.previous_title}"
            lines = compare(diagram.previous, machine).lines()
            items = "".join(f"<li>{escape(line[0].upper() + line[1:])}</li>" for line in lines)
            marked = self._image(
                changes, f"{name}-changes", {"alt": f"{title}: {since.lower()}", "loading": "lazy"}
            )
            beneath += _details(since, f"{marked}<ul>{items}</ul>")
        return image, f'<div class="diagram-facts" data-chrome>{beneath}</div>'

    def _link(self, name: str, suffix: str, content: bytes) -> str:
        stem = re.sub(r"[^A-Za-z0-9]+", "-", name).strip("-") or "diagram"
        path = f"{self.shared_url}{stem}.{disk.digest(content)[:16]}.{suffix}"
        self.files[path] = content
        return escape(quote(urls.relative(path, self.page_url)))

    def _image(
        self,
        picture: Picture,
        name: str,
        attributes: dict[str, str],
        classes: str = "diagram",
        is_in_link: bool = False,
    ) -> str:
        rest = "".join(f' {key}="{escape(value)}"' for key, value in attributes.items())
        url, least = (
            self._link(name, "svg", picture.svg),
            min(round(picture.width * _SMALLEST_SCALE), _COLUMN),
        )
        size = f'width="{picture.width}" height="{picture.height}" style="min-width:{least}px"'
        image = f'<img src="{url}"{rest} {size}>'
        if not is_in_link:
            image = f'<a href="{url}">{image}</a>'
        return f'<span class="{classes}">{image}</span>'


def pictures_of(cache: Cache, diagram: "Diagram") -> tuple[Picture, Picture | None]:
    """The machine, and the same with its changes marked if there are any."""
    machine, look, title = diagram.machine, diagram.definition.look, diagram.definition.title
    assert machine

    def drawn(before: Machine | None) -> Picture:
        content = repr((machine, look, title, before))
        return _remembered(cache, content, lambda: draw_machine(machine, look, title, before))

    return drawn(None), drawn(diagram.previous) if diagram.previous else None


def _remembered(cache: Cache, content: str, draw: Callable[[], Picture]) -> Picture:
    drawings, slot = Cache(cache.folder / "drawings"), disk.digest(content)
    if not (picture := drawings.load(slot)):
        drawings.sweep("slots", _KEPT_SECONDS)
        drawings.save(slot, "", picture := draw())
    return cast(Picture, picture)


def _details(summary: str, body: str) -> str:
    return f"<details><summary>{escape(summary)}</summary>\n{body}</details>\n"


def _table(machine: Machine) -> str:
    order = {state: number for number, state in enumerate(dict.fromkeys(machine.reachable + machine.states))}
    rows = "".join(
        "<tr>" + " ".join(f"<td>{escape(cell)}</td>" for cell in transition) + "</tr>\n"
        for transition in sorted(machine.transitions, key=lambda t: (order[t.source], t))
    )
    head = "<tr><th>From</th> <th>Event</th> <th>To</th></tr>"
    return f"<table><thead>{head}</thead>\n<tbody>{rows}</tbody></table>\n"


def _key(machine: Machine, look: Look) -> str:
    hidden = sum(not look.shows(transition) for transition in machine.transitions)
    facts = {
        "Initial state (after the dot)": machine.initial,
        "Final (double border)": ", ".join(sorted(machine.ends)),
        "Transitions left out of the picture": str(hidden or ""),
    }
    return escape(" ".join(f"{title}: {value}." for title, value in facts.items() if value))
