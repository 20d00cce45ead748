"""The one way to call git. Use nothing that git 2.34, the oldest that we support, lacks."""

import os
import re
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from subprocess import PIPE
from typing import IO

from docstrata.core import urls
from docstrata.core.findings import Failure

SUBMODULE = "160000"
SYMLINK = "120000"
ReadObject = Callable[[str], tuple[str, bytes] | None]
"""It returns an object's id and content, or None if git has no such object."""
_NO_GIT = "git is not installed, or not on PATH"
_readers: dict[tuple[int, int, Path], ReadObject] = {}
"""The open readers, by process, thread and repository."""


class GitError(Failure):
    """Raised when git fails, with git's own message."""


def run(
    folder: Path,
    *arguments: str,
    stdin: bytes = b"",
    env: Mapping[str, str] | None = None,
    nothing_is_fine: bool = False,
    timeout: float | None = None,
) -> bytes:
    """Return git's output. No shell is involved; put `--end-of-options` or `--` before users' text.

    `nothing_is_fine` is for commands such as grep, which exit with 1 when they find nothing.
    """
    try:
        done = subprocess.run(
            ["git", "-C", str(folder), *arguments],
            input=stdin,
            capture_output=True,
            timeout=timeout,
            env={**_environment(), **(env or {})},
        )
    except FileNotFoundError:
        raise GitError(_NO_GIT) from None
    except subprocess.TimeoutExpired:
        raise GitError(f"git {arguments[0]}: no answer within {timeout:g} s") from None
    if done.returncode and not (nothing_is_fine and done.returncode == 1):
        raise GitError(f"git {arguments[0]}: {(done.stderr or done.stdout).decode(errors='replace').strip()}")
    return done.stdout


def text(folder: Path, *arguments: str) -> str:
    return run(folder, *arguments).decode(errors="replace").removesuffix("\n")


def commit_of(folder: Path, ref: str) -> str | None:
    """Return the commit that a ref names, or None if there is no such ref. Any other fault is an error."""
    with object_reader(folder) as read:
        found = read(f"{ref}^{{commit}}")
    return found[0] if found else None


def list_tree(folder: Path, commit: str, *paths: str) -> dict[str, tuple[str, str]]:
    """Return each file's mode and object id, by its path from the top of the repository."""
    listing = run(folder, "ls-tree", "-rz", "--full-tree", "--end-of-options", commit, *paths)
    rows = (os.fsdecode(row).split("\t", 1) for row in listing.split(b"\0") if row)
    return {path: (facts[:6], facts.rpartition(" ")[2]) for facts, path in rows}


def read_objects(folder: Path, names: Iterable[str]) -> list[bytes | None]:
    """Return the content of each object (an id, or `COMMIT:PATH`), or None if it is missing."""
    with object_reader(folder) as read:
        return [found[1] if found else None for found in map(read, names)]


@contextmanager
def object_reader(folder: Path) -> Iterator[ReadObject]:
    """Start one git process that reads objects. Within the block, every read of this repository uses it."""
    key = os.getpid(), threading.get_ident(), folder
    if key in _readers:
        yield _readers[key]
        return
    with tempfile.TemporaryFile() as errors:
        command = ["git", "-C", str(folder), "cat-file", "--batch"]
        try:
            process = subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=errors, env=_environment())
        except FileNotFoundError:
            raise GitError(_NO_GIT) from None
        with process:
            _readers[key] = partial(_read_object, folder, process, errors)
            try:
                yield _readers[key]
            finally:
                del _readers[key]
                # A forked worker may still hold the pipe, so closing it would not end the process.
                process.kill()


def _read_object(
    folder: Path, process: subprocess.Popen[bytes], errors: IO[bytes], name: str
) -> tuple[str, bytes] | None:
    assert process.stdin and process.stdout
    if "\n" in name or "\r" in name:
        # cat-file reads one name from each line.
        found = run(
            folder, "rev-parse", "--quiet", "--verify", "--end-of-options", name, nothing_is_fine=True
        )
        name = found.decode().strip()
    with suppress(BrokenPipeError):
        os.write(process.stdin.fileno(), os.fsencode(name) + b"\n")
    header = process.stdout.readline().split()
    if header and not header[-1].isdigit():
        return None
    if header and len(content := process.stdout.read(int(header[-1]))) == int(header[-1]):
        process.stdout.readline()
        return header[0].decode(), content
    errors.seek(0)
    raise GitError(f"git cat-file: {errors.read().decode(errors='replace').strip()}")


def _environment() -> dict[str, str]:
    return {**os.environ, "LC_ALL": "C", "GIT_LITERAL_PATHSPECS": "1"}


def list_index(folder: Path, *paths: str) -> dict[str, tuple[str, bool]]:
    """Return each tracked file's mode, and whether git was told to leave it out of the work tree."""
    listing = os.fsdecode(run(folder, "ls-files", "-z", "-t", "--stage", "--", *paths))
    rows = (row.split("\t", 1) for row in listing.split("\0") if row)
    return {path: (facts[2:8], facts[0] == "S") for facts, path in rows}


def ignored(top: Path, paths: Iterable[str]) -> set[str]:
    """Return those paths that an ignore rule covers, and that neither are nor hold a tracked file."""
    request = b"".join(os.fsencode(f"./{path}\0") for path in paths)
    # With the index, git would go through all of it for each path.
    command = "check-ignore", "--no-index", "--stdin", "-z"
    answer = run(top, *command, stdin=request, env={"GIT_LITERAL_PATHSPECS": "0"}, nothing_is_fine=True)
    matches = {path.removeprefix("./") for path in os.fsdecode(answer).split("\0") if path}
    tracked = list_index(top) if matches else {}
    return matches - tracked.keys() - urls.folders_of(tracked)


@contextmanager
def scratch_index(folder: Path) -> Iterator[dict[str, str]]:
    """Give the environment in which git uses a temporary index that starts with the files of HEAD."""
    with tempfile.TemporaryDirectory() as scratch:
        env = {"GIT_INDEX_FILE": f"{scratch}/index"}
        run(folder, "read-tree", "HEAD", env=env)
        yield env


def is_ancestor(folder: Path, older: str, newer: str) -> bool:
    """Tell whether `newer` is or descends from `older`, as far as this clone's history shows."""
    if not commit_of(folder, older) or not commit_of(folder, newer):
        return False
    return not text(folder, "rev-list", "-1", older, f"^{newer}", "--")


def is_object_id(ref: str) -> bool:
    return bool(re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", ref))


def is_shallow(folder: Path) -> bool:
    return text(folder, "rev-parse", "--is-shallow-repository") == "true"
