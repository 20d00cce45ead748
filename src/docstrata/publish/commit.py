"""Writing the commit through mike, straight into git's object store."""

import hashlib
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import chdir, contextmanager
from pathlib import Path
from urllib.parse import quote

from docstrata import git
from docstrata.built import Blob
from docstrata.cache import Cache
from docstrata.catalog.commit_files import Tree
from docstrata.findings import Failure
from docstrata.publish.branch import Branch

_NOBODY = {"NAME": "docstrata", "EMAIL": "docstrata@invalid"}
_IMPORT_CONFIG = "'pack.compression=1' 'core.ignoreCase=false'"


class Objects:
    """git's ids for the build's blobs, remembered between runs, and the blob behind each id."""

    def __init__(self, repository: Path, cache: Cache) -> None:
        self._cache = cache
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

    def save(self) -> None:
        self._cache.save("git ids", self._algorithm, {blob.digest: oid for oid, blob in self.blobs.items()})


def identity(repository: Path, role: str) -> dict[str, str]:
    """The variables that git needs to name an AUTHOR or COMMITTER: none, unless nobody is configured."""
    try:
        git.run(repository, "-c", "user.useConfigOnly=true", "var", f"GIT_{role}_IDENT")
    except git.GitError:
        return {f"GIT_{role}_{key}": value for key, value in _NOBODY.items()}
    return {}


def write_commit(
    branch: Branch, parents: Sequence[str], message: str, old: Tree, new: Tree, blobs: Mapping[str, Blob]
) -> str:
    """The branch moves last, and only forwards, so whatever stops this leaves it as it was."""
    from mike import git_utils

    class Commit(git_utils.Commit):  # type: ignore[misc]
        """mike's commit, with our parents and author, and with files that git already has."""

        def _start_commit(self, ref: str, text: bytes) -> None:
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

    stored = {oid for _, oid in old.values()}
    changed = [path for path, entry in new.items() if old.get(path) != entry]
    try:
        with (
            _for_import(branch.repository),
            Commit(branch.ref, os.fsencode(message), allow_empty=True) as commit,
        ):
            commit.delete_files([_as_ascii(path) for path in old if path not in new])
            for path in sorted(changed, key=_likeness):
                mode, oid = new[path]
                if oid in stored or oid not in blobs:
                    commit.add_stored(_as_ascii(path), mode, oid)
                else:
                    commit.add_file(git_utils.FileInfo(_as_ascii(path), blobs[oid].read()))
                    stored.add(oid)
    except (git_utils.GitError, BrokenPipeError) as error:
        raise Failure(f"cannot write the commit, so {branch.name} is unchanged: {error}") from None
    return git.text(branch.repository, "rev-parse", branch.ref)


def _as_ascii(path: str) -> str:
    """mike normalises Unicode on macOS and misquotes line ends; encoded, any path passes through it."""
    return quote(os.fsencode(path))


def _likeness(path: str) -> tuple[str, ...]:
    """git stores each blob as a change to the one before it, so a page's copies go side by side."""
    return path.rpartition(".")[2], *path.split("/")[::-1]


@contextmanager
def _for_import(repository: Path) -> Iterator[None]:
    """mike starts git in this process's folder and environment."""
    before = os.environ.get("GIT_CONFIG_PARAMETERS", "")
    os.environ["GIT_CONFIG_PARAMETERS"] = f"{before} {_IMPORT_CONFIG}".strip()
    try:
        with chdir(repository):
            yield
    finally:
        os.environ["GIT_CONFIG_PARAMETERS"] = before
