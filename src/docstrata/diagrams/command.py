"""Runs a definition's `command` in a checkout of one version, and reads the machine that it prints."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from docstrata.core import disk
from docstrata.core.cache import open_cache
from docstrata.core.findings import Failure
from docstrata.diagrams import limits
from docstrata.diagrams.definitions import Definition, Origin
from docstrata.diagrams.extract import choose, with_unique_names
from docstrata.diagrams.formats.readers import reader_for_output
from docstrata.diagrams.model import Machine
from docstrata.diagrams.sources import Commit, Folder, Tree
from docstrata.sources import commit_files

_JOB_VARIABLES = re.compile(
    r"(GH|GITHUB|GITLAB|CI|ACTIONS)_(\w+_)?(TOKEN|PASSWORD|JWT)\w*|CI_REPOSITORY_URL"
    r"|GITHUB_(ENV|PATH|OUTPUT|STATE)"
)
"""The variables that hold a CI job's credentials or steer its later steps, which a command does not get."""


class _CommandError(Exception):
    """Why a command gave no output."""


def read_command(tree: Tree, definition: Definition, origin: Origin, version: str, root: Path) -> Machine:
    """Return the machine that the command prints. `root` is the folder of mkdocs.yml."""
    words = [word.replace("{version}", version).replace("{root}", str(root)) for word in origin.command]

    def failure(cause: str, mend: str = "") -> Failure:
        return Failure(
            definition.finding("command:", f"`{shlex.join(origin.command)}` {cause}", "command", mend=mend)
        )

    try:
        with _checkout(tree, root) as folder:
            output = _run(words, folder, origin.timeout)
    except _CommandError as error:
        raise failure(*error.args) from None
    try:
        text = disk.clean(disk.decode(output, definition.name))
        readings = with_unique_names(reader_for_output(text)(text, definition.name))
        return choose(readings, origin.machine).machine(origin.initial)
    except Failure as error:
        fault = error.findings[0]
        raise failure(f"printed a fault in its line {fault.line}: {fault.message}", fault.mend) from None


@contextmanager
def _checkout(tree: Tree, root: Path) -> Iterator[Path]:
    """Give the source's folder. A commit is checked out away from the project and its newer files."""
    if isinstance(tree, Folder):
        yield tree.root
        return
    assert isinstance(tree, Commit)
    with open_cache(root, keep=False) as scratch:
        folder = commit_files.extracted(tree.repository, scratch, tree.id, "command", list) / tree.prefix
        if not folder.is_dir():
            raise _CommandError(f"cannot run, as {tree.ref} has no folder {tree.prefix}")
        yield folder


def _run(words: list[str], folder: Path, seconds: float) -> bytes:
    program = shutil.which(folder / words[0] if os.path.dirname(words[0]) else words[0])
    if not program:
        raise _CommandError(f"cannot run, as there is no program {words[0]}")
    # Without this, Python would import the installed copy of the project instead of this version's.
    python_path = [str(folder), str(folder / "src"), *filter(None, [os.environ.get("PYTHONPATH")])]
    env = {name: value for name, value in os.environ.items() if not _JOB_VARIABLES.fullmatch(name)}
    env |= {"PWD": str(folder), "PYTHONPATH": os.pathsep.join(python_path), "PYTHONUTF8": "1"}
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        try:
            process = subprocess.Popen(
                [os.path.abspath(program), *words[1:]],
                cwd=folder,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=errors,
                start_new_session=True,
            )
        except OSError as error:
            raise _CommandError(f"cannot run: {error.strerror}") from None
        try:
            _wait(process, seconds, output, errors)
        finally:
            _kill(process)
        if process.returncode:
            errors.seek(max(_size(errors) - 2000, 0))
            last_lines = errors.read().decode(errors="replace").strip().splitlines()[-8:]
            raise _CommandError("\n".join([f"failed with the exit code {process.returncode}", *last_lines]))
        if not _size(output):
            raise _CommandError("printed nothing")
        output.seek(0)
        return output.read()


def _wait(process: subprocess.Popen[bytes], seconds: float, output: IO[bytes], errors: IO[bytes]) -> None:
    deadline = time.monotonic() + seconds
    while process.returncode is None:
        if time.monotonic() > deadline:
            raise _CommandError(f"runs longer than the limit of {seconds:g} seconds", "raise `timeout`")
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.05)
        if max(_size(output), _size(errors)) > limits.SOURCE_BYTES:
            raise _CommandError(f"prints more than the limit of {limits.SOURCE_BYTES / 1e6:g} MB")


def _kill(process: subprocess.Popen[bytes]) -> None:
    """End the command together with all that it started, as `go run` starts the real program."""
    if sys.platform == "win32":
        if process.poll() is None:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size
