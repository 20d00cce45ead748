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
    """The event's name, or nothing if the transition needs none."""
    target: str


class Group(NamedTuple):
    """A state that has other states nested in it."""

    name: str
    states: tuple[str, ...]
    initial: tuple[str, ...] = ()
    """The states that are entered with it. Parallel regions have one each."""


@dataclass(frozen=True)
class Machine:
    name: str
    initial: str
    """The initial state, or nothing if the source names none."""
    transitions: tuple[Transition, ...]
    """Each transition once. A stored table has them sorted, and code gives them in its own order."""
    isolated: tuple[str, ...] = ()
    """States that are declared, but are neither the initial one nor part of a transition or a group."""
    final: tuple[str, ...] = ()
    """States that are declared final. `ends` also has those that nothing leaves."""
    groups: tuple[Group, ...] = ()

    @cached_property
    def states(self) -> tuple[str, ...]:
        return tuple(sorted({self.initial, *self.isolated, *_linked(self.transitions, self.groups)} - {""}))

    @cached_property
    def parents(self) -> dict[str, str]:
        """The group that each nested state is directly in."""
        return {state: group.name for group in self.groups for state in group.states}

    def lineage(self, state: str) -> list[str]:
        """Return a state and the groups around it, innermost first. Their transitions all apply to it."""
        chain = [state]
        while chain[-1] in self.parents and len(chain) <= len(self.groups):
            chain.append(self.parents[chain[-1]])
        return chain

    @cached_property
    def ends(self) -> frozenset[str]:
        """The states that are declared final, or that nothing leaves."""
        left = {source for source, _, target in self.transitions if source != target}
        leaves = set(self.states) - set(self.parents.values())
        return frozenset(self.final) | {state for state in leaves if left.isdisjoint(self.lineage(state))}

    @cached_property
    def reachable(self) -> tuple[str, ...]:
        """The states that the initial one leads to, nearest first."""
        targets: dict[str, list[str]] = {group.name: list(group.initial) for group in self.groups}
        for source, _, target in sorted(self.transitions):
            targets.setdefault(source, []).append(target)
        found = [self.initial] if self.initial else []
        for state in found:
            following = dict.fromkeys([*targets.get(state, ()), *self.lineage(state)])
            found += [target for target in following if target not in found]
        return tuple(found)


@dataclass(frozen=True)
class Reading:
    """A machine as a file defines it. A fault in one machine does not keep others from being used."""

    name: str
    file: str
    line: int
    initial: str | Finding = ""
    """The initial state, or a finding if the code picks it at run time. A definition can then name it."""
    transitions: Iterable[Transition] = ()
    states: Iterable[str] = ()
    final: Iterable[str] = ()
    fault: Finding | None = None
    groups: Iterable[Group] = ()

    def machine(self, initial: str = "") -> Machine:
        """Return the machine, or raise a failure if it is faulty or past a limit."""
        if self.fault:
            raise Failure(self.fault)
        start = initial or self.initial
        if isinstance(start, Finding):
            raise Failure(start)
        transitions = tuple(dict.fromkeys(self.transitions))
        groups = sorted(
            Group(name, tuple(sorted(set(states))), tuple(sorted(set(entered))))
            for name, states, entered in self.groups
        )
        linked = _linked(transitions, groups)
        isolated = {*self.states, *self.final} - linked
        if initial and initial not in linked | isolated:
            raise self._refusal(f"has no state {initial!r}, which is given as the initial one")
        final = tuple(sorted(set(self.final)))
        machine = Machine(
            self.name, start, transitions, tuple(sorted(isolated - {start})), final, tuple(groups)
        )
        self._check(machine)
        self._check_groups(machine)
        return machine

    def _check(self, machine: Machine) -> None:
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

    def _check_groups(self, machine: Machine) -> None:
        for group in machine.groups:
            if group.name in machine.lineage(group.name)[1:]:
                raise self._refusal(f"has the state {group.name} nested in itself")
            for state in group.states:
                if machine.parents[state] != group.name:
                    raise self._refusal(f"has {state} in both {group.name} and {machine.parents[state]}")
            for state in group.initial:
                if group.name not in machine.lineage(state)[1:]:
                    raise self._refusal(f"starts {group.name} in {state}, which is not nested in it")

    def _refusal(self, cause: str, rule: str = "machine") -> Failure:
        return Failure(Finding(self.file, self.line, f"the machine {self.name} {cause}", rule=rule))


def _linked(transitions: Iterable[Transition], groups: Iterable[Group]) -> set[str]:
    """Return the states that are part of a transition or a group."""
    states = {state for source, _, target in transitions for state in (source, target)}
    return states | {state for group in groups for state in (group.name, *group.states)}
