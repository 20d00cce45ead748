"""The project's files that a version was seen to read, and whether they are still the same."""

import os
import stat
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib.util import source_from_cache
from pathlib import Path
from types import FrameType
from typing import Any

from docstrata.core import disk
from docstrata.sources.scan import Digests

Reads = dict[str, str | None]
"""The state of each path that was read. A path that ends in a separator stands for a folder's listing."""
FOLDER = "folder"
_UNSETTLED = "changed while it was read"
_UNLISTED = ("__pycache__", ".cache", ".git")
_WRITES = os.O_WRONLY | os.O_RDWR


def state_of(path: str, digests: Digests) -> str | None:
    """Return the digest of a file or a listing, `FOLDER` for a folder that was not listed, or None."""
    try:
        if path.endswith(os.sep):
            return digest_of_listing(os.listdir(path))
        status = os.stat(path)
        return digests.of(path, status) if stat.S_ISREG(status.st_mode) else FOLDER
    except (OSError, ValueError):
        return None


def digest_of_listing(names: Iterable[str]) -> str:
    return disk.digest(repr(sorted(name for name in names if name not in _UNLISTED)))


def are_unchanged(reads: Mapping[str, str | None], digests: Digests) -> bool:
    return all(state_of(path, digests) == state for path, state in reads.items())


@contextmanager
def recording(reads: Reads, project: Path, known: Iterable[Path], digests: Digests) -> Iterator[None]:
    """Add to `reads` what this process opens, lists, imports or looks for within the project.

    The folders in `known` are left out, as the key covers them already. Python cannot remove an audit
    hook, so this is for a process that ends with its version.
    """
    read: set[str] = set()
    written: set[str] = set()
    is_active = True

    def note(paths: set[str], path: object, ending: str = "") -> None:
        if is_active and isinstance(path, str | bytes | os.PathLike):
            paths.add(os.path.abspath(os.fsdecode(path)) + ending)

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            note(written if arguments[2] & _WRITES else read, arguments[0])
        elif event in ("os.listdir", "os.scandir") and not _is_by_importlib(sys._getframe(1)):
            note(read, arguments[0] or ".", os.sep)
        elif event == "os.rename":
            note(written, arguments[1])

    start, real_stat = time.time_ns(), os.stat
    sys.addaudithook(audit)
    os.stat = _noting(real_stat, lambda path: note(read, path))  # No audit event tells of `exists`.
    try:
        yield
    finally:
        is_active, os.stat = False, real_stat
        for path in _within(read - written, project, known):
            reads[path] = _UNSETTLED if _changed_since(path, start) else state_of(path, digests)


def _is_by_importlib(frame: FrameType) -> bool:
    """Tell whether Python's import system is the caller.

    Python lists each folder on its path to find modules. Only the modules that it then reads matter.
    """
    return "importlib" in frame.f_globals.get("__name__", "")


def _noting(function: Callable[..., os.stat_result], note: Callable[[object], None]) -> Any:
    def noting(path: Any, **options: Any) -> os.stat_result:
        note(path)
        return function(path, **options)

    # `shutil` asks these sets what the function can do.
    for abilities in (os.supports_follow_symlinks, os.supports_dir_fd, os.supports_fd):
        if function in abilities:
            abilities.add(noting)
    return noting


def _within(paths: set[str], project: Path, known: Iterable[Path]) -> Iterator[str]:
    installed = [Path(sys.prefix), Path(sys.base_prefix), Path(__file__).parents[1]]
    spared = [
        *known,
        project / ".git",
        *(folder for folder in installed if not project.is_relative_to(folder)),
    ]
    inside = os.path.join(project, "")
    outside = tuple(os.path.join(os.path.normpath(folder), "") for folder in spared)
    for path in sorted(paths):
        folder = os.path.join(path, "")
        if folder.startswith(inside) and not folder.startswith(outside):
            if path.endswith(".pyc"):
                with suppress(ValueError):
                    path = source_from_cache(path)
            yield path


def _changed_since(path: str, start: int) -> bool:
    """Tell whether somebody saved the file during the build, which may then show its earlier text."""
    return os.path.isfile(path) and os.stat(path).st_ctime_ns >= start
