"""Pictures of machines and of authors' own graphs, made fit for a page."""

import re
from html import escape
from typing import NamedTuple

from docstrata.diagrams import limits
from docstrata.diagrams.definitions import Look
from docstrata.diagrams.dot import COLOURS, to_dot
from docstrata.diagrams.layout import LayoutError, lay_out
from docstrata.diagrams.model import Machine


class Picture(NamedTuple):
    svg: bytes
    width: int
    """In CSS pixels."""
    height: int
    dot: str


def draw_machine(machine: Machine, look: Look, title: str, before: Machine | None = None) -> Picture:
    """The SVG follows the colour scheme of the page around it, and brings its own paper in either."""
    dot = to_dot(machine, look, before)
    paints = ((paint, *pair) for pair in COLOURS.values() for paint in ("fill", "stroke"))
    dark = "".join(f'[{paint}="{light}"]{{{paint}:{dark}}}' for paint, light, dark in paints)
    svg = re.sub(r"<title>.*?</title>\n?", "", lay_out(dot).decode())
    svg = svg.replace('font-family="Arial"', 'font-family="Arial,Helvetica,sans-serif"')
    head = f"<title>{escape(title)}</title><style>@media (prefers-color-scheme:dark){{{dark}}}</style>"
    return _picture(svg, dot, head)


def draw_png(dot: str) -> bytes:
    """At twice the size, for dense screens. Its letters come from the fonts that are installed."""
    return lay_out(dot.replace("{", "{ dpi=192;", 1), "png")


def draw_dot(source: str) -> Picture:
    """An author's own graph, in the author's colours."""
    if len(source.encode(errors="replace")) > limits.DOT_BYTES:
        raise LayoutError(f"the graph is larger than the limit of {limits.DOT_BYTES // 1000} kB")
    svg = lay_out(source).decode(errors="replace")
    if "<image " in svg:
        raise LayoutError("a graph cannot show image files, as browsers load none for a picture")
    return _picture(svg.replace('<polygon fill="white" stroke="none"', '<polygon fill="none"', 1), source)


def _picture(svg: str, dot: str, head: str = "") -> Picture:
    top = re.search(r'<svg width="([\d.]+)pt" height="([\d.]+)pt"[^>]*>', svg)
    if not top:
        raise LayoutError("it gave no picture")
    body = re.sub(r"<!--.*?-->\n?", "", svg[top.end() :], flags=re.DOTALL)
    width, height = (round(float(points) * 4 / 3) for points in top.groups())
    return Picture((top[0] + head + body).encode(), width, height, dot)
