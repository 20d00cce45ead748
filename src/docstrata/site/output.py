"""Write the site to a folder. The new one is made beside the old, and takes its place only when whole."""

import json
import os
import posixpath
import sys
from collections.abc import Callable, Mapping
from pathlib import Path

from docstrata import disk
from docstrata.built import Blob, Site
from docstrata.cache import Cache
from docstrata.locks import clear, workspace
from docstrata.site.output_guard import MANIFEST, check_contents, check_place
from docstrata.site.staging import stage
from docstrata.site.swap import is_fixed, recover, replace_contents, replace_folder, swap
from docstrata.site.trees import Stamp, delete_most, stamps_in

_LARGE = 20_000
"""Files. Going through more takes longer than starting workers."""


def write_site(site: Site, folder: Path, cache: Cache, approve: Callable[[], object] = lambda: None) -> int:
    """The number of files written; those that are right already are not written again.

    `approve` runs while they are being written. If it raises, the old site stays.
    """
    folder = Path(os.path.realpath(folder))
    check_place(site.settings, folder)
    files = {**site.files, MANIFEST: Blob.of(json.dumps(sorted(site.files), indent=0))}
    work = (folder if is_fixed(folder) else folder.parent) / f".{folder.name}{disk.DRAFT}"
    spared, is_large = {work.name, "lost+found"}, len(files) > _LARGE
    with workspace(work):
        recover(folder, work / "aside")
        clear(work)
        stamps = stamps_in(folder, spared, is_large) if folder.exists() else {}
        written: dict[str, tuple[str, Stamp]] = cache.load(f"output/{folder}") or {}
        intact = {path: digest for path, (digest, stamp) in written.items() if stamps.get(path) == stamp}
        if len(intact) != len(stamps):
            check_contents(site.settings, folder, stamps)
        changed = [path for path, blob in files.items() if intact.get(path) != blob.digest]
        if not (differing := [*changed, *(stamps.keys() - files.keys())]):
            approve()
            return 0
        part = _part_with(folder, differing)
        new, staged = _stage(folder, part, work, files, changed, approve)
        if part:
            replace_folder(new, folder / part)
        elif work.parent == folder or not swap(new, folder, work / "aside"):
            _replace_contents(folder, new, stamps.keys() | files.keys(), spared)
        if is_large and new.exists():
            delete_most(new)
        stamps |= staged
        cache.save(
            f"output/{folder}", "", {path: (blob.digest, stamps[path]) for path, blob in files.items()}
        )
        return len(changed)


def _part_with(folder: Path, paths: list[str]) -> str:
    """The deepest folder that holds all changes, where a folder can be exchanged in one step."""
    part = posixpath.commonpath([posixpath.dirname(path) for path in paths])
    return part + "/" if part and (folder / part).is_dir() and sys.platform == "linux" else ""


def _stage(
    folder: Path,
    part: str,
    work: Path,
    files: Mapping[str, Blob],
    changed: list[str],
    approve: Callable[[], object],
) -> tuple[Path, dict[str, Stamp]]:
    within = {path[len(part) :]: blob for path, blob in files.items() if path.startswith(part)}
    # The workers of a run that was killed may still be writing to that run's folder.
    new = work / os.urandom(4).hex()
    (work / ".gitignore").write_bytes(b"*\n")
    stamps = stage(within, {path[len(part) :] for path in changed}, folder / part, new, approve)
    return new, {part + path: stamp for path, stamp in stamps.items()}


def _replace_contents(folder: Path, new: Path, old_and_new: set[str], spared: set[str]) -> None:
    """Meanwhile the manifest lists both sites, so that the next run can finish what a killed one began."""
    new.with_suffix(".json").write_text(json.dumps(sorted(old_and_new)))
    new.with_suffix(".json").replace(folder / MANIFEST)
    replace_contents(new, folder, {*spared, MANIFEST})
    (new / MANIFEST).replace(folder / MANIFEST)
