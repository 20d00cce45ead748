"""What became of one edit in one version."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from docstrata.backport.merge import Conflict
from docstrata.backport.sources import Edit

Status = Literal["applied", "already there", "no such page", "conflict", "built from git"]


@dataclass(frozen=True)
class Outcome:
    edit: Edit
    version: str
    status: Status
    file: str
    """The copy in that version, or the edited file where there is none."""
    remark: str = ""
    conflicts: tuple[Conflict, ...] = ()
    command: str = ""
    """For a version from a branch, the git command that carries the edit there."""


class CannotCarry(Exception):
    """The edit cannot be made in this version as it was meant, so none of it is made."""

    def __init__(self, reason: str, conflicts: Sequence[Conflict] = ()) -> None:
        super().__init__(reason)
        self.conflicts = tuple(conflicts)
