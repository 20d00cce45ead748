"""Write the site to a folder. What is new is made beside the old site, and moves in only when whole."""

import functools
import json
import os
import sys
from collections.abc import Callable, Mapping, Set
from pathlib import Path

from docstrata.core import disk
from docstrata.core.blobs import Blob
from docstrata.core.cache import Cache
from docstrata.core.locks import clear, workspace
from docstrata.engine.result import Site
from docstrata.site.output_guard import MANIFEST, check_contents, check_place
from docstrata.site.staging import stage
from docstrata.site.swap import exchange_all, is_fixed, recover, replace_contents, swap
from docstrata.site.trees import Stamp, delete_most, stamps_in

_LOST = "lost+found"
_FEW = 2_500
"""Files, which are exchanged within a few hundredths of a second."""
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
    with workspace(work):
        recover(folder, work / "aside")
        clear(work)
        stamps = stamps_in(folder, {work.name, _LOST}, len(files) > _LARGE) if folder.exists() else {}
        written: dict[str, tuple[str, Stamp]] = cache.load(f"output/{folder}") or {}
        intact = {path: digest for path, (digest, stamp) in written.items() if stamps.get(path) == stamp}
        if len(intact) != len(stamps):
            check_contents(site.settings, folder, stamps)
        changed = [path for path, blob in files.items() if intact.get(path) != blob.digest]
        has_same_paths = stamps.keys() == files.keys()
        if has_same_paths and not changed:
            approve()
            return 0
        (work / ".gitignore").write_bytes(b"*\n")
        approve, staged = functools.cache(approve), None
        if has_same_paths and len(changed) <= _FEW:
            staged = _exchange_changed(folder, work, {path: files[path] for path in changed}, approve)
        stamps |= staged or _replace_whole(folder, work, files, changed, approve, stamps.keys())
        cache.save(
            f"output/{folder}", "", {path: (blob.digest, stamps[path]) for path, blob in files.items()}
        )
        return len(changed)


def _exchange_changed(
    folder: Path, work: Path, changed: Mapping[str, Blob], approve: Callable[[], object]
) -> dict[str, Stamp] | None:
    """Making all folders anew would take longer than the rest of a rebuild. None if it has to be."""
    if sys.platform != "linux":
        return None
    stamps = stage(changed, set(changed), folder, new := _draft_in(work), approve)
    return stamps if exchange_all([(new / path, folder / path) for path in changed]) else None


def _replace_whole(
    folder: Path,
    work: Path,
    files: Mapping[str, Blob],
    changed: list[str],
    approve: Callable[[], object],
    present: Set[str],
) -> dict[str, Stamp]:
    stamps = stage(files, set(changed), folder, new := _draft_in(work), approve)
    if work.parent == folder or not swap(new, folder, work / "aside"):
        _replace_contents(folder, new, {*present, *files}, {work.name, _LOST})
    elif len(files) > _LARGE and new.exists():
        delete_most(new)
    return stamps


def _draft_in(work: Path) -> Path:
    """The workers of a run that was killed may still be writing to that run's folder."""
    return work / os.urandom(4).hex()


def _replace_contents(folder: Path, new: Path, old_and_new: set[str], spared: set[str]) -> None:
    """Meanwhile the manifest lists both sites, so that the next run can finish what a killed one began."""
    new.with_suffix(".json").write_text(json.dumps(sorted(old_and_new)))
    new.with_suffix(".json").replace(folder / MANIFEST)
    replace_contents(new, folder, {*spared, MANIFEST})
    (new / MANIFEST).replace(folder / MANIFEST)
