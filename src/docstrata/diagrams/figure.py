"""The HTML of a diagram: its picture, its table, and what changed."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from html import escape, unescape
from typing import NamedTuple
from urllib.parse import quote

from docstrata.core import disk, urls
from docstrata.core.cache import Cache
from docstrata.diagrams.compare import compare
from docstrata.diagrams.definitions import Look
from docstrata.diagrams.diagram import Diagram
from docstrata.diagrams.dot import classes_for, state_ids
from docstrata.diagrams.draw import Picture, draw_dot, draw_machine
from docstrata.diagrams.layout import LayoutError
from docstrata.diagrams.model import Machine

_SMALLEST_SCALE = 0.6
"""An image shrinks no further than this on a narrow screen, but scrolls. The viewer has its own rule."""
_COLUMN = 600
"""An image fits a column of this width however large it is."""
_KEPT_SECONDS = 30 * 24 * 3600


class Fault(NamedTuple):
    """Something on a page that cannot be drawn."""

    source: str
    """Lines of the page's source that lead to its place."""
    cause: str
    mend: str


@dataclass(frozen=True)
class Figures:
    """Makes the figures of one page, and gathers the files that they use."""

    cache: Cache
    shared_url: str
    page_url: str
    files: dict[str, bytes] = field(default_factory=dict)
    faults: list[Fault] = field(default_factory=list)

    def graph(self, source: str) -> str:
        """Return the picture of a `dot` fence, or nothing if it must stay on the page as code."""
        try:
            picture = _remembered(self.cache, source, lambda: draw_dot(source))
        except LayoutError as error:
            line = re.search(r" in line (\d+)", str(error))
            lines = source.split("\n")[: int(line[1]) if line else 1]
            cause = re.sub(r" in line \d+", "", str(error))
            self.faults.append(
                Fault("\n".join(lines), f"Graphviz cannot draw the graph: {cause}", error.mend)
            )
            return ""
        words = re.findall(r"<text[^>]*>([^<]*)</text>", picture.svg.decode())
        alt = "Graph: " + ", ".join(dict.fromkeys(map(unescape, words)))[:300]
        return f'<span class="diagram diagram-graph">{self._image(picture, "graph", {"alt": alt})}</span>'

    def machine(self, diagram: Diagram, attributes: dict[str, str], is_in_link: bool) -> tuple[str, str]:
        """Return the picture, which is empty if it cannot be drawn, and what goes beneath its paragraph."""
        definition, machine = diagram.definition, diagram.machine
        assert machine
        name = definition.name
        picture = changes = None
        try:
            picture, changes = pictures_of(self.cache, diagram)
        except LayoutError as error:
            cause = f"Graphviz cannot draw the diagram {name}: {error}"
            mend = error.mend or f"hide some events in {definition.file}"
            self.faults.append(Fault(attributes["src"], cause, mend))
        figure = legend = ""
        if picture:
            kept = {key: value for key, value in attributes.items() if key in ("id", "class", "title")}
            alt = attributes.get("alt") or definition.title
            image = self._image(picture, name, {"alt": alt, **kept}, is_in_link)
            # Within a link, a click belongs to the link, so the viewer leaves the picture alone.
            viewer = "" if is_in_link else f' data-diagram="{escape(name)}"'
            figure = f'<span class="diagram"{viewer}>{image}</span>'
            legend = f"<p>{_legend(machine, definition.look)} {self._downloads(name, picture)}</p>"
        beneath = _details(f"Transitions ({len(machine.transitions)})", _table(machine) + legend)
        if diagram.previous:
            beneath += self._changes(diagram, changes)
        return figure, f'<div class="diagram-facts" data-diagram="{escape(name)}" data-chrome>{beneath}</div>'

    def _changes(self, diagram: Diagram, picture: Picture | None) -> str:
        definition, since = diagram.definition, f"Changes since {diagram.previous_title}"
        lines = compare(diagram.previous, diagram.machine).lines()
        items = "".join(f"<li>{escape(line[0].upper() + line[1:])}</li>" for line in lines)
        figure = ""
        if picture:
            attributes = {"alt": f"{definition.title}: {since.lower()}", "loading": "lazy"}
            image = self._image(picture, f"{definition.name}-changes", attributes)
            figure = f'<span class="diagram" data-diagram="" data-overview>{image}</span>'
        return _details(since, f"{figure}<ul>{items}</ul>")

    def _downloads(self, name: str, picture: Picture) -> str:
        svg, dot = self._link(name, "svg", picture.svg), self._link(name, "dot", picture.dot.encode())
        return f'<a href="{svg}">SVG</a> · <a href="{dot}" download="{escape(name)}.dot">DOT</a>'

    def _link(self, name: str, suffix: str, content: bytes) -> str:
        """Keep a file for the site, and return its URL from this page."""
        stem = re.sub(r"[^A-Za-z0-9]+", "-", name).strip("-") or "diagram"
        path = f"{self.shared_url}{stem}.{disk.digest(content)[:16]}.{suffix}"
        self.files[path] = content
        return escape(quote(urls.relative(path, self.page_url)))

    def _image(
        self, picture: Picture, name: str, attributes: dict[str, str], is_in_link: bool = False
    ) -> str:
        url = self._link(name, "svg", picture.svg)
        rest = "".join(f' {key}="{escape(value)}"' for key, value in attributes.items())
        least = min(round(picture.width * _SMALLEST_SCALE), _COLUMN)
        size = f'width="{picture.width}" height="{picture.height}" style="min-width:{least}px"'
        image = f'<img src="{url}"{rest} {size}>'
        return image if is_in_link else f'<a href="{url}">{image}</a>'


