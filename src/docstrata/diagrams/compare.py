"""What changed between two machines."""

from dataclasses import dataclass

from docstrata.diagrams.model import Machine, Transition


@dataclass(frozen=True)
class Difference:
    added_states: tuple[str, ...]
    removed_states: tuple[str, ...]
    added_transitions: tuple[Transition, ...]
    removed_transitions: tuple[Transition, ...]
    initial: tuple[str, str] | None
    """The old and the new initial state, where they differ."""
    final: tuple[tuple[str, ...], tuple[str, ...]] | None
    """The states declared final before and after, where they differ."""
    moved_states: tuple[tuple[str, str], ...] = ()
    """Each state that is nested in another group than before, with that group if there is one."""
    entered_states: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Each group whose initial states differ, with the new ones."""

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def lines(self) -> list[str]:
        """Return the changes as plain text, such as `new states: Failed`. Each transition has a line."""
        lists = {"new states": self.added_states, "removed states": self.removed_states}
        lines = [f"{title}: {', '.join(states)}" for title, states in lists.items() if states]
        lines += [f"new transition: {_words(transition)}" for transition in self.added_transitions]
        lines += [f"removed transition: {_words(transition)}" for transition in self.removed_transitions]
        if self.initial:
            old, new = (state or "none" for state in self.initial)
            lines.append(f"initial state: {new}, was {old}")
        if self.final:
            old, new = (", ".join(states) or "none" for states in self.final)
            lines.append(f"final states: {new}; were {old}")
        lines += [
            f"moved state: {state}, to {group or 'the top level'}" for state, group in self.moved_states
        ]
        for group, states in self.entered_states:
            lines.append(f"initial state of {group}: {', '.join(states) or 'none'}")
        return lines


def compare(old: Machine | None, new: Machine | None) -> Difference:
    """Return what changed, which is false if nothing did. None stands for a version without the machine."""
    before, after = (machine or Machine("", "", ()) for machine in (old, new))
    kept = sorted(set(before.states) & set(after.states))
    entered = {group.name: group.initial for group in before.groups}
    return Difference(
        added_states=tuple(sorted(set(after.states) - set(before.states))),
        removed_states=tuple(sorted(set(before.states) - set(after.states))),
        added_transitions=tuple(sorted(set(after.transitions) - set(before.transitions))),
        removed_transitions=tuple(sorted(set(before.transitions) - set(after.transitions))),
        initial=(old.initial, new.initial) if old and new and old.initial != new.initial else None,
        final=(old.final, new.final) if old and new and old.final != new.final else None,
        moved_states=tuple(
            (state, after.parents.get(state, ""))
            for state in kept
            if before.parents.get(state) != after.parents.get(state)
        ),
        entered_states=tuple(
            (name, initial) for name, _, initial in after.groups if entered.get(name, initial) != initial
        ),
    )


def _words(transition: Transition) -> str:
    source, event, target = transition
    return f"{source} → {target}" + (f" ({event})" if event else "")
