"""Models the machines of python-statemachine: classes whose attributes are states and events."""

from dataclasses import dataclass, field
from typing import Any

from docstrata.diagrams.model import Transition
from docstrata.diagrams.python.values import Class, Imported, Knowledge, Member, Model
from docstrata.diagrams.unknown import Unknown, expect

_DOTTED = ("done_invoke_", "done_state_")


def is_chart(of: Class) -> bool:
    names = (base.name for base in of.lineage if isinstance(base, Imported))
    return any(
        name.startswith("statemachine.") and name.endswith((".StateMachine", ".StateChart")) for name in names
    )


def is_nested_state(value: object) -> bool:
    bases = value.lineage if isinstance(value, Class) else ()
    return any(
        isinstance(base, Imported) and base.name.endswith((".Compound", ".Parallel")) for base in bases
    )


@dataclass(eq=False)
class Arrow:
    source: "State | None"
    """The state that the arrow leaves, or None for `from_.any()`."""
    target: "State"
    events: list[object]


@dataclass(eq=False)
class Arrows(Model):
    """These are the transitions that `to` and `from_` return, and that an `Event` holds."""

    arrows: list[Arrow]
    id: str = ""
    offers = frozenset({"add_event"})

    def __or__(self, other: "Arrows") -> "Arrows":
        return Arrows(self.arrows + other.arrows)

    def add_event(self, event: object) -> None:
        for arrow in self.arrows:
            arrow.events.append(event)


@dataclass(eq=False)
class Builder(Model):
    """This is a state's `to` or `from_`, which makes transitions when it is called."""

    state: "State"
    is_outgoing: bool
    offers = frozenset({"itself", "any"})

    def __call__(self, *states: object, event: object = None, **_: object) -> Arrows:
        known = self.state.knowledge.known
        events = [] if known(event) is None else list(event) if isinstance(event, list | tuple) else [event]
        arrows = []
        for other in map(known, states):
            if not isinstance(other, State | None):
                raise TypeError
            source, target = (self.state, other or self.state) if self.is_outgoing else (other, self.state)
            arrows.append(Arrow(source, target, list(events)))
        self.state.arrows += arrows
        return Arrows(arrows)

    def itself(self, **options: object) -> Arrows:
        return self(self.state, **options)

    def any(self, **options: object) -> Arrows:
        return self(None, **options)


@dataclass(eq=False)
class State(Model):
    knowledge: Knowledge
    is_initial: object
    is_final: object
    arrows: list[Arrow] = field(default_factory=list)
    """The arrows that were made through this state, in either direction."""
    offers = frozenset({"to", "from_"})

    @property
    def to(self) -> Builder:
        return Builder(self, is_outgoing=True)

    @property
    def from_(self) -> Builder:
        return Builder(self, is_outgoing=False)


@dataclass(eq=False)
class States:
    by_id: dict[str, State]


@dataclass(frozen=True)
class Library:
    """This holds the library's classes and functions, each as a method of the same name."""

    knowledge: Knowledge

    def State(
        self,
        name: object = "",
        value: object = None,
        initial: object = False,
        final: object = False,
        **rest: object,
    ) -> State:
        if any(self.knowledge.known(rest.get(key)) for key in ("states", "parallel", "history")):
            raise Unknown("nested states are not read")
        return State(self.knowledge, initial, final)

    def States(self, states: Any) -> States:
        return States(dict(self.knowledge.known(states)))

    def from_enum(self, enum_type: object, initial: object, final: object = None, **_: object) -> object:
        known, items = self.knowledge.known, self.knowledge.items
        finals = list(map(known, items(final))) if isinstance(known(final), list | tuple) else [final]
        members = [expect(member, Member) for member in items(enum_type)]
        return States({m.name: State(self.knowledge, m is known(initial), m in finals) for m in members})

    def Event(self, transitions: object = None, id: Any = None, *_: object, **__: object) -> Arrows:
        if isinstance(self.knowledge.known(transitions), str):
            transitions, id = None, transitions
        return Arrows(
            expect(transitions, Arrows).arrows if transitions else [],
            self.knowledge.known(id) or "",
        )


def read_chart(of: Class, knowledge: Knowledge) -> tuple[str, list[Transition], list[str], list[str]]:
    """Return the initial state, the transitions, all states and the final ones."""
    ids: dict[State, str] = {}
    events: dict[Arrows, list[str]] = {}
    named: dict[Arrow, list[str]] = {}
    sources: dict[Arrow, list[State]] = {}
    for each in reversed([base for base in of.lineage if isinstance(base, Class)]):
        for name, value in each.scope.names.items():
            if isinstance(value, State | States):
                ids |= {
                    s: id for id, s in (value.by_id if isinstance(value, States) else {name: value}).items()
                }
            elif isinstance(value, Arrows):
                events.setdefault(value, []).extend([value.id] if value.id else _event_ids(name))
                for arrow in value.arrows:
                    named.setdefault(arrow, []).extend(events[value])
                    # `any` means the states that are declared above the event.
                    sources[arrow] = [state for state in ids if not knowledge.known(state.is_final)]
    transitions = []
    for arrow in (arrow for state in ids for arrow in state.arrows):
        names = list(named.get(arrow, ()))
        for event in map(knowledge.known, arrow.events):
            names += (
                ([event.id] if event.id else events[event])
                if isinstance(event, Arrows)
                else expect(event, str).split()
            )
        for source in [arrow.source] if arrow.source else sources.get(arrow, ()):
            knowledge.budget.spend(len(names))
            if not all(isinstance(name, str) for name in (*names, ids[source], ids[arrow.target])):
                raise TypeError
            transitions += [Transition(ids[source], name, ids[arrow.target]) for name in names or [""]]
    initial = [id for state, id in ids.items() if knowledge.known(state.is_initial)] or list(ids.values())[:1]
    if len(initial) > 1:
        raise Unknown(f"it has several initial states: {', '.join(initial)}")
    final = [id for state, id in ids.items() if knowledge.known(state.is_final)]
    return "".join(initial), transitions, list(ids.values()), final


def _event_ids(name: str) -> list[str]:
    """Return an event's ids. The library gives some names a second, dotted one, as SCXML spells them."""
    if start := next((start for start in _DOTTED if name.startswith(start)), None):
        return [name, start.replace("_", ".") + name.removeprefix(start)]
    return [name, name.replace("_", ".")] if name.startswith("error_") else [name]
