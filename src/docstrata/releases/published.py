"""The versions that the published branch lists, read from mike's versions.json."""

import re
from typing import Any

from docstrata.core import data, disk, git
from docstrata.core.findings import Failure, Finding
from docstrata.core.settings import Settings
from docstrata.releases.branch import branch_of as branch_of
from docstrata.sources.model import Listed

VERSIONS_FILE = "versions.json"


def known_versions(settings: Settings, branch: str | None = None) -> tuple[Listed, ...]:
    """What this clone last saw on the remote's branch, else on its own. Nothing is fetched."""
    if not settings.has_git:
        return ()
    branch, path = branch or branch_of(settings), settings.prefix + VERSIONS_FILE
    content = next(filter(None, git.read_objects(settings.project, last_seen(branch, path))), None)
    return tuple(map(as_listed, parse_entries(content, f"{branch}:{path}")))


def last_seen(branch: str, path: str) -> list[str]:
    """git's names for a published file, the remote's copy first."""
    return [f"refs/remotes/origin/{branch}:{path}", f"refs/heads/{branch}:{path}"]


def parse_entries(content: bytes | None, name: str) -> list[dict[str, Any]]:
    """A list that cannot be read is an error: taken for an empty one, it would unpublish every version."""
    entries = [] if content is None else data.parse_json(disk.clean(disk.decode(content, name)), name)
    if not isinstance(entries, list) or not all(map(_is_entry, entries)):
        cause = "the file is not in mike's format, a list of entries with a version, a title and aliases"
        raise Failure(
            Finding(name, 1, cause, rule="published", mend="mend it on the branch, or set `prefix`")
        )
    return entries


def as_listed(entry: dict[str, Any]) -> Listed:
    properties = entry["properties"] if isinstance(entry.get("properties"), dict) else {}
    return Listed(
        name=entry["version"],
        title=str(entry.get("title") or entry["version"]),
        aliases=tuple(sorted(entry.get("aliases", ()))),
        hidden=bool(properties.get("hidden")),
        unreleased=bool(properties.get("unreleased")),
    )


def _is_entry(entry: object) -> bool:
    if not isinstance(entry, dict) or not isinstance(aliases := entry.get("aliases", []), list):
        return False
    names = entry.get("version"), *aliases
    return all(isinstance(name, str) and not re.search(r"^\.{0,2}$|[\\/]", name) for name in names)
