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

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def lines(self) -> list[str]:
        """Plain text, such as `new states: Failed, Failing`."""
        lists = {
            "new states": self.added_states,
            "removed states": self.removed_states,
            "new transitions": tuple(map(_words, self.added_transitions)),
            "removed transitions": tuple(map(_words, self.removed_transitions)),
        }
        lines = [f"{title}: {', '.join(items)}" for title, items in lists.items() if items]
        if self.initial:
            old, new = (state or "none" for state in self.initial)
            lines.append(f"initial state: {new}, was {old}")
        if self.final:
            old, new = (", ".join(states) or "none" for states in self.final)
            lines.append(f"final states: {new}; were {old}")
        return lines


def compare(old: Machine | None, new: Machine | None) -> Difference:
    """None stands for a version that does not have the machine. The result is false if nothing changed."""
    before, after = (machine or Machine("", "", ()) for machine in (old, new))
    return Difference(
        added_states=tuple(sorted(set(after.states) - set(before.states))),
        removed_states=tuple(sorted(set(before.states) - set(after.states))),
        added_transitions=tuple(sorted(set(after.transitions) - set(before.transitions))),
        removed_transitions=tuple(sorted(set(before.transitions) - set(after.transitions))),
        initial=(old.initial, new.initial) if old and new and old.initial != new.initial else None,
        final=(old.final, new.final) if old and new and old.final != new.final else None,
    )


def _words(transition: Transition) -> str:
    source, event, target = transition
    return f"{source} → {target}" + (f" ({event})" if event else "")
