"""Write the site to a folder. What is new is made beside the old site, and moves in only when whole."""

import json
import os
from collections.abc import Callable
from pathlib import Path

from docstrata.core import disk
from docstrata.core.blobs import Blob
from docstrata.core.cache import Cache
from docstrata.core.locks import clear, workspace
from docstrata.site.output_guard import MANIFEST, check_contents, check_place
from docstrata.site.result import Site
from docstrata.site.staging import stage
from docstrata.site.swap import await_moves, is_fixed, move_in
from docstrata.site.trees import Stamp, stamps_in

_LOST = "lost+found"
_LARGE = 20_000
"""Files. Going through more takes longer than starting workers."""


def write_site(site: Site, folder: Path, cache: Cache, approve: Callable[[], object] = lambda: None) -> int:
    """Return the number of files written. Those that are right already are not written again.

    `approve` runs while they are being written. If it raises, the old site stays.
    """
    folder = Path(os.path.realpath(folder))
    check_place(site.settings, folder)
    files = {**site.files, MANIFEST: Blob.of(json.dumps(sorted(site.files), indent=0))}
    work = (folder if is_fixed(folder) else folder.parent) / f".{folder.name}{disk.DRAFT}"
    with workspace(work):
        await_moves(work)
        clear(work)
        stamps = stamps_in(folder, {work.name, _LOST}, len(files) > _LARGE) if folder.exists() else {}
        written: dict[str, tuple[str, Stamp]] = cache.load(f"output/{folder}") or {}
        intact = {path: digest for path, (digest, stamp) in written.items() if stamps.get(path) == stamp}
        if len(intact) != len(stamps):
            check_contents(site.settings, folder, stamps)
        changed = {path: blob for path, blob in files.items() if intact.get(path) != blob.digest}
        gone = stamps.keys() - files.keys()
        if not changed and not gone:
            approve()
            return 0
        (work / ".gitignore").write_bytes(b"*\n")
        is_relisted = bool(gone) or MANIFEST in changed
        if is_relisted:
            changed[MANIFEST] = files[MANIFEST]
        # The workers of a run that was killed may still be writing to that run's folder.
        new = work / os.urandom(4).hex()
        staged = stage(files, changed, new, approve)
        steps = _with_manifests(new, {*stamps, *files}) if is_relisted and stamps else [new]
        move_in(steps, folder, work, stamps, gone)
        stamps |= staged
        cache.save(
            f"output/{folder}", "", {path: (blob.digest, stamps[path]) for path, blob in files.items()}
        )
        return len(changed)


def _with_manifests(new: Path, old_and_new: set[str]) -> list[Path]:
    """Return the staged folder between two that hold a manifest each.

    While the files move, the manifest lists both sites, so that a build can finish what a power cut stopped.
    """
    first, last = new.with_suffix(".first"), new.with_suffix(".last")
    first.mkdir()
    last.mkdir()
    (first / MANIFEST).write_text(json.dumps(sorted(old_and_new)))
    (new / MANIFEST).rename(last / MANIFEST)
    return [first, new, last]
