"""Write the site to a folder. The new one is made beside the old, and takes its place only when whole."""

import json
import os
import posixpath
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from docstrata import disk
from docstrata.built import Blob, Site
from docstrata.cache import Cache
from docstrata.findings import UsageError
from docstrata.locks import locked
from docstrata.site.output_guard import MANIFEST, check_contents, check_place
from docstrata.site.staging import Stamp, stage, stamp_of
from docstrata.site.swap import recover, swap


def write_site(site: Site, folder: Path, cache: Cache, approve: Callable[[], object] = lambda: None) -> int:
    """The number of files written; those that are right already are not written again.

    `approve` runs while they are being written. If it raises, the old site stays.
    """
    folder = Path(os.path.realpath(folder))
    check_place(site.settings, folder)
    if os.path.ismount(folder):
        raise UsageError(f"{folder} is a mount point, which cannot be replaced; use a folder inside it")
    files = {**site.files, MANIFEST: Blob.of(json.dumps(sorted(site.files), indent=0))}
    work = folder.with_name(f".{folder.name}{disk.DRAFT}")
    lock = Path(tempfile.gettempdir(), f"docstrata-{disk.digest(str(folder) + str(Path.home()))}.lock")
    with locked(lock):
        recover(folder, work / "aside")
        shutil.rmtree(work, ignore_errors=True)
        stamps = dict(_stamps(str(folder), "")) if folder.exists() else {}
        written: dict[str, tuple[str, Stamp]] = cache.load(f"output/{folder}") or {}
        intact = {path: digest for path, (digest, stamp) in written.items() if stamps.get(path) == stamp}
        if len(intact) != len(stamps):
            check_contents(site.settings, folder, stamps)
        changed = [path for path, blob in files.items() if intact.get(path) != blob.digest]
        if not (differing := [*changed, *(stamps.keys() - files.keys())]):
            approve()
            return 0
        stamps |= _replace(folder, _part_with(folder, differing), work, files, changed, approve)
        cache.save(
            f"output/{folder}", "", {path: (blob.digest, stamps[path]) for path, blob in files.items()}
        )
        return len(changed)


def _part_with(folder: Path, paths: list[str]) -> str:
    """The deepest folder that holds all changes, where a folder can be exchanged in one step."""
    part = posixpath.commonpath([posixpath.dirname(path) for path in paths])
    return part + "/" if part and (folder / part).is_dir() and sys.platform == "linux" else ""


def _replace(
    folder: Path,
    part: str,
    work: Path,
    files: Mapping[str, Blob],
    changed: list[str],
    approve: Callable[[], object],
) -> dict[str, Stamp]:
    within = {path[len(part) :]: blob for path, blob in files.items() if path.startswith(part)}
    # The workers of a run that was killed may still be writing to that run's folder.
    new = work / os.urandom(4).hex()
    try:
        stamps = stage(within, {path[len(part) :] for path in changed}, folder / part, new, approve)
        swap(new, folder / part, work / "aside")
    finally:
        shutil.rmtree(work, ignore_errors=True)
    return {part + path: stamp for path, stamp in stamps.items()}


def _stamps(folder: str, prefix: str) -> Iterator[tuple[str, Stamp]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                yield from _stamps(entry.path, f"{prefix}{entry.name}/")
            else:
                yield prefix + entry.name, stamp_of(entry.stat(follow_symlinks=False))
