"""The published branch at one commit."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from docstrata.core import git
from docstrata.core.blobs import Blob
from docstrata.core.settings import Settings
from docstrata.publish.manifest import MANIFEST_FILE, Manifest, parse_manifest
from docstrata.releases.published import VERSIONS_FILE, as_listed, parse_entries
from docstrata.sources.commit_files import Tree
from docstrata.sources.model import Listed

_FILES_AT_ONCE = 500


@dataclass(frozen=True)
class Snapshot:
    repository: Path
    files: Tree
    entries: list[dict[str, Any]]
    """versions.json, with the properties that others gave it."""
    manifest: Manifest
    unwritten: Mapping[str, Blob]
    """For a commit that is only planned, the contents that git may not have yet, by object id."""

    @property
    def versions(self) -> tuple[Listed, ...]:
        """With any of ours that dropped out of versions.json: only `version remove` unpublishes one."""
        unlisted = sorted(self.manifest.versions.keys() - {entry["version"] for entry in self.entries})
        return (*map(as_listed, self.entries), *(Listed(name, name) for name in unlisted))

    def read(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        paths = list(paths)
        for start in range(0, len(paths), _FILES_AT_ONCE):
            some = paths[start : start + _FILES_AT_ONCE]
            contents = git.read_objects(self.repository, [self.files[path][1] for path in some])
            for path, content in zip(some, contents, strict=True):
                blob = self.unwritten.get(self.files[path][1])
                yield path, blob.read() if blob else content or b""


def read_snapshot(
    settings: Settings, branch: str, files: Tree, unwritten: Mapping[str, Blob] | None = None
) -> Snapshot:
    paths = [settings.prefix + VERSIONS_FILE, settings.prefix + MANIFEST_FILE]
    bare = Snapshot(settings.project, files, [], Manifest(), unwritten or {})
    contents = dict(bare.read(filter(files.__contains__, paths)))
    entries = parse_entries(contents.get(paths[0]), f"{branch}:{paths[0]}")
    manifest = parse_manifest(contents.get(paths[1]), f"{branch}:{paths[1]}")
    return replace(bare, entries=entries, manifest=manifest)
