"""The files below a folder, each with the digest of its content."""

import os
import sys
import time
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from docstrata.core import disk, limits
from docstrata.core.cache import Cache
from docstrata.core.findings import Failure, Finding
from docstrata.core.settings import Settings
from docstrata.sources import frozen
from docstrata.sources.ignored import ignored_clutter
from docstrata.sources.model import Source
from docstrata.sources.site_paths import RELEASE_PATHS

_SKIPPED = {".git", frozen.FOLDER}
# A file may change again within the tick of its timestamps, so a newer one is hashed again next time.
_SETTLED_NS = 50_000_000
_COARSELY_SETTLED_NS = 2_000_000_000
_FETCHED_AHEAD = 1 << 16

Stamp = tuple[int, int, int, int]


def stamp_of(stat: os.stat_result) -> Stamp:
    """Return what shows that a file has changed. Unlike its mtime, its ctime cannot be set back."""
    return stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_ino


class Digests:
    """The digests of files, read again only where the file's stamp has changed."""

    def __init__(self, cache: Cache, slot: str) -> None:
        self._cache, self._slot = cache, f"digests/{slot}"
        self._known: dict[str, tuple[Stamp, str]] = cache.load(self._slot) or {}
        self._seen: dict[str, tuple[Stamp, str]] = {}
        self._now = time.time_ns()

    def of(self, location: str, stat: os.stat_result) -> str:
        stamp = stamp_of(stat)
        known = self._seen.get(location) or self._known.get(location)
        if known is None or known[0] != stamp:
            known = stamp, disk.digest_of_file(location)
        wait = _SETTLED_NS if stat.st_ctime_ns % 1_000_000 else _COARSELY_SETTLED_NS
        if self._now - stat.st_ctime_ns > wait:
            self._seen[location] = known
        return known[1]

    def announce(self, locations: Iterable[str]) -> None:
        """Have the system fetch new files all at once. One by one, each would wait for the disk."""
        if sys.platform != "linux":
            return
        for location in locations:
            if location not in self._known:
                with suppress(OSError):
                    descriptor = os.open(location, os.O_RDONLY)
                    os.posix_fadvise(descriptor, 0, _FETCHED_AHEAD, os.POSIX_FADV_WILLNEED)
                    os.close(descriptor)

    def of_path(self, location: str) -> str | None:
        try:
            return self.of(location, os.stat(location))
        except OSError:
            return None

    def save(self) -> None:
        if self._seen != self._known:
            self._cache.save(self._slot, "", self._seen)


def project_files(settings: Settings, cache: Cache, folder: Path, *also_within: Path) -> dict[str, Source]:
    """Scan a folder of the project's work tree, without the clutter that git ignores.

    With `docs_dir: .` the folder also holds the output, the cache and the releases, which are left out too.
    """
    ours = settings.site_dir, settings.root / ".cache", *(settings.root / name for name in RELEASE_PATHS)
    not_sources = {disk.relative(path, folder) for path in ours}

    def unwanted(paths: list[str]) -> set[str]:
        return not_sources | ignored_clutter(settings, folder, set(paths) - not_sources)

    return scan(folder, settings.name_of(folder), cache, [settings.project, *also_within], unwanted)


def scan(
    folder: Path,
    label: str,
    cache: Cache,
    within: Sequence[Path],
    unwanted: Callable[[list[str]], Container[str]] = lambda paths: (),
) -> dict[str, Source]:
    """Return the files below a folder, sorted by path. Symlinks are followed, but only to places `within`.

    `unwanted` picks the paths to leave out. It is asked about the topmost folders, so that one such as
    `.venv` is not even entered, and then about all files.
    """
    _check_link(str(folder), label, within)
    digests = Digests(cache, label)
    files = {}
    topmost = [entry.name for entry in os.scandir(folder) if entry.is_dir() and entry.name not in _SKIPPED]
    skipped = unwanted(topmost)
    entries = list(_walk(str(folder), "", label, within, (os.path.realpath(folder),), skipped))
    skipped = unwanted([path for path, _ in entries])
    entries = [(path, entry) for path, entry in entries if path not in skipped]
    digests.announce(entry.path for _, entry in entries)
    for path, entry in entries:
        name = f"{label}/{path}"
        try:
            stat = entry.stat()
            files[path] = Source(path, name, entry.path, digests.of(entry.path, stat), stat.st_size)
        except FileNotFoundError:
            continue  # An editor's temporary file, gone since the folder was listed.
        except OSError as error:
            raise Failure(Finding(name, 1, f"cannot read the file: {error.strerror}")) from None
    digests.save()
    return dict(sorted(files.items()))


def _walk(
    folder: str,
    prefix: str,
    label: str,
    within: Sequence[Path],
    above: tuple[str, ...],
    skipped: Container[str],
) -> Iterator[tuple[str, os.DirEntry[str]]]:
    with os.scandir(folder) as listing:
        entries = [entry for entry in listing if entry.name not in _SKIPPED]
    for entry in entries:
        path = prefix + entry.name
        if path in skipped:
            continue
        if not path.isprintable() and any("\ud800" <= char <= "\udfff" or char < " " for char in path):
            raise Failure(Finding(label, 1, f"the name of {path!a} is not UTF-8 text; rename it"))
        if entry.is_symlink():
            try:
                _check_link(entry.path, f"{label}/{path}", within, above)
            except Failure:
                if "/." in "/" + path:
                    continue  # Not content: Emacs' mark on a file in use, or the Python of a `.venv`.
                raise
        if entry.is_dir():
            if len(above) > limits.NESTING:
                cause = f"folders are {limits.TOO_DEEP}"
                raise Failure(Finding(f"{label}/{path}", 1, cause, rule="limit"))
            real = os.path.realpath(entry.path) if entry.is_symlink() else os.path.join(above[-1], entry.name)
            yield from _walk(entry.path, path + "/", label, within, (*above, real), skipped)
        elif entry.is_file():
            yield path, entry


def _check_link(location: str, name: str, within: Sequence[Path], above: tuple[str, ...] = ()) -> None:
    if os.path.islink(location) and not os.path.exists(location):
        raise Failure(Finding(name, 1, "this symlink leads to no file"))
    if not any(disk.is_source(location, folder) for folder in within):
        raise Failure(Finding(name, 1, "this leads outside the project, so it is not read", rule="outside"))
    if any(Path(folder).is_relative_to(os.path.realpath(location)) for folder in above):
        raise Failure(Finding(name, 1, "this symlink leads to a folder that holds it"))


def case_clashes(files: Mapping[str, Source]) -> tuple[Finding, ...]:
    """Warn of files whose paths differ only in letter case. Windows and macOS would keep one of them."""
    if len(set(map(str.lower, files))) == len(files):
        return ()
    first: dict[str, str] = {}
    findings = []
    for path, source in files.items():
        other = first.setdefault(path.lower(), path)
        if other != path:
            cause = f"this file and {other} differ only in letter case, so Windows and macOS keep only one"
            findings.append(Finding(source.name, 1, cause, rule="letter-case"))
    return tuple(findings)
