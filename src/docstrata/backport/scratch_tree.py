"""A commit of the project in a folder of the cache, where it can be built without touching the work tree."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from docstrata.core import git
from docstrata.core.cache import Cache
from docstrata.core.locks import locked
from docstrata.core.settings import Settings


@contextmanager
def checked_out(settings: Settings, cache: Cache, commit: str) -> Iterator[tuple[Path, Cache]]:
    """Give the top of the copy, and a cache for building it. Only the files that differ are written again."""
    cache = cache.within("scratch")
    tree, index = cache.folder / "tree", cache.folder / "index"
    with locked(cache.folder / "lock"):
        git_dir = git.text(settings.project, "rev-parse", "--absolute-git-dir")
        # A run that was killed leaves git's lock behind, and files that the index does not list.
        stale = index.with_suffix(".lock")
        if stale.exists() or not (tree.is_dir() and index.is_file()):
            shutil.rmtree(tree, ignore_errors=True)
            index.unlink(missing_ok=True)
            stale.unlink(missing_ok=True)
        tree.mkdir(exist_ok=True)
        env = {"GIT_DIR": git_dir, "GIT_INDEX_FILE": str(index), "GIT_WORK_TREE": str(tree)}
        off = ("core.sparseCheckout", "core.splitIndex", "core.fsmonitor", "submodule.recurse")
        options = [word for name in off for word in ("-c", f"{name}=false")]
        try:
            git.run(tree, *options, "read-tree", "--reset", "-u", commit, env=env)
            git.run(tree, "clean", "-dfqx", env=env)
        except BaseException:
            index.unlink(missing_ok=True)
            raise
        # This makes the folder the top of a project of its own, in which versions from git can be found.
        (tree / ".git").write_bytes(os.fsencode(f"gitdir: {git_dir}\n"))
        try:
            yield tree, cache
        finally:
            with suppress(OSError):
                (tree / ".git").unlink()
