"""The machine that a DOT, Mermaid or SCXML text describes, gathered piece by piece."""

import posixpath
from collections import Counter
from dataclasses import dataclass, field

from docstrata.core.findings import Failure, Finding
from docstrata.diagrams import limits
from docstrata.diagrams.formats.spelling import refuse_case_twins
from docstrata.diagrams.model import Group, Reading, Transition


@dataclass
class Chart:
    """States go by their ids here. Each gets its label as its name at the end."""

    file: str
    lines: dict[str, int] = field(default_factory=dict)
    """The line on which each state first occurs."""
    labels: dict[str, str] = field(default_factory=dict)
    parents: dict[str, str] = field(default_factory=dict)
    initial: dict[str, list[str]] = field(default_factory=dict)
    """The initial states of each group. Those of the whole machine have the empty key."""
    final: list[str] = field(default_factory=list)
    transitions: list[Transition] = field(default_factory=list)

    def add_state(self, state: str, line: int, parent: str = "") -> None:
        """Note a use of a state. It belongs to the innermost of the first groups in which it occurs."""
        self.lines.setdefault(state, line)
        around = self._lineage(parent)
        if parent and state not in around and self.parents.get(state, parent) in around:
            self.parents[state] = parent
        if len(self.lines) > limits.STATES:
            raise self.fault(line, f"the machine has more than the limit of {limits.STATES} states", "limit")

    def add_initial(self, group: str, state: str) -> None:
        self.initial.setdefault(group, []).append(state)

    def reading(self, name: str = "") -> Reading:
        names = self._names()
        refuse_case_twins([(names[state], line) for state, line in self.lines.items()], self.file)
        starts = list(dict.fromkeys(self.initial.get("", ())))
        if len(starts) > 1:
            cause = f"a machine has one initial state, not {', '.join(names[state] for state in starts)}"
            raise self.fault(self.lines[starts[1]], cause)
        members: dict[str, list[str]] = {}
        for state, parent in self.parents.items():
            members.setdefault(parent, []).append(names[state])
        return Reading(
            name or name_of_file(self.file),
            self.file,
            min(self.lines.values(), default=1),
            names[starts[0]] if starts else "",
            [Transition(names[source], event, names[target]) for source, event, target in self.transitions],
            list(names.values()),
            [names[state] for state in self.final],
            groups=[
                Group(names[group], tuple(states), tuple(names[s] for s in self.initial.get(group, ())))
                for group, states in members.items()
            ],
        )

    def fault(self, line: int, cause: str, rule: str = "table") -> Failure:
        return Failure(Finding(self.file, line, cause, rule=rule))

    def _names(self) -> dict[str, str]:
        """Name each state by its label. States that share a label keep their ids, to stay apart."""
        labels = {state: self.labels.get(state) or state for state in self.lines}
        uses = Counter(labels.values())
        is_free = {state: uses[label] == 1 and label not in self.lines for state, label in labels.items()}
        return {state: label if is_free[state] else state for state, label in labels.items()}

    def _lineage(self, state: str) -> list[str]:
        chain = [state]
        while chain[-1] in self.parents:
            chain.append(self.parents[chain[-1]])
        return chain


def name_of_file(file: str) -> str:
    """Return the name that a machine takes from its file: `job` for `v1.0:pkg/job.dot`."""
    return posixpath.splitext(posixpath.basename(file.rpartition(":")[2]))[0]
