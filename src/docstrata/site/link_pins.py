"""Pinning a release's links into a repository to that release's tag, as far as git shows that they hold."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import quote, unquote

from docstrata.core import git, urls
from docstrata.core.cache import Cache
from docstrata.core.remotes import Refs, Remote
from docstrata.site.repositories import CodeLink, Repository

_FORMER_DEFAULTS = ("master", "main")
"""Once the default branch is renamed, the hosts redirect its old name."""


class Target(NamedTuple):
    """What a link into a repository names."""

    ref: str
    """`HEAD` for the default branch, under whatever name."""
    path: str
    """As in the URL: percent-encoded, and with a slash in front unless it is empty."""


@dataclass(eq=False)
class Code:
    """What the cache knows of a repository: its refs, and the files of some of its commits."""

    repository: Repository
    remote: Remote
    refs: Refs
    release_refs: Mapping[str, str]
    """The tag or branch of each release whose commit has been fetched."""
    error: str = ""
    """Why the repository could not be asked, in which case `refs` are those of an earlier run, if any."""
    _trees: dict[str, tuple[dict[str, tuple[str, str]], set[str]]] = field(default_factory=dict)
    _line_counts: dict[str, int] = field(default_factory=dict)

    def target_of(self, link: CodeLink) -> Target | None:
        """Part a link's ref from its path. None means that the repository lists no such ref."""
        segments = link.place.split("/")
        for count in range(1, len(segments) + 1):
            written = "/".join(segments[:count])
            ref = unquote(written)
            branch = ref.removeprefix("refs/heads/")
            is_known = self.refs.resolve(ref) is not None
            if branch == self.refs.default_branch or (branch in _FORMER_DEFAULTS and not is_known):
                return Target("HEAD", link.place[len(written) :])
            if is_known:
                return Target(ref, link.place[len(written) :])
        return None

    def fault_at(self, ref: str, path: str, last_line: int) -> str:
        """Say what a fetched commit lacks of a link's path and lines. It is empty if nothing is lacking."""
        files, folders = self._tree(ref)
        path = unquote(path).strip("/")
        if not path or path in folders:
            return ""
        if path not in files:
            return "has no such path"
        mode, oid = files[path]
        if not last_line or not mode.startswith("100"):
            return ""
        if oid not in self._line_counts:
            self._line_counts[oid] = len((git.read_objects(self.remote.folder, [oid])[0] or b"").splitlines())
        lines = self._line_counts[oid]
        return f"has only {lines:,} lines in that file" if lines < last_line else ""

    def _tree(self, ref: str) -> tuple[dict[str, tuple[str, str]], set[str]]:
        if ref not in self._trees:
            files = git.list_tree(self.remote.folder, str(self.refs.resolve(ref)))
            self._trees[ref] = files, urls.folders_of(files)
        return self._trees[ref]


class Pin(NamedTuple):
    """The outcome for a release's link to the default branch."""

    url: str
    """The link to the release's ref, or the link as it was."""
    obstacle: str = ""
    """Why it stays as it was."""


def pin(code: Code, version: str, url: str) -> Pin | None:
    """Pin one link of a release. None means that it is no link to the repository's default branch."""
    link = code.repository.parse(url)
    target = code.target_of(link) if link else None
    if not link or not target or target.ref != "HEAD" or not code.repository.ref_of(version):
        return None
    ref = code.release_refs.get(version)
    if ref is None:
        return Pin(url, code.error or "the repository has no tag for the release")
    if fault := code.fault_at(ref, target.path, link.last_line):
        return Pin(url, f"the release's tag {fault}")
    # GitLab would look among the branches only.
    parameters = [pair for pair in link.query[1:].split("&") if pair and pair != "ref_type=heads"]
    query = "?" + "&".join(parameters) if parameters else ""
    return Pin(link.start + quote(ref, safe="/@+") + target.path + query + link.fragment)


def open_code(repository: Repository, cache: Cache, releases: Sequence[str], refresh: bool = False) -> Code:
    """Get each release's commit. The repository is asked only if the cache lacks a tag, or with `refresh`."""
    remote, slot = Remote.of(repository.url, cache), f"refs of {repository.url}"
    releases = [name for name in releases if repository.ref_of(name)]
    stored: tuple[Refs, set[str]] | None = cache.load(slot) if remote.folder.is_dir() else None
    known, fetched = stored or (Refs({}, ""), set())
    tags = (known.ids.get(f"refs/tags/{repository.ref_of(name)}") for name in releases)
    error = ""
    if refresh or not fetched.issuperset(tags):
        try:
            offered = remote.list_refs()
            commits = {str(offered.resolve(ref)) for ref in _refs_of(repository, releases, offered).values()}
            remote.fetch(commits)
        except git.GitError as failure:
            error = f"git cannot reach the repository ({str(failure).splitlines()[0]})"
        else:
            known, fetched = offered, fetched | commits
            cache.save(slot, "", (known, fetched))
    refs = _refs_of(repository, releases, known)
    usable = {name: ref for name, ref in refs.items() if known.resolve(ref) in fetched}
    return Code(repository, remote, known, usable, error)


def _refs_of(repository: Repository, releases: Sequence[str], refs: Refs) -> dict[str, str]:
    """Find each release's tag or branch. Of several that fit a `*`, the highest is taken."""
    found = {}
    for release in releases:
        wanted = repository.ref_of(release)
        if "*" in wanted:
            pattern = re.compile("refs/(?:tags|heads)/(" + re.escape(wanted).replace(r"\*", r"\d+") + ")")
            fitting = [match[1] for match in map(pattern.fullmatch, refs.ids) if match]
            wanted = max(fitting, key=lambda name: list(map(int, re.findall(r"\d+", name))), default="")
        if refs.resolve(wanted):
            found[release] = wanted
    return found
