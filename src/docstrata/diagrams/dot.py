"""A machine as a Graphviz graph, kept narrow enough for a page's column."""

from collections.abc import Iterable, Iterator, Mapping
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
"""Each colour on a light page and on a dark one. The papers are Material's."""
_LIGHT = {role: light for role, (light, _) in COLOURS.items()}
_SIGNS = {"": "", "added": "+ ", "removed": "− "}
_LINES = {"": {}, "added": {"penwidth": "2"}, "removed": {"style": "dashed"}}
_CROWDED = 20
"""Past this many arrows, loops are listed in their state, and arrows that share event and target join."""

Events = tuple[tuple[str, str], ...]
"""The events of one arrow, each with its change: `added`, `removed`, or nothing."""


def to_dot(machine: Machine, look: Look, before: Machine | None = None) -> str:
    """Return the graph. With `before`, changes are marked by sign and line as well as by colour."""
    drawing = _Drawing(machine, before or machine, look)
    font = {"fontname": "Arial", "fontcolor": _LIGHT["ink"]}
    spacing = {"nodesep": "0.14" if drawing.is_crowded else "0.25", "ranksep": "0.3", "pad": "0.1"}
    direction = "LR" if look.direction == "right" else "TB"
    lines = [
        _statement("graph", bgcolor=_LIGHT["paper"], rankdir=direction, **spacing),
        _statement("node", shape="box", style="rounded,filled", fontsize="12", height="0.38", **font),
        _statement("edge", fontsize="10", arrowsize="0.7", **font),
        *drawing.states_in(""),
        *drawing.transitions(),
    ]
    return f"digraph {{\n{''.join(lines)}}}\n"


def state_ids(machine: Machine, before: Machine | None = None) -> dict[str, str]:
    """Number the states, nearest to the initial one first. Pictures and tables name them by these ids."""
    states = dict.fromkeys((*machine.reachable, *machine.states, *(before.states if before else ())))
    return {state: f"s{number}" for number, state in enumerate(states)}


def classes_for(machine: Machine, ids: Mapping[str, str], sources: Iterable[str], target: str) -> str:
    """Return the ids of the states that an arrow concerns: its ends, and those nested in its sources."""
    starts = set(sources)
    nested = [state for state in machine.parents if not starts.isdisjoint(machine.lineage(state))]
    return " ".join(sorted({ids[state] for state in (*starts, *nested, target)}))


class _Drawing:
    """The statements that draw a machine, and what it has lost since an older one."""

    def __init__(self, machine: Machine, old: Machine, look: Look) -> None:
        self._machine, self._old = machine, old
        self._ids = state_ids(machine, old)
        self._arrows = _arrows(machine, old, look, list(self._ids))
        self.is_crowded = len(self._arrows) > _CROWDED
        lost = {state: group for state, group in old.parents.items() if state not in machine.states}
        self._parents = lost | machine.parents
        # A group that arrows lead to or from also has a box within its cluster, at which they end.
        self._connected = {state for ends in self._arrows for state in ends} | {machine.initial, old.initial}
        self._connected.update(state for group in (*machine.groups, *old.groups) for state in group.initial)

    def states_in(self, group: str) -> Iterator[str]:
        """Yield the states of a group, or with no group of the top level, and the dot that starts it."""
        for state in self._ids:
            if self._parents.get(state, "") != group:
                continue
            if state in self._parents.values():
                yield from self._cluster(state)
            else:
                yield self._state(state)
        now, then = _initial_states(self._machine, group), _initial_states(self._old, group)
        start = f"start_{self._ids[group]}" if group else "start"
        if now or then:
            yield _statement(
                start, shape="point", height="0.14", color=_LIGHT["ink"], fillcolor=_LIGHT["ink"]
            )
        for state in dict.fromkeys(now + then):
            # An edge within a cluster would pull in a state that has moved out of it.
            if not group or group in self._machine.lineage(state) or state not in self._machine.states:
                stroke = _stroke((("", _change(state in then, state in now)),))
                yield _statement(f"{start} -> {self._ids[state]}", **stroke)

    def transitions(self) -> Iterator[str]:
        bundles: dict[tuple[str, Events, str], list[str]] = {}
        for (source, target), events in self._arrows.items():
            if source != target or not self.is_crowded:
                bundles.setdefault((target, events, "" if self.is_crowded else source), []).append(source)
        for number, ((target, events, _), sources) in enumerate(bundles.items()):
            yield from self._bundle(sources, target, events, joint=f"j{number}")

    def _cluster(self, group: str) -> Iterator[str]:
        change = self._change_of(group)
        yield f"  subgraph cluster_{self._ids[group]} {{\n"
        yield _statement(
            "graph",
            label=_label([_text(_SIGNS[change] + group)]),
            labeljust="l",
            style="rounded,dashed" if change == "removed" else "rounded",
            color=_LIGHT[change or "border"],
            fontname="Arial",
            fontsize="12",
            fontcolor=_LIGHT["ink"],
        )
        if group in self._connected:
            yield self._state(group)
        yield from self.states_in(group)
        yield "  }\n"

    def _state(self, state: str) -> str:
        change = self._change_of(state)
        loops = self._arrows.get((state, state), ()) if self.is_crowded else ()
        ends = self._old.ends if change == "removed" else self._machine.ends
        is_group = state in self._parents.values()
        return _statement(
            self._ids[state],
            f"state {self._ids[state]}",
            label=_label([_text(_SIGNS[change] + state), *_event_lines(loops, "↻ ")]),
            color=_LIGHT[change or "border"],
            fillcolor=_LIGHT[f"{change} state".strip()],
            style="rounded,filled,dashed" if change == "removed" else "",
            shape="tab" if is_group else "",
            peripheries="2" if state in ends else "",
        )

    def _bundle(self, sources: list[str], target: str, events: Events, joint: str) -> Iterator[str]:
        """Yield the arrows of some sources to one target. Three or more meet in a point and share a label."""
        stroke, label = _stroke(events), _label(_event_lines(events))
        is_joined = len(sources) >= 3 and bool(label)
        if is_joined:
            classes, colour = f"shared {self._classes(sources, target)}", stroke["color"]
            yield _statement(joint, classes, shape="point", height="0.05", color=colour, fillcolor=colour)
        for source in sources:
            tail, own = self._ids[source], self._classes([source], target)
            if is_joined:
                yield _statement(f"{tail} -> {joint}", own, arrowhead="none", **stroke)
            else:
                yield _statement(f"{tail} -> {self._ids[target]}", own, label=label, **stroke)
        if is_joined:
            yield _statement(f"{joint} -> {self._ids[target]}", classes, label=label, **stroke)

    def _classes(self, sources: list[str], target: str) -> str:
        return f"arrow {classes_for(self._machine, self._ids, sources, target)}"

    def _change_of(self, state: str) -> str:
        return _change(state in self._old.states, state in self._machine.states)


