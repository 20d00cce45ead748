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
from docstrata.core.remotes import Remote
from docstrata.diagrams import limits

_REMOTE = re.compile(r"[a-z+]+://|[\w.-]+@[\w.-]+:")
_FOREIGN_FOLDERS = {"node_modules", "vendor", "third_party", "site-packages", "__pycache__", "testdata"}
SIDE_FOLDERS = {"test", "tests", "__tests__", "__mocks__", "fixtures", "build", "dist", "target", "site"}
"""The usual folders of tests and of build output, whose code is no part of a project's machines."""
_TEST_FILE = re.compile(r"^test_|^conftest\.|_(unit)?tests?\.|\.(test|spec)\.|[a-z](Tests?|IT)\.|^Test[A-Z]")


class Tree(Protocol):
    """A code base. Paths have forward slashes, and start at the top of the repository or the disk."""

    def locate(self, file: str) -> str:
        """Return the path of a file that is given from the source's own folder."""

    def name(self, path: str) -> str:
        """Return the name that findings give to a file."""

    def top(self, path: str) -> str:
        """Return the folder of the project that has a file: its repository, or else the source."""

    def files_in(self, folder: str) -> list[str]: ...

    def files_below(self, folder: str) -> list[str]:
        """Return the files at any depth, without hidden folders and other projects' code."""

    def read(self, paths: list[str]) -> list[bytes]: ...

    def containing(self, paths: list[str], needle: bytes) -> list[str]:
        """Return those of the files that have these bytes in them."""


def exists(tree: Tree, path: str) -> bool:
    return path in tree.files_in(posixpath.dirname(path))


def read_text(tree: Tree, path: str) -> str:
    return disk.clean(disk.decode(tree.read([path])[0], tree.name(path)))


def folders_above(path: str) -> list[str]:
    """Return the folders around a path, nearest first."""
    folders = []
    while posixpath.dirname(path) != path:
        path = posixpath.dirname(path)
        folders.append(path)
    return folders


def go_module_of(tree: Tree, path: str) -> tuple[str, str]:
    """Return the name and the folder of the Go module that has a file. Both are empty if there is none."""
    for folder in folders_above(path):
        file = posixpath.join(folder, "go.mod")
        if exists(tree, file):
            name = re.search(r'^\s*module\s+"?([^\s"]+)', read_text(tree, file), re.MULTILINE)
            return name[1] if name else "", folder
    return "", ""


def is_test(path: str) -> bool:
    return bool(_TEST_FILE.search(posixpath.basename(path)))


def _is_own_folder(name: str) -> bool:
    return not name.startswith(".") and name not in _FOREIGN_FOLDERS


@dataclass(frozen=True)
class Folder:
    """A work tree, or any other folder on disk."""

    root: Path
    named_from: Path
    _contents: dict[str, bytes] = field(default_factory=dict, compare=False)
    _listings: dict[str, list[str]] = field(default_factory=dict, compare=False)

    def top(self, path: str) -> str:
        source, folder = Path(self.locate(".")), Path(path).parent
        return (disk.work_tree(folder) or (source if folder.is_relative_to(source) else folder)).as_posix()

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

    def files_below(self, folder: str) -> list[str]:
        if folder not in self._listings:
            self._listings[folder] = self._walk(folder)
        return self._listings[folder]

    def _walk(self, folder: str) -> list[str]:
        paths = []
        for place, folders, files in os.walk(folder):
            is_virtual_env = "pyvenv.cfg" in files
            folders[:] = [] if is_virtual_env else sorted(filter(_is_own_folder, folders))
            paths += [Path(place, file).as_posix() for file in sorted(files)]
        return [path for path in paths if os.path.isfile(path)]

    def read(self, paths: list[str]) -> list[bytes]:
        return [disk.read_bytes(path, self.name(path), limits.SOURCE_BYTES) for path in paths]

    def containing(self, paths: list[str], needle: bytes) -> list[str]:
        for path in paths:
            if path not in self._contents:
                self._contents[path] = disk.read_bytes(path, self.name(path))
        return [path for path in paths if needle in self._contents[path]]


