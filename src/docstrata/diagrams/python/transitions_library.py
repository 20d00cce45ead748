"""Models the machines of the `transitions` library, built up by the same calls as the real ones.

The `to_STATE` transitions that the library adds by itself are left out, as in its own diagrams.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from docstrata.diagrams.model import Transition
from docstrata.diagrams.python.values import Class, Imported, Knowledge, Member, Model
from docstrata.diagrams.unknown import Unknown, expect

CHANGERS = frozenset(
    {
        "add_state",
        "add_states",
        "add_transition",
        "add_transitions",
        "add_ordered_transitions",
        "remove_transition",
    }
)
_PARAMETERS = (
    "model",
    "states",
    "initial",
    "transitions",
    "send_event",
    "auto_transitions",
    "ordered_transitions",
)


def is_machine_class(name: str) -> bool:
    return name.startswith("transitions.") and name.endswith("Machine")


def new_state(name: object, *_: object, **options: object) -> dict[str, object]:
    """Return a `State` as a dict, which the library takes wherever it takes a `State`."""
    return {"name": name, **options}


@dataclass(eq=False)
class Machine(Model):
    knowledge: Knowledge
    title: str
    file: str
    line: int
    holder: str = ""
    """The variable or attribute that it is first put in."""
    start: str | Unknown = ""
    state_names: dict[str, None] = field(default_factory=dict)
    final: set[str] = field(default_factory=set)
    rows: list[Transition] = field(default_factory=list)
    fault: Unknown | None = None
    offers = CHANGERS

    def set_up(self, *arguments: object, **options: object) -> None:
        options = dict(zip(_PARAMETERS, arguments, strict=False)) | options
        known = self.knowledge.known
        if known(options.get("states")) is not None:
            self.add_states(options["states"])
        self.set_initial(options.get("initial", "initial"))
        if known(options.get("transitions")) is not None:
            self.add_transitions(options["transitions"])
        if known(options.get("ordered_transitions")):
            self.add_ordered_transitions()

    def set_initial(self, state: object) -> None:
        if isinstance(state, Unknown):
            self.start = state
        elif state is not None:
            self.start = self._name(state)
            self.state_names.setdefault(self.start)

    def add_states(self, states: object, *_: object, **options: object) -> None:
        for state in self._listed(states):
            facts = options | (self.knowledge.known(state) if isinstance(state, dict) else {})
            if any(
                self.knowledge.known(facts.get(key))
                for key in ("children", "states", "parallel", "transitions")
            ):
                raise Unknown("nested states are not read")
            if isinstance(state, Member) and isinstance(state.value, Class | list | dict):
                raise Unknown("nested states are not read")
            self.state_names.setdefault(self._name(state))
            if self.knowledge.known(facts.get("final")):
                self.final.add(self._name(state))

    add_state = add_states

    def add_transition(self, trigger: object, source: object, dest: object, *_: object, **__: object) -> None:
        sources = list(self.state_names) if self.knowledge.known(source) == "*" else self._listed(source)
        self.knowledge.budget.spend(len(sources))
        for state in map(self._name, sources):
            # With no destination the transition is internal: the state stays.
            target = state if self.knowledge.known(dest) in ("=", None) else self._name(dest)
            self.rows.append(Transition(state, self._name(trigger), target))

    def add_transitions(self, transitions: object) -> None:
        for row in map(self.knowledge.known, self._listed(transitions)):
            if isinstance(row, list):
                self.add_transition(*row)
            else:
                self.add_transition(**expect(row, dict))

    def add_ordered_transitions(
        self,
        states: object = None,
        trigger: object = "next_state",
        loop: object = True,
        loop_includes_initial: object = True,
        *_: object,
        **__: object,
    ) -> None:
        known = self.knowledge.known
        given = list(self.state_names) if known(states) is None else self._listed(states)
        order = list(map(self._name, given))
        first = order[0]
        # The library looks for the initial state's name, so it finds no enum member.
        if known(self.start) in given:
            position = order.index(str(self.start))
            order = order[position:] + order[:position]
            first = order[0 if known(loop_includes_initial) else 1]
        for source, target in zip(order, order[1:] + [first] * bool(known(loop)), strict=False):
            self.add_transition(trigger, source, target)

    def remove_transition(self, trigger: object, source: object = "*", dest: object = "*") -> None:
        def matcher(states: object) -> Callable[[str], bool]:
            names = set(map(self._name, self._listed(states)))
            return lambda state: states == "*" or state in names

        event, is_source, is_target = self._name(trigger), matcher(source), matcher(dest)
        self.knowledge.budget.spend(len(self.rows))
        self.rows = [
            r for r in self.rows if not (r.event == event and is_source(r.source) and is_target(r.target))
        ]

    def _listed(self, value: object) -> list[object]:
        return (
            self.knowledge.items(value)
            if isinstance(self.knowledge.known(value), list | tuple | Class)
            else [value]
        )

    def _name(self, state: object) -> str:
        self.knowledge.known(state)
        if isinstance(state, dict):
            return self._name(state["name"])
        if isinstance(state, Imported):
            raise Unknown(f"`{state.name}` comes from outside the project")
        if not isinstance(name := state.name if isinstance(state, Member) else state, str):
            raise Unknown("the name of a state or a trigger must be text or an enum member")
        return name
