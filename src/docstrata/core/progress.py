"""The callback through which slow work reports its progress to the command line."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""It is called with the name of a stage, the steps done and the steps in all."""


def silent(stage: str, done: int, total: int) -> None:
    """Ignore progress, for callers that show none."""