@dataclass(frozen=True)
class Commit:
    """One commit of a git repository."""

    repository: Path
    prefix: str
    """The source's folder within the repository."""
    id: str
    ref: str
    blobs: dict[str, bytes] = field(compare=False)
    """Contents by object id. A repository's commits share them, as most files stay between releases."""

    @cached_property
    def _folders(self) -> dict[str, dict[str, str]]:
        folders: dict[str, dict[str, str]] = {}
        for path, (mode, oid) in git.list_tree(self.repository, self.id).items():
            if mode.startswith("100"):
                folders.setdefault(path.rpartition("/")[0], {})[path] = oid
        return folders

    def top(self, path: str) -> str:
        return ""

    def locate(self, file: str) -> str:
        return posixpath.normpath(self.prefix + file)

    def name(self, path: str) -> str:
        return f"{self.ref}:{path}"

    def files_in(self, folder: str) -> list[str]:
        return list(self._folders.get(folder, ()))

    def files_below(self, folder: str) -> list[str]:
        paths: list[str] = []
        for place, files in self._folders.items():
            inner = f"{place}/".removeprefix(f"{folder}/")
            if (not folder or inner != f"{place}/") and all(map(_is_own_folder, inner.split("/"))):
                paths += files
        return paths

    def read(self, paths: list[str]) -> list[bytes]:
        contents = self._contents(paths)
        for path, content in zip(paths, contents, strict=True):
            disk.check_size(len(content), self.name(path), limits.SOURCE_BYTES)
        return contents

    def containing(self, paths: list[str], needle: bytes) -> list[str]:
        return [path for path, content in zip(paths, self._contents(paths), strict=True) if needle in content]

    def _contents(self, paths: list[str]) -> list[bytes]:
        ids = [self._folders[posixpath.dirname(path)][path] for path in paths]
        wanted = {oid: path for oid, path in zip(ids, paths, strict=True) if oid not in self.blobs}
        if wanted:
            for oid, content in zip(wanted, git.read_objects(self.repository, list(wanted)), strict=True):
                if content is None:
                    raise Failure(Finding(self.name(wanted[oid]), 1, "the clone lacks this file's content"))
                self.blobs[oid] = content
        return [self.blobs[oid] for oid in ids]


def is_remote(source: str) -> bool:
    return bool(_REMOTE.match(source))


def open_source(source: str, refs: Iterable[str], root: Path, cache: Cache | None) -> dict[str, Tree]:
    """Return the tree of each ref that exists. The empty ref is the work tree, or else HEAD."""
    refs = sorted(set(refs))
    if is_remote(source):
        assert cache
        remote = Remote.of(source, cache)
        offered = remote.list_refs()
        ids = {ref: offered.resolve(ref or "HEAD") for ref in refs}
        remote.fetch([oid for oid in ids.values() if oid])
        return _commits(remote.folder, "", {ref: [oid] for ref, oid in ids.items() if oid})
    folder = root / os.path.expanduser(source)
    if not folder.is_dir():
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
    """Return a tree for each ref, from the first of its spellings that names a commit."""
    asked = [(ref, name) for ref, spellings in names.items() for name in spellings]
    request = "".join(f"{name}^{{commit}}\n" for _, name in asked).encode()
    answers = git.run(repository, "cat-file", "--batch-check", stdin=request).decode().splitlines()
    blobs: dict[str, bytes] = {}
    trees: dict[str, Tree] = {}
    for (ref, _), answer in zip(asked, answers, strict=False):
        if found := re.fullmatch(r"([0-9a-f]+) commit \d+", answer):
            trees.setdefault(ref, Commit(repository, prefix, found[1], ref or "HEAD", blobs))
    return trees
