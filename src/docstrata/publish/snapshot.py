"""The published branch at one commit."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from docstrata.core.settings import Settings
from docstrata.history.files import PublishedFiles
from docstrata.publish.manifest import MANIFEST_FILE, Manifest, parse_manifest
from docstrata.releases.published import VERSIONS_FILE, as_listed, files_of, parse_entries
from docstrata.site.records import branch_folder
from docstrata.sources.commit_files import Tree
from docstrata.sources.model import Listed


@dataclass(frozen=True)
class Snapshot:
    prefix: str
    files: Tree
    contents: PublishedFiles
    entries: list[dict[str, Any]]
    """versions.json, with the properties that others gave it."""
    manifest: Manifest

    @cached_property
    def versions(self) -> tuple[Listed, ...]:
        """The listed versions, with any of ours that dropped out: only `version remove` unpublishes one."""
        unlisted = sorted(self.manifest.versions.keys() - {entry["version"] for entry in self.entries})
        return (*map(as_listed, self.entries), *(Listed(name, name) for name in unlisted))

    @cached_property
    def served(self) -> tuple[Listed, ...]:
        """The versions that really have a folder."""
        start = len(self.prefix)
        folders = {path[start:].partition("/")[0] for path in self.files if path.startswith(self.prefix)}
        return tuple(entry for entry in self.versions if entry.name in folders)

    @cached_property
    def owned(self) -> set[str]:
        """The files that we wrote, and that nobody has replaced."""
        files = self.manifest.files.items()
        return {path for path, oid in files if path in self.files and self.files[path][1].startswith(oid)}

    def without_redirects(self) -> PublishedFiles:
        """Return the files for the build, which would take a redirect that we made for a version's page."""
        stamped = {path for path in self.owned if self.manifest.files[path] and path.endswith(".html")}
        redirects = stamped | self.owned & self.manifest.retired.keys()
        ids = {path: oid for path, oid in self.contents.paths.items() if path not in redirects}
        return PublishedFiles(ids, self.contents.read)

    def is_own_file(self, version: str, path: str) -> bool:
        """Tell a version's own file from a redirect, or from what another job added to its folder."""
        if version not in self.manifest.versions:
            return path not in self.owned
        return self.manifest.files.get(path) == "" and path not in self.manifest.retired

    def version_files(self, language: Settings, version: str) -> PublishedFiles:
        """Return a version's own files in one language, by path within the version."""
        start = f"{branch_folder(language)}{version}/"
        ids = {path: oid for path, oid in self.contents.paths.items() if path.startswith(start)}
        ids = {path: oid for path, oid in ids.items() if self.is_own_file(version, path)}
        folders = PublishedFiles(ids, self.contents.read).folders(branch_folder(language))
        return folders.get(version, PublishedFiles({}, self.contents.read))


def read_snapshot(settings: Settings, branch: str, files: Tree) -> Snapshot:
    contents = files_of(settings.project, files)
    listing, manifest = settings.prefix + VERSIONS_FILE, settings.prefix + MANIFEST_FILE
    found = dict(contents.read(path for path in (listing, manifest) if path in files))
    return Snapshot(
        settings.prefix,
        files,
        contents,
        parse_entries(found.get(listing), f"{branch}:{listing}"),
        parse_manifest(found.get(manifest), f"{branch}:{manifest}"),
    )
