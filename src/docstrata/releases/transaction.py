"""A series of changes to the project's files that is undone as a whole if one of them fails."""

import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from docstrata.core import disk
from docstrata.core.edits import Change, write_changes


@dataclass(frozen=True)
class FolderCopy:
    """An exact copy of a folder, symlinks included, but for some files."""

    source: Path
    left_out: set[Path]

    def write_to(self, destination: Path) -> None:
        def skipped(folder: str, names: list[str]) -> list[str]:
            return [name for name in names if Path(folder, name) in self.left_out]

        shutil.copytree(self.source, destination, symlinks=True, ignore=skipped)


class Transaction:
    """Makes changes that can be undone. Each is atomic, so a killed run leaves whole files and folders."""

    def __init__(self, scratch: Path, undo: ExitStack) -> None:
        self._scratch, self._undo = scratch, undo
        self.touched: list[Path] = []

    def write(self, changes: Iterable[Change]) -> None:
        for change in changes:
            write_changes([change])
            self._undo.callback(_restore, change)
            self.touched.append(change.path)

    def create_folder(self, folder: Path, contents: Mapping[str, bytes | Path] | FolderCopy) -> None:
        """Fill a folder with these files, or with a copy of another. One that exists is left alone."""
        if folder.exists():
            return
        staged = self._empty_place("draft")
        self._undo.callback(shutil.rmtree, staged, ignore_errors=True)
        if isinstance(contents, FolderCopy):
            contents.write_to(staged)
        else:
            staged.mkdir()
            for path, content in contents.items():
                (staged / path).parent.mkdir(parents=True, exist_ok=True)
                if isinstance(content, Path):
                    shutil.copy(content, staged / path)
                else:
                    (staged / path).write_bytes(content)
        staged.rename(folder)
        self._undo.callback(folder.rename, staged)
        self.touched.append(folder)

    def delete(self, paths: Iterable[Path]) -> None:
        """Move files and folders aside. They are gone once the transaction has succeeded."""
        for path in paths:
            if path.exists():
                aside = self._empty_place(disk.digest(str(path))) / "deleted"
                aside.parent.mkdir()
                path.rename(aside)
                self._undo.callback(aside.rename, path)
                self.touched.append(path)

    def _empty_place(self, name: str) -> Path:
        shutil.rmtree(self._scratch / name, ignore_errors=True)
        return self._scratch / name


@contextmanager
def transaction(scratch: Path) -> Iterator[Transaction]:
    """Undo the block's changes if it fails. The folder `scratch` exists only meanwhile, or after a kill."""
    was_killed = scratch.is_dir()
    try:
        with ExitStack() as undo:
            disk.write_atomic(scratch / ".gitignore", b"*\n")
            yield Transaction(scratch, undo)
            undo.pop_all()
    except BaseException:
        # What could not be moved back is still in there.
        if not was_killed and not any(scratch.glob("*/deleted")):
            _clear(scratch)
        raise
    _clear(scratch)


def _clear(scratch: Path) -> None:
    """Remove the scratch folder, and its parent if that was made for it alone."""
    shutil.rmtree(scratch, ignore_errors=True)
    with suppress(OSError):
        scratch.parent.rmdir()


def _restore(change: Change) -> None:
    with suppress(OSError):
        if change.old is None:
            change.path.unlink()
        else:
            disk.write_atomic(change.path, change.old)
