"""A machine as a Graphviz graph, kept narrow enough for a page's column."""

from collections.abc import Iterable, Iterator
from html import escape
from unicodedata import east_asian_width

from docstrata.diagrams.definitions import Look
from docstrata.diagrams.model import Machine

COLOURS = {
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
_LIGHT = {role: light for role, (light, _) in COLOURS.items()}
_SIGNS = {"": "", "added": "+ ", "removed": "− "}
_LINES = {"": {}, "added": {"penwidth": "2"}, "removed": {"style": "dashed"}}
_CROWDED = 20
"""Past this many arrows, loops are listed in their state, and arrows that share event and target join."""

Events = tuple[tuple[str, str], ...]
"""Each with its change: `added`, `removed`, or none."""


def to_dot(machine: Machine, look: Look, before: Machine | None = None) -> str:
    """With `before`, what is new and what is gone are marked by sign and line as well as by colour."""
    old = before or machine
    states = dict.fromkeys((*machine.reachable, *machine.states, *old.states))
    ids = {state: f"s{number}" for number, state in enumerate(states)}
    arrows = _arrows(machine, old, look, list(states))
    is_crowded = len(arrows) > _CROWDED
    ink, font = _LIGHT["ink"], {"fontname": "Arial", "fontcolor": _LIGHT["ink"]}
    spacing = {"nodesep": "0.14" if is_crowded else "0.25", "ranksep": "0.3", "pad": "0.1"}
    lines = [
        _line(
            "graph", bgcolor=_LIGHT["paper"], rankdir="LR" if look.direction == "right" else "TB", **spacing
        ),
        _line("node", shape="box", style="rounded,filled", fontsize="12", height="0.38", **font),
        _line("edge", fontsize="10", arrowsize="0.7", **font),
    ]
    for state, node in ids.items():
        change = _change(state in old.states, state in machine.states)
        loops = arrows.pop((state, state), ()) if is_crowded else ()
        lines += [
            _line(
                node,
                label=_label([_text(_SIGNS[change] + state), *_words(loops, "↻ ")]),
                color=_LIGHT[change or "border"],
                fillcolor=_LIGHT[f"{change} state".strip()],
                style="rounded,filled,dashed" if change == "removed" else "",
                peripheries="2" if state in (old if change == "removed" else machine).ends else "",
            )
        ]
    if starts := [state for state in dict.fromkeys((machine.initial, old.initial)) if state]:
        lines.append(_line("start", shape="point", height="0.14", color=ink, fillcolor=ink))
    for state in starts:
        change = _change(state == old.initial, state == machine.initial)
        lines.append(_line(f"start -> {ids[state]}", **_stroke((("", change),))))
    bundles: dict[tuple[str, Events, str], list[str]] = {}
    for (source, target), events in arrows.items():
        bundles.setdefault((ids[target], events, "" if is_crowded else source), []).append(ids[source])
    for number, ((target, events, _), sources) in enumerate(bundles.items()):
        lines += _connection(sources, target, events, f"j{number}")
    return f"digraph {{\n{''.join(lines)}}}\n"


def _line(subject: str, **attributes: str) -> str:
    """Names from the code occur only in labels, which are HTML that `_text` has escaped."""
    given = {key: value if key == "label" else f'"{value}"' for key, value in attributes.items() if value}
    return f"  {subject} [{' '.join(f'{key}={value}' for key, value in given.items())}]\n"


def _arrows(machine: Machine, old: Machine, look: Look, states: list[str]) -> dict[tuple[str, str], Events]:
    """One for each pair of states. A change is drawn even where the definition hides it."""
    arrows: dict[tuple[str, str], Events] = {}
    then, now = set(old.transitions), set(machine.transitions)
    for transition in sorted(then | now, key=lambda t: (states.index(t.source), states.index(t.target), t)):
        source, event, target = transition
        if (change := _change(transition in then, transition in now)) or look.shows(transition):
            arrows[source, target] = (*arrows.get((source, target), ()), (event, change))
    return arrows


def _connection(sources: list[str], target: str, events: Events, joint: str) -> Iterator[str]:
    stroke, label = _stroke(events), _label(_words(events))
    if len(sources) >= 3 and label:
        yield _line(joint, shape="point", height="0.05", color=stroke["color"], fillcolor=stroke["color"])
        yield from (_line(f"{source} -> {joint}", arrowhead="none", **stroke) for source in sources)
        sources = [joint]
    yield from (_line(f"{source} -> {target}", label=label, **stroke) for source in sources)


def _change(was: bool, stays: bool) -> str:
    return "" if was == stays else "added" if stays else "removed"


def _stroke(events: Events) -> dict[str, str]:
    """An arrow is marked only if all its events came or went."""
    changes = {change for _, change in events}
    change = changes.pop() if len(changes) == 1 else ""
    return {"color": _LIGHT[change or "line"], **_LINES[change]}


def _words(events: Events, mark: str = "") -> list[str]:
    words = [(_text(mark + _SIGNS[change] + event), change) for event, change in events if event or mark]
    return [f'<font point-size="10" color="{_LIGHT[c or "label"]}"> {text} </font>' for text, c in words]


def _text(words: str) -> str:
    """Graphviz reads backslashes even in HTML labels, trips on `]`, and takes wide letters for narrow."""
    room = " " * (sum(east_asian_width(letter) in "WF" for letter in words) // 3)
    return room + escape(words, quote=False).replace("\\", "\\\\").replace("]", "&#93;") + room


def _label(lines: Iterable[str]) -> str:
    return f"<{joined}>" if (joined := "<br/>".join(lines)) else ""
