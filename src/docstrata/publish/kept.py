"""The files of the versions that a build leaves as they are published."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from docstrata.core import disk
from docstrata.core.blobs import Blob
from docstrata.core.cache import Cache
from docstrata.history.files import PublishedFiles
from docstrata.publish.layout import layout_of
from docstrata.publish.manifest import MANIFEST_FILE, parse_manifest
from docstrata.site.records import branch_folder
from docstrata.site.result import Site

T = TypeVar("T")


def alias_copies(site: Site, files: Mapping[str, T]) -> dict[str, T]:
    """Give each alias of a kept version those of these files that lie in the version's folder."""
    layout = layout_of(site)
    aliases = {entry.name: entry.aliases for entry in site.versions if entry.kept and entry.aliases}
    copies = {}
    for path, content in files.items() if aliases else ():
        home, name, rest = layout.split(path)
        for alias in aliases.get(name, ()) if rest else ():
            copies[f"{home}{alias}/{rest}"] = content
    return copies


def with_kept_versions(site: Site, cache: Cache, branch: PublishedFiles | None) -> Site:
    """Add the versions that only the branch has to the site's files, so that the output folder is whole."""
    if branch is None:
        return site
    name = site.settings.prefix + MANIFEST_FILE
    manifest = parse_manifest(branch.content(name) if name in branch.paths else None, name)
    own: dict[str, Blob] = {}
    for language in (site, *site.translations.values()):
        for version, files in language.kept.items():
            folder = f"{branch_folder(language.settings)}{version}/"
            own |= {folder + path: blob for path, blob in _unpacked(cache, folder, files).items()}
    own |= site.refinished
    used = {path for version in site.kept for path in manifest.versions.get(version, ())}
    shared = PublishedFiles({path: branch.paths[path] for path in used & branch.paths.keys()}, branch.read)
    kept = _unpacked(cache, "shared", shared) | own | alias_copies(site, own)
    return replace(site, files=kept | dict(site.files), key=disk.digest(site.key + branch.key))


def _unpacked(cache: Cache, slot: str, files: PublishedFiles) -> dict[str, Blob]:
    """Copy files from git into one file of the cache, unless that has them already."""
    location = cache.folder / "published" / disk.digest(slot)
    blobs: dict[str, Blob] | None = cache.load(f"published/{slot}", f"{location} {files.key}")
    if (
        blobs is not None
        and location.is_file()
        and location.stat().st_size == sum(b.size for b in blobs.values())
    ):
        return blobs
    blobs, pack = {}, bytearray()
    for path, content in files.read(sorted(files.paths)):
        blobs[path] = Blob(disk.digest(content), len(content), str(location), len(pack))
        pack += content
    disk.write_atomic(location, bytes(pack))
    cache.save(f"published/{slot}", f"{location} {files.key}", blobs)
    return blobs