def pictures_of(cache: Cache, diagram: Diagram) -> tuple[Picture, Picture | None]:
    """Return the machine's picture, and another with its changes marked if there are any."""
    machine, look, title = diagram.machine, diagram.definition.look, diagram.definition.title
    assert machine

    def drawn(before: Machine | None) -> Picture:
        content = repr((machine, look, title, before))
        return _remembered(cache, content, lambda: draw_machine(machine, look, title, before))

    return drawn(None), drawn(diagram.previous) if diagram.previous else None


def _remembered(cache: Cache, content: str, draw: Callable[[], Picture]) -> Picture:
    drawings, slot = Cache(cache.folder / "drawings"), disk.digest(content)
    picture: Picture | None = drawings.load(slot)
    if not picture:
        drawings.sweep("slots", _KEPT_SECONDS)
        picture = draw()
        drawings.save(slot, "", picture)
    return picture


def _details(summary: str, body: str) -> str:
    return f"<details><summary>{escape(summary)}</summary>\n{body}</details>\n"


def _table(machine: Machine) -> str:
    ids = state_ids(machine)
    order = list(ids)
    rows = []
    for transition in sorted(machine.transitions, key=lambda each: (order.index(each.source), each)):
        cells = " ".join(f"<td>{escape(cell)}</td>" for cell in transition)
        states = classes_for(machine, ids, [transition.source], transition.target)
        rows.append(f'<tr data-states="{states}">{cells}</tr>\n')
    head = "<tr><th>From</th> <th>Event</th> <th>To</th></tr>"
    return f"<table><thead>{head}</thead>\n<tbody>{''.join(rows)}</tbody></table>\n"


def _legend(machine: Machine, look: Look) -> str:
    hidden = sum(not look.shows(transition) for transition in machine.transitions)
    facts = {
        "Initial state (after the dot)": machine.initial,
        "Final (double border)": ", ".join(sorted(machine.ends)),
        **{f"Within {group.name}": ", ".join(group.states) for group in machine.groups},
        "Transitions left out of the picture": str(hidden or ""),
    }
    return escape(" ".join(f"{title}: {value}." for title, value in facts.items() if value))
