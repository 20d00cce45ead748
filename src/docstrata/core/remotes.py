"""Single commits of other git repositories, fetched into the cache."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from docstrata.core import disk, git
from docstrata.core.cache import Cache
from docstrata.core.locks import locked

_PATIENCE_SECONDS = 30
"""A server that sends nothing for this long is given up."""
_ENV = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ALLOW_PROTOCOL": "https:http:ssh:git:file",
    "GIT_HTTP_LOW_SPEED_LIMIT": "1",
    "GIT_HTTP_LOW_SPEED_TIME": str(_PATIENCE_SECONDS),
}


class Refs(NamedTuple):
    """The tags and branches that a repository offered when it was asked."""

    ids: Mapping[str, str]
    """Object ids by full name, such as `HEAD` or `refs/tags/v1.4.0`."""
    default_branch: str

    def resolve(self, ref: str) -> str | None:
        """Return the object id of a tag, a branch or a full commit id, or None if there is no such ref."""
        for name in (ref, f"refs/tags/{ref}", f"refs/heads/{ref}"):
            if name in self.ids:
                return self.ids[name]
        return ref if git.is_object_id(ref) else None


class Remote(NamedTuple):
    url: str
    folder: Path
    """The bare repository in the cache that holds the fetched commits."""

    @staticmethod
    def of(url: str, cache: Cache) -> "Remote":
        return Remote(url, cache.folder / "remotes" / disk.digest(url))

    def list_refs(self) -> Refs:
        """Ask the repository for its tags and branches."""
        with locked(self.folder.with_suffix(".lock")):
            self._create()
        patterns = "HEAD", "refs/tags/*", "refs/heads/*"
        arguments = "ls-remote", "--symref", "--", self.url, *patterns
        listing = git.run(self.folder, *arguments, env=_ENV, timeout=_PATIENCE_SECONDS)
        ids, default_branch = {}, ""
        for line in listing.decode(errors="replace").splitlines():
            value, _, name = line.partition("\t")
            if not value.startswith("ref: "):
                ids[name] = value
            elif name == "HEAD":
                default_branch = value.removeprefix("ref: refs/heads/")
        return Refs(ids, default_branch)

    def fetch(self, ids: Iterable[str]) -> None:
        """Fetch those of the commits that the cache lacks, all at once and without their history."""
        with locked(self.folder.with_suffix(".lock")):
            self._create()
            # Only a ref shows that a commit arrived whole.
            held = git.text(self.folder, "for-each-ref", "--format=%(objectname)").split()
            missing = [f"+{oid}:refs/fetched/{oid}" for oid in sorted(set(ids) - set(held))]
            if missing:
                options = "--quiet", "--no-tags", "--no-auto-gc", "--depth=1"
                git.run(self.folder, "fetch", *options, "--", self.url, *missing, env=_ENV)

    def _create(self) -> None:
        if not (self.folder / "objects").is_dir():
            self.folder.mkdir(parents=True, exist_ok=True)
            git.run(self.folder, "init", "--bare", "--quiet")
        for left_by_a_killed_run in self.folder.glob("*.lock"):
            left_by_a_killed_run.unlink()
