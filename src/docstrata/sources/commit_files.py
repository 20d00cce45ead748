"""A commit's files as a plain folder, with each symlink replaced by what it leads to."""

import os
import posixpath
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from docstrata.core import git, limits
from docstrata.core.cache import Cache
from docstrata.core.git import SUBMODULE, SYMLINK
from docstrata.core.locks import locked

_UNUSED_FOR_SECONDS = 30 * 24 * 3600
_UNFINISHED = "draft-"
"""The start of the name of a folder that is still being written."""
Tree = dict[str, tuple[str, str]]
"""Each file's mode and object id, by its path from the top of the repository."""


def extracted(
    repository: Path, cache: Cache, commit: str, name: str, choose: Callable[[Tree], Iterable[str]]
) -> Path:
    """Return a folder in the cache with the chosen files. It is made once for a name, and appears whole."""
    folder = cache.folder / "commits" / f"{commit[:16]}-{name[:8]}"
    if _is_whole(cache, folder):
        os.utime(folder)
        return folder
    with locked(cache.folder / "commits.lock"):
        if not _is_whole(cache, folder):
            tree = _without_symlinks(repository, git.list_tree(repository, commit))
            _write(repository, tree, set(choose(tree)), folder)
            cache.save(f"commits/{folder.name}", "", _sizes(folder))
    return folder


def is_checkout(cache: Cache, location: str) -> bool:
    """Tell whether a file lies in the cache. git ignores all of that, though such a file came from git."""
    return location.startswith(os.path.join(cache.folder, ""))


def below(tree: Iterable[str], folder: str) -> list[str]:
    start = "" if folder in ("", ".") else folder + "/"
    return [path for path in tree if path.startswith(start)]


def _is_whole(cache: Cache, folder: Path) -> bool:
    """Tell whether every extracted file is still there at its full size. Plugins may have added others."""
    sizes = cache.load(f"commits/{folder.name}")
    try:
        return sizes is not None and all(
            os.path.getsize(f"{folder}/{p}") == size for p, size in sizes.items()
        )
    except OSError:
        return False


def _sizes(folder: Path) -> dict[str, int]:
    return {str(p.relative_to(folder)): p.stat().st_size for p in folder.rglob("*") if p.is_file()}


def _without_symlinks(repository: Path, tree: Tree) -> Tree:
    """Replace each symlink by its target's files. One that leads nowhere, or to its own folder, stays."""
    ids = sorted({oid for mode, oid in tree.values() if mode == SYMLINK})
    targets = dict(zip(ids, git.read_objects(repository, ids), strict=True))
    links = {
        path: posixpath.normpath(posixpath.join(posixpath.dirname(path), os.fsdecode(targets[oid] or b"")))
        for path, (mode, oid) in tree.items()
        if mode == SYMLINK
    }
    for _ in range(limits.INCLUDE_DEPTH):
        for path, target in list(links.items()):
            files = [target] if target in tree else below(tree, target)
            if files and len(tree) < limits.DATA_VALUES and not any(file in links for file in files):
                del tree[path], links[path]
                start = 0 if target == "." else len(target)
                tree |= {path + file[start:]: tree[file] for file in files}
    return tree


def _write(repository: Path, tree: Tree, paths: set[str], folder: Path) -> None:
    """Write the files with git's own checkout, which vets the paths and runs filters such as LFS."""
    plain = {path for path in tree if tree[path][0] not in (SUBMODULE, SYMLINK)}
    paths = (paths | {path for path in plain if posixpath.basename(path) == ".gitattributes"}) & plain
    entries = b"".join(os.fsencode(f"{' '.join(tree[path])}\t{path}\0") for path in sorted(paths))
    folder.parent.mkdir(parents=True, exist_ok=True)
    for other in filter(Path.is_dir, folder.parent.iterdir()):
        is_stale = time.time() - other.stat().st_mtime > _UNUSED_FOR_SECONDS
        if other == folder or is_stale or other.name.startswith(_UNFINISHED):
            shutil.rmtree(other, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=_UNFINISHED, dir=folder.parent) as scratch:
        files = Path(scratch, "files")
        files.mkdir()
        env = {
            "GIT_DIR": git.text(repository, "rev-parse", "--absolute-git-dir"),
            "GIT_INDEX_FILE": f"{scratch}/index",
            "GIT_WORK_TREE": str(files),
        }
        as_stored = "-c", "core.autocrlf=false", "-c", "core.eol=lf", "-c", "core.splitIndex=false"
        git.run(files, *as_stored, "update-index", "-z", "--index-info", stdin=entries, env=env)
        git.run(files, *as_stored, "checkout-index", "--all", env=env)
        files.rename(folder)
