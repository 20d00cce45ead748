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
    """The width in CSS pixels."""
    height: int
    dot: str


def draw_machine(machine: Machine, look: Look, title: str, before: Machine | None = None) -> Picture:
    """Draw a machine. The SVG follows the colour scheme of the page, as an image and inline."""
    dot = to_dot(machine, look, before)
    colours = "".join(
        f'.machine [{paint}="{light}"]{{{paint}:light-dark({light},{dark})}}'
        for light, dark in COLOURS.values()
        for paint in ("fill", "stroke")
    )
    svg = re.sub(r"<title>.*?</title>\n?", "", lay_out(dot).decode())
    # Graphviz numbers its groups, and those ids would clash where a page has several pictures inline.
    svg = re.sub(r'<g id="\w+"', "<g", svg).replace('<g class="graph"', '<g class="machine"', 1)
    svg = svg.replace('font-family="Arial"', 'font-family="Arial,Helvetica,sans-serif"')
    scheme = "@media (prefers-color-scheme:dark){svg:root{color-scheme:dark}}"
    head = f"<title>{escape(title)}</title><style>{scheme}{colours}</style>"
    return _picture(svg, dot, head)


def draw_png(dot: str) -> bytes:
    """Draw at twice the size, for dense screens. The letters come from the fonts that are installed."""
    return lay_out(dot.replace("{", "{ dpi=192;", 1), "png")


def draw_dot(source: str) -> Picture:
    """Draw an author's own graph, in the author's colours."""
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
