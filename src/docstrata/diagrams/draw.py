"""A machine as DOT, and Graphviz's SVG made fit for a page."""

import re
from html import escape
from typing import NamedTuple

from docstrata.diagrams import limits
from docstrata.diagrams.definitions import Look
from docstrata.diagrams.layout import LayoutError, lay_out
from docstrata.diagrams.model import Machine, Transition

_COLOURS = {
    "paper": ("#ffffff", "#1e2129"),
    "ink": ("#1f2430", "#e6e8ee"),
    "label": ("#3b4252", "#c8cdd9"),
    "line": ("#6a7488", "#8e98ad"),
    "state": ("#eef1fb", "#2b3245"),
    "border": ("#4051b5", "#8fa0f5"),
    "added": ("#116329", "#6fdd8b"),
    "added state": ("#dafbe1", "#16351f"),
    "removed": ("#b3202c", "#ff9492"),
    "removed state": ("#ffebe9", "#43202a"),
}
"""On a light page and on a dark one. The papers are Material's."""
_LIGHT = {role: light for role, (light, _) in _COLOURS.items()}
_DARK_STYLE = "".join(
    f'[{paint}="{light}"]{{{paint}:{dark}}}'
    for light, dark in _COLOURS.values()
    for paint in ("fill", "stroke")
)
_SIGNS = {"": "", "added": "+ ", "removed": "− "}


class Picture(NamedTuple):
    svg: bytes
    width: int
    """In CSS pixels."""
    height: int
    dot: str


def is_drawn(transition: Transition, look: Look) -> bool:
    is_loop = transition.source == transition.target
    return transition.event not in look.hide_events and not (look.hide_self_loops and is_loop)


def to_dot(machine: Machine, look: Look, before: Machine | None = None) -> str:
    """With `before`, what is new and what is gone are marked by sign and line as well as by colour."""
    import graphviz

    def text(*lines: str) -> str:
        # Graphviz reads entities and backslashes in a label, and takes one in angle brackets for HTML.
        return str(graphviz.nohtml("\\n".join(graphviz.escape(line.replace("&", "&amp;")) for line in lines)))

    old = before or machine
    font = {"fontname": "Arial", "fontcolor": _LIGHT["ink"]}
    graph = graphviz.Digraph(
        graph_attr={"bgcolor": _LIGHT["paper"], "nodesep": "0.3", "ranksep": "0.32", "pad": "0.1"},
        node_attr=font | {"shape": "box", "style": "rounded,filled", "fontsize": "12", "height": "0.38"},
        edge_attr=font | {"fontsize": "10", "arrowsize": "0.7"},
    )
    graph.attr(rankdir="LR" if look.direction == "right" else "TB")
    states = dict.fromkeys((*machine.reachable, *machine.states, *old.states))
    ids = {state: f"s{number}" for number, state in enumerate(states)}
    for state, node in ids.items():
        change = _change(state in old.states, state in machine.states)
        graph.node(
            node,
            text(_SIGNS[change] + state),
            color=_LIGHT[change or "border"],
            fillcolor=_LIGHT[f"{change} state".strip()],
            style="rounded,filled,dashed" if change == "removed" else None,
            peripheries="2" if state in (old if change == "removed" else machine).ends else None,
        )
    starts = [state for state in dict.fromkeys((machine.initial, old.initial)) if state]
    if starts:
        graph.node("start", "", shape="point", height="0.14", color=_LIGHT["ink"], fillcolor=_LIGHT["ink"])
    for state in starts:
        graph.edge("start", ids[state], **_stroke(_change(state == old.initial, state == machine.initial)))
    edges: dict[tuple[str, str, str], list[str]] = {}
    then, now = set(old.transitions), set(machine.transitions)
    order = {state: number for number, state in enumerate(states)}
    for transition in sorted(then | now, key=lambda t: (order[t.source], order[t.target], t.event)):
        change = _change(transition in then, transition in now)
        if change or is_drawn(transition, look):
            events = edges.setdefault((transition.source, transition.target, change), [])
            events += [f" {_SIGNS[change]}{transition.event} "] if transition.event else []
    for (source, target, change), events in edges.items():
        graph.edge(ids[source], ids[target], text(*events), **_stroke(change))
    return str(graph.source)


def _change(was: bool, stays: bool) -> str:
    return "" if was == stays else "added" if stays else "removed"


def _stroke(change: str) -> dict[str, str]:
    line = {"added": {"penwidth": "2"}, "removed": {"style": "dashed"}}.get(change, {})
    return {"color": _LIGHT[change or "line"], "fontcolor": _LIGHT[change or "label"], **line}


def draw_machine(machine: Machine, look: Look, title: str, before: Machine | None = None) -> Picture:
    """The SVG follows the colour scheme of the page around it, and brings its own paper in either."""
    dot = to_dot(machine, look, before)
    svg = re.sub(r"<title>.*?</title>\n?", "", lay_out(dot).decode())
    svg = svg.replace('font-family="Arial"', 'font-family="Arial,Helvetica,sans-serif"')
    head = f"<title>{escape(title)}</title><style>@media (prefers-color-scheme:dark){{{_DARK_STYLE}}}</style>"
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
