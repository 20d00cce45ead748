"""The git repositories that jobs work in."""

from pathlib import Path

from harness import remove, run


def git(folder: Path, *arguments: str | Path) -> None:
    run(folder, ["git", *arguments])


def start_repository(folder: Path) -> None:
    """With one empty commit, in place of any history that the folder had."""
    remove(folder / ".git")
    git(folder, "init", "-q")
    git(folder, "commit", "-q", "--allow-empty", "-m", "Start")


def commit_all(folder: Path, message: str) -> None:
    """A folder that is no repository becomes one."""
    git(folder, "init", "-q")
    git(folder, "add", "-A")
    git(folder, "commit", "-q", "-m", message)
