"""What the published branch holds: its files, and the versions that mike's versions.json lists."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from docstrata.core import data, disk, git
from docstrata.core.findings import Failure, Finding
from docstrata.core.settings import Settings
from docstrata.history.files import PublishedFiles
from docstrata.releases.branch import branch_of, holds_sources, remote_of
from docstrata.sources.commit_files import Tree
from docstrata.sources.model import Listed
from docstrata.sources.versions import list_versions

VERSIONS_FILE = "versions.json"
_FILES_AT_ONCE = 500


def known_versions(settings: Settings) -> tuple[Listed, ...]:
    """List the versions that this clone last saw published. Nothing is fetched."""
    return _last_seen(settings)[1]


def published_files(settings: Settings) -> PublishedFiles | None:
    """Return the branch as this clone last saw it, or None if it has no version that lacks sources."""
    ref, versions = _last_seen(settings)
    if not versions or not any(entry.kept for entry in list_versions(settings, versions)):
        return None
    return files_of(settings.project, git.list_tree(settings.project, ref))


def files_of(repository: Path, tree: Tree) -> PublishedFiles:
    """Give access to the plain files of a tree."""
    ids = {path: oid for path, (mode, oid) in tree.items() if mode not in (git.SYMLINK, git.SUBMODULE)}

    def read(paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        remaining = iter(paths)
        while some := list(islice(remaining, _FILES_AT_ONCE)):
            contents = git.read_objects(repository, [tree[path][1] for path in some])
            for path, content in zip(some, contents, strict=True):
                if content is None:
                    raise Failure(f"this clone lacks the content of {path} on the published branch")
                yield path, content

    return PublishedFiles(ids, read)


def _last_seen(settings: Settings) -> tuple[str, tuple[Listed, ...]]:
    """Return the ref of the remote's branch, else of the local one, with the versions that it lists."""
    if not settings.has_git:
        return "", ()
    branch, path, remote = branch_of(settings), settings.prefix + VERSIONS_FILE, remote_of(settings)
    folders = dict.fromkeys([f"remotes/{remote}", "remotes/origin", f"docstrata/{remote}", "heads"])
    refs = [f"refs/{folder}/{branch}" for folder in folders]
    contents = git.read_objects(settings.project, [f"{ref}:{path}" for ref in refs])
    for ref, content in zip(refs, contents, strict=True):
        if content and not holds_sources(settings, ref):
            return ref, tuple(map(as_listed, parse_entries(content, f"{branch}:{path}")))
    return "", ()


def parse_entries(content: bytes | None, name: str) -> list[dict[str, Any]]:
    """Parse versions.json. A broken list is an error: an empty one would unpublish every version."""
    entries = [] if content is None else data.parse_json(disk.clean(disk.decode(content, name)), name)
    if not isinstance(entries, list) or not all(map(_is_entry, entries)):
        cause = "the file is not in mike's format, a list of entries with a version, a title and aliases"
        raise Failure(Finding(name, 1, cause, rule="published", mend="fix it on the branch, or set `prefix`"))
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
