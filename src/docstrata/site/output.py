"""Write the site to a folder. What is new is made beside the old site, and moves in only when whole."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from docstrata.core import disk
from docstrata.core.blobs import Blob
from docstrata.core.cache import Cache
from docstrata.core.locks import clear, workspace
from docstrata.core.workers import beside
from docstrata.site.output_guard import MANIFEST, check_contents, check_place
from docstrata.site.result import Site
from docstrata.site.staging import check_paths, stage
from docstrata.site.swap import await_moves, is_fixed, move_in
from docstrata.site.trees import stamps_in

_LOST = "lost+found"
_LARGE = 20_000
"""Files. Going through more takes longer than starting workers."""
_Written = dict[str, str]
"""For each file that the last build left in the folder, its digest followed by its stamp."""


class _Survey(NamedTuple):
    """How the folder differs from what the last build left there."""

    missing: set[str]
    altered: set[str]
    """The files that somebody has changed or added."""


class OutputFolder:
    def __init__(self, folder: Path, cache: Cache) -> None:
        self._folder, self._cache = Path(os.path.realpath(folder)), cache
        self._slot = f"output/{self._folder}"
        self._early: tuple[int, Callable[[], _Survey]] | None = None

    def start_survey(self, stack: ExitStack) -> None:
        """Start to go through the folder on another core, unless a build is writing it."""
        touched = self._last_touched()
        if touched is not None and not self._work_folder().exists():
            self._early = touched, stack.enter_context(beside(self._survey))

    def write(self, site: Site, approve: Callable[[], object]) -> int:
        """Return the number of files written. Those that are right already are not written again.

        `approve` runs while they are being written. If it raises, the old site stays.
        """
        folder, work = self._folder, self._work_folder()
        check_place(site.settings, folder)
        files = {**site.files, MANIFEST: Blob.of(json.dumps(sorted(site.files), separators=(",\n", ":")))}
        with workspace(work):
            await_moves(work)
            clear(work)
            missing, altered = self._current_survey()
            written: _Written = dict(self._cache.load(self._slot) or {})
            for path in missing | altered:
                written.pop(path, None)
            present = written.keys() | altered
            if altered:
                check_contents(site.settings, folder, present)
            changed = {p: blob for p, blob in files.items() if not written.get(p, "").startswith(blob.digest)}
            gone = present.difference(files)
            if not changed and not gone:
                approve()
                return 0
            (work / ".gitignore").write_bytes(b"*\n")
            is_relisted = bool(gone) or MANIFEST in changed
            if is_relisted:
                check_paths(files)
                changed[MANIFEST] = files[MANIFEST]
            # The workers of a run that was killed may still be writing to that run's folder.
            new = work / os.urandom(4).hex()
            staged = stage(changed, new, approve)
            steps = _with_manifests(new, {*present, *files}) if is_relisted and present else [new]
            with suppress(FileNotFoundError):
                os.utime(folder)  # It tells other builds that their surveys are out of date.
            move_in(steps, folder, work, present, gone)
            for path in gone:
                written.pop(path, None)
            written |= {path: changed[path].digest + stamp for path, stamp in staged.items()}
            self._cache.save(self._slot, "", written)
            return len(changed)

    def _work_folder(self) -> Path:
        folder = self._folder
        return (folder if is_fixed(folder) else folder.parent) / f".{folder.name}{disk.DRAFT}"

    def _last_touched(self) -> int | None:
        with suppress(FileNotFoundError):
            return self._folder.stat().st_ctime_ns
        return None

    def _current_survey(self) -> _Survey:
        """Take the survey that was made meanwhile, unless another build has written the folder since."""
        if self._early and self._early[0] == self._last_touched():
            return self._early[1]()
        return self._survey()

    def _survey(self) -> _Survey:
        written: _Written = self._cache.load(self._slot) or {}
        spared = {self._work_folder().name, _LOST}
        stamps = stamps_in(self._folder, spared, len(written) > _LARGE) if self._folder.exists() else {}
        altered = {path for path, stamp in stamps.items() if not written.get(path, "").endswith(stamp)}
        return _Survey(written.keys() - stamps.keys(), altered)


@contextmanager
def output_folder(folder: Path, cache: Cache) -> Iterator[OutputFolder]:
    """Open the folder before the site is built. Meanwhile, each file that it holds is checked for changes."""
    with ExitStack() as stack:
        output = OutputFolder(folder, cache)
        output.start_survey(stack)
        yield output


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
