"""A state machine, and what a reader of code makes of one."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from docstrata.core.findings import Failure, Finding
from docstrata.diagrams import limits

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


class Transition(NamedTuple):
    source: str
    event: str
    """Empty where the transition needs no event."""
    target: str


@dataclass(frozen=True)
class Machine:
    name: str
    initial: str
    """Empty where a plain table names none."""
    transitions: tuple[Transition, ...]
    """Each once. A stored table has them sorted; code gives them in its own order."""
    isolated: tuple[str, ...] = ()
    """States that are declared, but are neither the initial one nor part of a transition."""
    final: tuple[str, ...] = ()
    """States that are declared final. `ends` also has those that nothing leaves."""

    @cached_property
    def states(self) -> tuple[str, ...]:
        linked = {state for source, _, target in self.transitions for state in (source, target)}
        return tuple(sorted({self.initial, *linked, *self.isolated} - {""}))

    @cached_property
    def ends(self) -> frozenset[str]:
        left = {source for source, _, target in self.transitions if source != target}
        return frozenset(self.final) | (set(self.states) - left)

    @cached_property
    def reachable(self) -> tuple[str, ...]:
        """The states that the initial one leads to, nearest first."""
        targets: dict[str, list[str]] = {}
        for source, _, target in sorted(self.transitions):
            targets.setdefault(source, []).append(target)
        found = [self.initial] if self.initial else []
        for state in found:
            found += [target for target in dict.fromkeys(targets.get(state, ())) if target not in found]
        return tuple(found)


@dataclass(frozen=True)
class Reading:
    """A machine as a file defines it. A fault in one machine does not keep others from being used."""

    name: str
    file: str
    line: int
    initial: str | Finding = ""
    """A finding where the code picks it at run time, which a definition can make up for."""
    transitions: Iterable[Transition] = ()
    states: Iterable[str] = ()
    final: Iterable[str] = ()
    fault: Finding | None = None

    def machine(self, initial: str = "") -> Machine:
        if self.fault:
            raise Failure(self.fault)
        start = initial or self.initial
        if isinstance(start, Finding):
            raise Failure(start)
        transitions = tuple(dict.fromkeys(self.transitions))
        linked = {state for source, _, target in transitions for state in (source, target)}
        isolated = {*self.states, *self.final} - linked
        if initial and initial not in linked | isolated:
            raise self._refusal(f"has no state {initial!r}, which is given as the initial one")
        machine = Machine(
            self.name, start, transitions, tuple(sorted(isolated - {start})), tuple(sorted(set(self.final)))
        )
        self._vet(machine)
        return machine

    def _vet(self, machine: Machine) -> None:
        for size, limit, noun in (
            (len(machine.states), limits.STATES, "states"),
            (len(machine.transitions), limits.TRANSITIONS, "transitions"),
        ):
            if size > limit:
                raise self._refusal(f"has {size:,} {noun}, more than the limit of {limit:,}", "limit")
        if not machine.transitions:
            raise self._refusal("has no transitions")
        for source, event, target in machine.transitions:
            if not source or not target:
                raise self._refusal(f"has a state with an empty name, at the event {event[:40]!r}")
        for name in (*machine.states, *(transition.event for transition in machine.transitions)):
            if len(name) > limits.NAME_LENGTH:
                cause = f"has a name longer than the limit of {limits.NAME_LENGTH} characters"
                raise self._refusal(f"{cause}: {name[:40]!r}", "limit")
            if _UNPRINTABLE.search(name):
                raise self._refusal(f"has a name that is not one line of printable text: {name!r}")

    def _refusal(self, cause: str, rule: str = "machine") -> Failure:
        return Failure(Finding(self.file, self.line, f"the machine {self.name} {cause}", rule=rule))
