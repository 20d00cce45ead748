"""The record on the branch of which files are ours, and of what each release was built from.

Each prefix has its own. Format 1 lacks `releases` and `findings`, and is otherwise the same.
"""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from docstrata.core import disk
from docstrata.core.findings import Failure, Finding

MANIFEST_FILE = ".docstrata.json"
FORMAT = 2


@dataclass(frozen=True)
class Labels:
    """How a release appears in the selector."""

    title: str
    aliases: tuple[str, ...]
    hidden: bool


@dataclass(frozen=True)
class Release:
    """What the last publish knew of a release that has sources. The branch is public, and so is this."""

    sources: str
    """The part of its key that covers its own sources."""
    site: str
    """The part of its key that covers today's site settings and theme."""
    reads: tuple[str, ...]
    """The tracked files outside its folder that its build was seen to read."""
    generated: tuple[str, ...] | None
    """The URLs of its pages that came from no tracked source file, or None if that is not known."""
    labels: Labels
    """As the settings gave them. What the branch has beyond these, somebody set with mike."""
    held: str = ""
    """Why the build for this key was not published, if it was not."""


@dataclass(frozen=True)
class Manifest:
    versions: Mapping[str, list[str]] = field(default_factory=dict)
    """Each version that we built, with the shared files that it uses."""
    files: Mapping[str, str] = field(default_factory=dict)
    """Our files. A version's own have an empty text. The others have the start of their object id, which
    tells whether somebody has replaced one."""
    retired: Mapping[str, str] = field(default_factory=dict)
    """Pages of removed versions and of the site before ours, each with the URL to seek a successor near."""
    releases: Mapping[str, Release] = field(default_factory=dict)
    findings: Mapping[str, str] = field(default_factory=dict)
    """The digests of each version's findings, joined by spaces, so that a publish can show the new ones."""

    def dumps(self) -> bytes:
        releases = {name: asdict(release) for name, release in self.releases.items()}
        values = vars(self) | {"format": FORMAT, "releases": releases}
        # Each entry gets a line, for git's diffs. With `indent`, json would take much longer.
        return json.dumps(values, separators=(",\n", ": "), sort_keys=True).encode() + b"\n"


def parse_manifest(content: bytes | None, name: str) -> Manifest:
    if content is None:
        return Manifest()
    try:
        values = json.loads(disk.clean(disk.decode(content, name)))
        if values["format"] > FORMAT:
            cause = "a newer docstrata published this branch; upgrade to publish to it"
            raise Failure(Finding(name, 1, cause))
        if values["format"] == 1:
            values |= {"releases": {}, "findings": {}}
        return Manifest(
            {version: [*map(str, shared)] for version, shared in values["versions"].items()},
            {path: str(oid) for path, oid in values["files"].items()},
            {path: str(url) for path, url in values["retired"].items()},
            {version: _release(release) for version, release in values["releases"].items()},
            {version: str(digests) for version, digests in values["findings"].items()},
        )
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        mend = "restore it from the branch's history, or delete it to have the branch adopted afresh"
        raise Failure(Finding(name, 1, "the manifest is damaged", rule="published", mend=mend)) from None


def _release(values: dict[str, Any]) -> Release:
    labels, generated = values["labels"], values["generated"]
    return Release(
        str(values["sources"]),
        str(values["site"]),
        tuple(map(str, values["reads"])),
        None if generated is None else tuple(map(str, generated)),
        Labels(str(labels["title"]), tuple(map(str, labels["aliases"])), bool(labels["hidden"])),
        str(values["held"]),
    )