def _initial_states(machine: Machine, group: str) -> list[str]:
    if not group:
        return [machine.initial] if machine.initial else []
    return [state for each in machine.groups if each.name == group for state in each.initial]


def _statement(subject: str, classes: str = "", /, **attributes: str) -> str:
    """Return a line of DOT. Names from the code occur only in labels, which are escaped HTML."""
    given = {key: value for key, value in (attributes | {"class": classes}).items() if value}
    pairs = [f"{key}={value}" if key == "label" else f'{key}="{value}"' for key, value in given.items()]
    return f"  {subject} [{' '.join(pairs)}]\n"


def _arrows(machine: Machine, old: Machine, look: Look, states: list[str]) -> dict[tuple[str, str], Events]:
    """Return one arrow for each pair of states. A change is drawn even where the definition hides it."""
    arrows: dict[tuple[str, str], Events] = {}
    then, now = set(old.transitions), set(machine.transitions)
    for transition in sorted(then | now, key=lambda t: (states.index(t.source), states.index(t.target), t)):
        source, event, target = transition
        change = _change(transition in then, transition in now)
        if change or look.shows(transition):
            arrows[source, target] = (*arrows.get((source, target), ()), (event, change))
    return arrows


def _change(was_there: bool, is_there: bool) -> str:
    if was_there == is_there:
        return ""
    return "added" if is_there else "removed"


def _stroke(events: Events) -> dict[str, str]:
    """Return an arrow's colour and line. It is marked only if all its events came or went."""
    changes = {change for _, change in events}
    change = changes.pop() if len(changes) == 1 else ""
    return {"color": _LIGHT[change or "line"], **_LINES[change]}


def _event_lines(events: Events, mark: str = "") -> list[str]:
    lines = []
    for event, change in events:
        if event or mark:
            text = _text(mark + _SIGNS[change] + event)
            lines.append(f'<font point-size="10" color="{_LIGHT[change or "label"]}"> {text} </font>')
    return lines


def _text(words: str) -> str:
    """Escape a label. Graphviz reads backslashes, trips on `]`, and takes wide letters for narrow."""
    room = " " * (sum(east_asian_width(letter) in "WF" for letter in words) // 3)
    return room + escape(words, quote=False).replace("\\", "\\\\").replace("]", "&#93;") + room


def _label(lines: Iterable[str]) -> str:
    joined = "<br/>".join(lines)
    return f"<{joined}>" if joined else ""
