"""The one way to call git."""

import os
import re
import subprocess
from collections.abc import Iterable, Mapping
from pathlib import Path

from docstrata.core.findings import Failure


class GitError(Failure):
    """git's own words on why it failed."""


def run(folder: Path, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> bytes:
    """git's output. No shell is involved; put `--end-of-options` or `--` before users' text."""
    try:
        done = subprocess.run(
            ["git", "-C", str(folder), *arguments],
            input=stdin,
            capture_output=True,
            env={**os.environ, "LC_ALL": "C", "GIT_LITERAL_PATHSPECS": "1", **(env or {})},
        )
    except FileNotFoundError:
        raise GitError("git is not installed, or not on PATH") from None
    if done.returncode:
        raise GitError(f"git {arguments[0]}: {(done.stderr or done.stdout).decode(errors='replace').strip()}")
    return done.stdout


def text(folder: Path, *arguments: str) -> str:
    return run(folder, *arguments).decode(errors="replace").removesuffix("\n")


def commit_of(folder: Path, ref: str) -> str | None:
    """The commit that a ref names, or None if there is no such ref. Any other fault is an error."""
    answer = run(folder, "cat-file", "--batch-check", stdin=f"{ref}^{{commit}}\n".encode()).split()
    return answer[0].decode() if len(answer) == 3 and answer[1] == b"commit" else None


def list_tree(folder: Path, commit: str, *paths: str) -> dict[str, tuple[str, str]]:
    """Each file's mode and object id, by its path from the top of the repository."""
    listing = run(folder, "ls-tree", "-rz", "--full-tree", "--end-of-options", commit, *paths)
    rows = (os.fsdecode(row).split("\t", 1) for row in listing.split(b"\0") if row)
    return {path: (facts[:6], facts.rpartition(" ")[2]) for facts, path in rows}


def read_objects(folder: Path, names: Iterable[str]) -> list[bytes | None]:
    """The content of each object (an id, or `COMMIT:PATH`), or None if missing, through one process."""
    request = [os.fsencode(name) + b"\0" for name in names]
    output = run(folder, "cat-file", "--batch", "-z", stdin=b"".join(request))
    contents: list[bytes | None] = []
    position = 0
    for _ in request:
        start = output.index(b"\n", position) + 1
        size = output[position : start - 1].rpartition(b" ")[2]
        contents.append(output[start : start + int(size)] if size.isdigit() else None)
        position = start + int(size) + 1 if size.isdigit() else start
    return contents


def is_object_id(ref: str) -> bool:
    return bool(re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", ref))


def is_shallow(folder: Path) -> bool:
    return text(folder, "rev-parse", "--is-shallow-repository") == "true"
