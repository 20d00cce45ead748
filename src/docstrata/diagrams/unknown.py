"""What the readers of code share: values that only a running program has, and a limit on work."""

from dataclasses import dataclass, replace
from typing import TypeVar

from docstrata.core.findings import Failure, Finding
from docstrata.diagrams import limits

T = TypeVar("T")
MEND = "write the machine with constant values, or let a `command` in its definition print it"
WOULD_FAIL = (TypeError, ValueError, AttributeError, LookupError, ArithmeticError)
"""The errors that Python raises for an operation at which the program being read would fail too."""


class Unknown(Exception):
    """Raised where a value cannot be worked out, and kept in the place of that value.

    It does no harm until a machine needs it. Then it says where the knowledge was lost.
    """

    def __init__(self, cause: str, file: str = "", line: int = 0) -> None:
        super().__init__(cause)
        self.cause, self.file, self.line = cause, file, line

    def at(self, file: str, line: int) -> "Unknown":
        """Record the place of the error, unless an inner one is known already."""
        if not self.file:
            self.file, self.line = file, line
        return self

    def finding(self) -> Finding:
        return Finding(
            self.file, self.line, f"cannot resolve the machine: {self.cause}", rule="unresolved", mend=MEND
        )

    def about_initial(self) -> Finding:
        return replace(self.finding(), mend="name the initial state with `initial`")


@dataclass
class Budget:
    """Ends loops that never do, and code that builds ever larger values."""

    file: str
    line: int
    steps: int = 0

    def spend(self, steps: int = 1) -> None:
        self.steps += steps
        if self.steps > limits.STEPS:
            raise self._refusal(f"takes more than the limit of {limits.STEPS:,} steps")

    def allow(self, length: int) -> None:
        """Check the length of a string or a list before it is made."""
        if length > limits.VALUE_LENGTH:
            raise self._refusal(f"needs a value longer than the limit of {limits.VALUE_LENGTH:,}")
        self.spend(max(length, 0) // 16)

    def survey(self, nodes: int) -> None:
        """Charge for looking through code, which is much quicker than following it."""
        self.spend(nodes // 4)

    def too_deep(self) -> Failure:
        return self._refusal("needs expressions or calls that nest too deeply")

    def _refusal(self, cause: str) -> Failure:
        return Failure(Finding(self.file, self.line, f"reading the machine {cause}", rule="limit"))


def expect(value: object, kind: type[T]) -> T:
    """Return a value that must be of a kind. If it is not, the program being read would fail too."""
    if not isinstance(value, kind):
        raise TypeError
    return value


def excerpt(code: str) -> str:
    """Return the start of some code, on one line and in backticks, for a message."""
    words = " ".join(code[:200].split())
    return f"`{words if len(words) <= 60 else words[:59] + '…'}`"
