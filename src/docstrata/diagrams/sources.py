"""The files of a code base: a folder on disk, or one commit of a local or remote git repository."""

import os
import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Protocol

from docstrata.core import disk, git
from docstrata.core.cache import Cache
from docstrata.core.findings import Failure, Finding
from docstrata.core.locks import locked
from docstrata.diagrams import limits

_REMOTE = re.compile(r"[a-z+]+://|[\w.-]+@[\w.-]+:")
_FETCH_ENV = {"GIT_TERMINAL_PROMPT": "0", "GIT_ALLOW_PROTOCOL": "https:http:ssh:git:file"}


class Tree(Protocol):
    """Paths have forward slashes, and start at the top of the repository or of the disk."""

    def locate(self, file: str) -> str:
        """The path of a file that is given from the source's own folder."""

    def name(self, path: str) -> str:
        """As findings name it."""

    def files_in(self, folder: str) -> list[str]: ...

    def read(self, paths: list[str]) -> list[bytes]: ...


def exists(tree: Tree, path: str) -> bool:
    return path in tree.files_in(posixpath.dirname(path))


def read_text(tree: Tree, path: str) -> str:
    return disk.clean(disk.decode(tree.read([path])[0], tree.name(path)))


def folders_above(path: str) -> list[str]:
    """Nearest first."""
    folders = []
    while (parent := posixpath.dirname(path)) != path:
        folders.append(path := parent)
    return folders


@dataclass(frozen=True)
class Folder:
    root: Path
    named_from: Path

    def locate(self, file: str) -> str:
        return Path(os.path.abspath(self.root / file)).as_posix()

    def name(self, path: str) -> str:
        return disk.relative(path, self.named_from)

    def files_in(self, folder: str) -> list[str]:
        try:
            with os.scandir(folder) as entries:
                return sorted(posixpath.join(folder, entry.name) for entry in entries if entry.is_file())
        except (OSError, ValueError):
            return []

    def read(self, paths: list[str]) -> list[bytes]:
        return [disk.read_bytes(path, self.name(path), limits.SOURCE_BYTES) for path in paths]


@dataclass(frozen=True)
class Commit:
    repository: Path
    prefix: str
    id: str
    ref: str
    blobs: dict[str, bytes] = field(compare=False)
    """By object id. The commits of one repository share it, as most files stay from release to release."""

    @cached_property
    def _folders(self) -> dict[str, dict[str, str]]:
        folders: dict[str, dict[str, str]] = {}
        for path, (mode, oid) in git.list_tree(self.repository, self.id).items():
            if mode.startswith("100"):
                folders.setdefault(path.rpartition("/")[0], {})[path] = oid
        return folders

    def locate(self, file: str) -> str:
        return posixpath.normpath(self.prefix + file)

    def name(self, path: str) -> str:
        return f"{self.ref}:{path}"

    def files_in(self, folder: str) -> list[str]:
        return list(self._folders.get(folder, ()))

    def read(self, paths: list[str]) -> list[bytes]:
        ids = {self._folders[posixpath.dirname(path)][path]: path for path in paths}
        if wanted := [oid for oid in ids if oid not in self.blobs]:
            for oid, content in zip(wanted, git.read_objects(self.repository, wanted), strict=True):
                if content is None:
                    raise Failure(Finding(self.name(ids[oid]), 1, "the clone lacks this file's content"))
                disk.check_size(len(content), self.name(ids[oid]), limits.SOURCE_BYTES)
                self.blobs[oid] = content
        return [self.blobs[self._folders[posixpath.dirname(path)][path]] for path in paths]


def is_remote(source: str) -> bool:
    return bool(_REMOTE.match(source))


def open_source(source: str, refs: Iterable[str], root: Path, cache: Cache | None) -> dict[str, Tree]:
    """The tree of each ref that exists. The empty ref is the work tree, or HEAD where there is none."""
    refs = sorted(set(refs))
    if is_remote(source):
        assert cache
        repository = cache.folder / "diagram-sources" / disk.digest(source)
        with locked(repository.with_suffix(".lock")):
            return _commits(repository, "", _fetch(repository, source, refs))
    if not (folder := root / os.path.expanduser(source)).is_dir():
        raise Failure(f"there is no folder {source}")
    trees: dict[str, Tree] = {}
    if "" in refs and not ((folder / "HEAD").is_file() and (folder / "objects").is_dir()):
        trees[refs.pop(0)] = Folder(folder, root)
    if refs:
        prefix = git.text(folder, "rev-parse", "--show-prefix")
        # A fresh clone has its other branches only as those of its remote.
        names = {ref: [ref, f"refs/remotes/origin/{ref}"] if ref else ["HEAD"] for ref in refs}
        trees |= _commits(folder, prefix, names)
    return trees


def _commits(repository: Path, prefix: str, names: dict[str, list[str]]) -> dict[str, Tree]:
    asked = [(ref, name) for ref, spellings in names.items() for name in spellings]
    request = "".join(f"{name}^{{commit}}\n" for _, name in asked).encode()
    answers = git.run(repository, "cat-file", "--batch-check", stdin=request).decode().splitlines()
    blobs: dict[str, bytes] = {}
    trees: dict[str, Tree] = {}
    for (ref, _), answer in zip(asked, answers, strict=False):
        if found := re.fullmatch(r"([0-9a-f]+) commit \d+", answer):
            trees.setdefault(ref, Commit(repository, prefix, found[1], ref or "HEAD", blobs))
    return trees


def _fetch(repository: Path, url: str, refs: list[str]) -> dict[str, list[str]]:
    """One shallow fetch of the commits that the cache lacks. Gives the id of each ref that the remote has."""
    repository.mkdir(parents=True, exist_ok=True)
    git.run(repository, "init", "--bare", "--quiet")
    for stale in repository.glob("*.lock"):
        stale.unlink()
    listing = git.run(
        repository, "ls-remote", "--", url, "HEAD", "refs/tags/*", "refs/heads/*", env=_FETCH_ENV
    )
    offered = {name: oid for oid, name in map(str.split, listing.decode(errors="replace").splitlines())}
    ids = {}
    for ref in refs:
        spellings = (ref or "HEAD", f"refs/tags/{ref}", f"refs/heads/{ref}")
        if oid := next((offered[name] for name in spellings if name in offered), None):
            ids[ref] = oid
        elif git.is_object_id(ref):
            ids[ref] = ref
    # Only a ref shows that a commit arrived whole.
    held = git.text(repository, "for-each-ref", "--format=%(objectname)").split()
    if missing := [f"+{oid}:refs/fetched/{oid}" for oid in sorted(set(ids.values()) - set(held))]:
        quietly = "--quiet", "--no-tags", "--no-auto-gc", "--depth=1"
        git.run(repository, "fetch", *quietly, "--", url, *missing, env=_FETCH_ENV)
    return {ref: [oid] for ref, oid in ids.items()}
