"""The `repositories` setting, and the URLs under which GitHub and GitLab show a repository's files."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from docstrata.core.settings import Section, Settings

_REPOSITORY_URL = re.compile(r"https?://(?:www\.)?([^/@\s]+)/([^\s?#]+?)(?:\.git)?/?", re.IGNORECASE)
_NO_REF = re.compile(r"^[-+]|[\s:?\[\\^~]")
_LINES = re.compile(r"#L(\d{1,9})(?:C\d+)?(?:-L?(\d{1,9})(?:C\d+)?)?")


class CodeLink(NamedTuple):
    """A link to a file or a folder of a repository, cut into parts that join to the same URL again."""

    start: str
    """Such as `https://github.com/example/core/blob/`."""
    place: str
    """The ref and the path. Only the repository can tell where a ref with slashes ends."""
    query: str
    fragment: str

    @property
    def last_line(self) -> int:
        """Return the highest line number that the fragment names, or 0."""
        lines = _LINES.fullmatch(self.fragment)
        return max(int(lines[1]), int(lines[2] or 0)) if lines else 0


@dataclass(frozen=True)
class Repository:
    url: str
    host: str
    path: str
    ref: str
    """Each release's tag or branch. `{version}` stands for the release's name, and `*` for a number."""
    versions: Mapping[str, str]
    """The refs of single releases. An empty one turns pinning off."""

    def ref_of(self, version: str) -> str:
        return self.versions.get(version, self.ref).replace("{version}", version)

    def parse(self, url: str) -> CodeLink | None:
        """Cut up a link to one of this repository's files or folders. Any other URL gives None."""
        match = self._code_link.fullmatch(url)
        return CodeLink(*match.groups()) if match else None

    @cached_property
    def _code_link(self) -> re.Pattern[str]:
        path = re.escape(self.path)
        starts = rf"(?:www\.)?{re.escape(self.host)}/{path}/(?:-/)?(?:blob|tree|raw|blame)/"
        if self.host == "github.com":
            starts += rf"|raw\.githubusercontent\.com/{path}/"
        return re.compile(rf"((?:https?:)?//(?:{starts}))([^?#]+)([^#]*)(.*)", re.IGNORECASE | re.DOTALL)


def read_repositories(settings: Settings) -> list[Repository]:
    section = settings.options.section("repositories")
    repositories = []
    for url in section.values:
        parts = _REPOSITORY_URL.fullmatch(str(url))
        if not parts:
            raise section.error(url, "must be a repository's URL, such as https://github.com/example/core")
        entry = section.section(url)
        entry.allow_only({"ref", "versions"})
        ref = _read_ref(entry, "ref") or "v{version}"
        if "{version}" not in ref:
            raise entry.error("ref", "must hold {version}; give the ref of a single version under `versions`")
        versions = entry.section("versions")
        for name in versions.values:
            if not isinstance(name, str):
                raise versions.error(name, "must be in quotes, as it is the name of a version")
        refs = {name: _read_ref(versions, name) for name in versions.values}
        repositories.append(Repository(url, parts[1].lower(), parts[2], ref, refs))
    return repositories


def _read_ref(section: Section, key: str) -> str:
    ref = section.get(key, str, "")
    if _NO_REF.search(ref):
        raise section.error(key, f"is no tag, branch or commit: {ref!r}")
    return ref
