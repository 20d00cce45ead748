"""Writing the commit through mike, straight into git's object store."""

import hashlib
import os
import re
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir, contextmanager
from pathlib import Path
from urllib.parse import quote

from docstrata.core import git
from docstrata.core.blobs import Blob
from docstrata.core.cache import Cache
from docstrata.core.findings import Failure
from docstrata.publish.start import Start
from docstrata.releases.branch import Branch
from docstrata.sources.commit_files import Tree

_NOBODY = {"NAME": "docstrata", "EMAIL": "docstrata@invalid"}
_CONFIG = "GIT_CONFIG_PARAMETERS"
_IMPORT_CONFIG = "'pack.compression=1' 'core.ignoreCase=false' 'fastimport.unpackLimit=0'"
"""Unpacking a small commit into loose objects would compress each of them a second time."""

_UNCOMPRESSED = "'pack.compression=0' 'fastimport.unpackLimit=8'"
_PACKED = tuple(
    f".{kind}" for kind in ("png", "jpg", "jpeg", "gif", "webp", "avif", "mp4", "webm", "woff2", "gz", "zip")
)
_BATCH_BYTES = 32_000_000


class Objects:
    """git's ids for the build's blobs, remembered between runs, and the blob behind each id."""

    def __init__(self, repository: Path, cache: Cache) -> None:
        self._repository, self._cache = repository, cache
        self._algorithm = git.text(repository, "rev-parse", "--show-object-format")
        self._known: dict[str, str] = cache.load("git ids", self._algorithm) or {}
        self.blobs: dict[str, Blob] = {}

    def entry(self, blob: Blob) -> tuple[str, str]:
        if not (oid := self._known.get(blob.digest)):
            state = hashlib.new(self._algorithm, b"blob %d\0" % blob.size, usedforsecurity=False)
            state.update(blob.read())
            oid = self._known[blob.digest] = state.hexdigest()
        self.blobs[oid] = blob
        return "100644", oid

    def sizes(self, files: Tree) -> dict[str, int]:
        """Return the size of each file. git is asked only about those that this run did not build."""
        sizes = {oid: blob.size for oid, blob in self.blobs.items()}
        stored = {oid for mode, oid in files.values() if oid not in sizes and mode != git.SUBMODULE}
        question = "".join(f"{oid}\n" for oid in stored).encode()
        answer = git.run(self._repository, "cat-file", "--batch-check", "--buffer", stdin=question).decode()
        sizes |= {row[0]: int(row[2]) for row in map(str.split, answer.splitlines()) if len(row) == 3}
        return {path: sizes.get(oid, 0) for path, (_, oid) in files.items()}

    def save(self) -> None:
        self._cache.save("git ids", self._algorithm, {blob.digest: oid for oid, blob in self.blobs.items()})


def identity(repository: Path, role: str) -> dict[str, str]:
    """Return the variables that git needs to name an AUTHOR or COMMITTER, if nobody is configured."""
    try:
        git.run(repository, "-c", "user.useConfigOnly=true", "var", f"GIT_{role}_IDENT")
    except git.GitError:
        return {f"GIT_{role}_{key}": value for key, value in _NOBODY.items()}
    return {}


def write_commit(branch: Branch, start: Start, message: str, new: Tree, blobs: Mapping[str, Blob]) -> str:
    """Commit the files. The branch moves last, so whatever stops this leaves it as it was."""
    from mike import git_utils

    parents, old = start.parents, start.parent_files
    if git.commit_of(branch.repository, branch.ref) != start.local:
        raise Failure(f"somebody committed to the local {branch.name} meanwhile; publish again")

    class Commit(git_utils.Commit):  # type: ignore[misc]
        """mike's commit, with our parents and author, and with files that git already has."""

        def _start_commit(self, ref: str, text: bytes) -> None:
            if start.local and start.local not in parents:
                self._write("feature force\n")
            self._write(f"commit {ref}\n")
            for role in ("AUTHOR", "COMMITTER"):
                who = git.run(
                    branch.repository, "var", f"GIT_{role}_IDENT", env=identity(branch.repository, role)
                )
                self._write(f"{role.lower()} ".encode() + who)
            self._write_data(text)
            for verb, parent in zip(("from", "merge"), parents, strict=False):
                self._write(f"{verb} {parent}\n")

        @staticmethod
        def _escape_path(path: str) -> str:
            return '"' + re.sub("%(..)", lambda match: f"\\{int(match[1], 16):03o}", path) + '"'

        def add_stored(self, path: str, mode: str, oid: str) -> None:
            self._write(f"M {mode} {oid} {self._escape_path(path)}\n")

    changed = sorted((path for path, entry in new.items() if old.get(path) != entry), key=_likeness)
    unwritten = ({new[path][1] for path in changed} & blobs.keys()) - {oid for _, oid in old.values()}
    packed = {new[path][1] for path in changed if path.endswith(_PACKED)} & unwritten
    unwritten -= packed
    try:
        with (
            _for_import(branch.repository),
            ThreadPoolExecutor(1) as pool,
            Commit(branch.ref, os.fsencode(message), allow_empty=True) as commit,
        ):
            storing = pool.submit(_store_as_they_are, branch.repository, [blobs[oid] for oid in packed])
            commit.delete_files([_as_ascii(path) for path in old if path not in new])
            references = []
            for path in changed:
                if (oid := new[path][1]) in unwritten:
                    commit.add_file(git_utils.FileInfo(_as_ascii(path), blobs[oid].read()))
                    unwritten.remove(oid)
                else:
                    references.append(path)
            storing.result()
            for path in references:
                commit.add_stored(_as_ascii(path), *new[path])
    except (git_utils.GitError, git.GitError, BrokenPipeError) as error:
        raise Failure(f"cannot write the commit, so {branch.name} is unchanged: {error}") from None
    return git.text(branch.repository, "rev-parse", branch.ref)


def _store_as_they_are(repository: Path, blobs: list[Blob]) -> None:
    """Store blobs without compressing them.

    Images and archives shrink no further, and trying would take most of a first publish.
    """
    batch, size = [], 0
    for count, blob in enumerate(blobs, 1):
        batch += [b"blob\ndata %d\n" % blob.size, blob.read()]
        if (size := size + blob.size) > _BATCH_BYTES or count == len(blobs):
            stream, env = b"".join([*batch, b"done\n"]), {_CONFIG: f"{os.environ[_CONFIG]} {_UNCOMPRESSED}"}
            git.run(repository, "fast-import", "--depth=0", "--quiet", "--done", stdin=stream, env=env)
            batch, size = [], 0


def _as_ascii(path: str) -> str:
    """Percent-encode a path.

    mike normalises Unicode on macOS and misquotes line ends; encoded, any path passes through it.
    """
    return quote(os.fsencode(path))


def _likeness(path: str) -> tuple[str, ...]:
    """Return the key by which paths are ordered in a commit.

    git stores each blob as a change to the one before it, so a page's copies go side by side.
    """
    return path.rpartition(".")[2], *path.split("/")[::-1]


@contextmanager
def _for_import(repository: Path) -> Iterator[None]:
    """Set the folder and the environment for `git fast-import`.

    mike starts git in this process's folder and environment.
    """
    before = os.environ.get(_CONFIG, "")
    os.environ[_CONFIG] = f"{before} {_IMPORT_CONFIG}".strip()
    try:
        with chdir(repository):
            yield
    finally:
        os.environ[_CONFIG] = before
