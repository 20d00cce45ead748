"""Write the site to a folder. The new one is made beside the old, and takes its place only when whole."""

import json
import os
import posixpath
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from docstrata import disk
from docstrata.built import Blob, Site
from docstrata.cache import Cache
from docstrata.findings import Failure, UsageError
from docstrata.locks import locked
from docstrata.site.output_guard import MANIFEST, check_contents, check_place
from docstrata.site.swap import recover, swap

_Stamp = tuple[int, int, int]


def write_site(site: Site, folder: Path, cache: Cache) -> int:
    """The number of files written. Files that are right already are not written again."""
    folder = Path(os.path.realpath(folder))
    check_place(site.settings, folder)
    if os.path.ismount(folder):
        raise UsageError(f"{folder} is a mount point, which cannot be replaced; use a folder inside it")
    files = {**site.files, MANIFEST: Blob.of(json.dumps(sorted(site.files), indent=0))}
    work = folder.with_name(f".{folder.name}.docstrata-tmp")
    lock = Path(tempfile.gettempdir(), f"docstrata-{disk.digest(str(folder) + str(Path.home()))}.lock")
    with locked(lock):
        recover(folder, work / "aside")
        present = dict(_stamps(str(folder), "")) if folder.exists() else {}
        written: dict[str, tuple[str, _Stamp]] = cache.load(f"output/{folder}") or {}
        intact = {path: digest for path, (digest, stamp) in written.items() if present.get(path) == stamp}
        if len(intact) != len(present):
            check_contents(site.settings, folder, present)
        changed = [path for path, blob in files.items() if intact.get(path) != blob.digest]
        if not (differing := [*changed, *(present.keys() - files.keys())]):
            return 0
        # Only the deepest folder that holds all changes is replaced.
        part = posixpath.commonpath([posixpath.dirname(path) for path in differing])
        part = part + "/" if part and (folder / part).is_dir() and sys.platform == "linux" else ""
        try:
            shutil.rmtree(work, ignore_errors=True)
            within = {path: blob for path, blob in files.items() if path.startswith(part)}
            stamps = _stage(within, set(changed), len(part), folder, work / "new")
            swap(work / "new", folder / part, work / "aside")
        finally:
            shutil.rmtree(work, ignore_errors=True)
        cache.save(
            f"output/{folder}",
            "",
            {p: (blob.digest, stamps.get(p) or present[p]) for p, blob in files.items()},
        )
        return len(changed)


def _stage(
    files: Mapping[str, Blob], changed: set[str], skip: int, old: Path, new: Path
) -> dict[str, _Stamp]:
    folders = {""}
    for path in files:
        if ".." in path.split("/") or path.startswith("/") or "\\" in path:
            raise Failure(f"the path {path!r} would lead out of the output folder")
        while (path := path.rpartition("/")[0]) and len(path) >= skip and path[skip:] not in folders:
            folders.add(path[skip:])
    if both := sorted(path for path in files if path[skip:] in folders):
        raise Failure(f"/{both[0]} would be both a file and a folder of the site; rename one of them")
    new.mkdir(parents=True)
    for name in sorted(folders)[1:]:
        os.mkdir(f"{new}/{name}")
    stamps = {}
    for path, blob in files.items():
        target = f"{new}/{path[skip:]}"
        if path in changed or not _link(f"{old}/{path}", target):
            with open(target, "wb") as file:
                file.write(blob.read())
            stamps[path] = _stamp(os.stat(target))
    return stamps


def _link(old: str, new: str) -> bool:
    """The old site's own file, which goes with that site a moment later."""
    try:
        os.link(old, new)
    except OSError:
        return False
    return True


def _stamps(folder: str, prefix: str) -> Iterator[tuple[str, _Stamp]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                yield from _stamps(entry.path, f"{prefix}{entry.name}/")
            else:
                yield prefix + entry.name, _stamp(entry.stat(follow_symlinks=False))


def _stamp(stat: os.stat_result) -> _Stamp:
    """Without the change time, which linking alters."""
    return stat.st_size, stat.st_mtime_ns, stat.st_ino
