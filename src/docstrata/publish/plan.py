"""What the branch holds after a publish: the built site, laid over what must stay."""

import json
import os
import posixpath
from collections.abc import Callable

from docstrata.core import urls
from docstrata.core.blobs import SHARED, Blob
from docstrata.core.findings import Failure
from docstrata.core.git import SYMLINK
from docstrata.publish import old_site
from docstrata.publish.kept import alias_copies
from docstrata.publish.layout import Layout, is_page, layout_of
from docstrata.publish.manifest import MANIFEST_FILE, Manifest
from docstrata.publish.nearest import to_successors
from docstrata.publish.snapshot import Snapshot
from docstrata.releases.published import VERSIONS_FILE
from docstrata.site.redirects import redirect_page
from docstrata.site.result import Site
from docstrata.site.stored import stored_records
from docstrata.sources.commit_files import Tree, below

Store = Callable[[Blob], tuple[str, str]]
"""Gives a blob's mode and object id, and keeps the blob for the commit."""
_ID_LENGTH = 12


def plan_branch(site: Site, old: Snapshot, store: Store) -> tuple[Tree, Manifest]:
    """Return the files of the next commit, apart from the manifest, and which of them are ours."""
    layout = layout_of(site)
    before = old.files | {path: store(blob) for path, blob in site.refinished.items()}
    replaced, retired = _replaced(site, layout, old)
    not_theirs = old.owned | replaced | {layout.prefix + MANIFEST_FILE}
    others = {path: entry for path, entry in before.items() if path not in not_theirs}

    shared = {name: paths for name, paths in old.manifest.versions.items() if name in site.kept}
    ours = _of_kept_versions(site, layout, old, before, shared)
    ours |= {path: store(blob) for path, blob in site.files.items()}
    made_up = old_site.made_up_files(site)
    for root in layout.roots:
        path = root + layout.prefix + VERSIONS_FILE
        ours[path] = store(_with_others_properties(site.files[path], old))

    pages = {path for path in others | ours if is_page(path) and path not in made_up}
    for path, target in to_successors(site, layout, pages, retired).items():
        ours[path] = store(Blob.of(redirect_page(urls.url_of(path), target)))
        made_up.add(path)
    contested = {path for path in made_up if path in others and path in ours and others[path] != ours[path]}
    for path in (contested - old_site.leftovers(layout, old, contested)) | _blocked(ours, others, made_up):
        ours.pop(path)

    real = others | {path: entry for path, entry in ours.items() if path not in made_up}
    ids = {path: oid for path, (mode, oid) in real.items() if mode != SYMLINK}
    for path, record in stored_records(site, ids).items():
        ours[path] = store(record) if record else old.files[path]
    folders = {name for entry in site.versions for name in entry.names} | {SHARED[:-1]}
    listing = {
        path: "" if layout.name(path) in folders and path not in made_up else oid[:_ID_LENGTH]
        for path, (_, oid) in ours.items()
    }
    retired = {path: url for path, url in retired.items() if path in made_up}
    return others | ours, Manifest(shared | _shared_by_version(site), listing, retired)


def _of_kept_versions(
    site: Site, layout: Layout, old: Snapshot, before: Tree, shared: dict[str, list[str]]
) -> Tree:
    """Return our files that stay for the kept versions: their own, the shared ones, and the aliases."""
    own = {}
    for path, entry in before.items():
        name = layout.name(path)
        if name in site.kept and old.is_own_file(name, path):
            own[path] = entry
    used = {path for paths in shared.values() for path in paths}
    staying = (used | own.keys()) & old.owned
    return {path: before[path] for path in staying} | alias_copies(site, own)


def _replaced(site: Site, layout: Layout, old: Snapshot) -> tuple[set[str], dict[str, str]]:
    """Return the files that go though we did not write them, and the pages whose URLs must live on."""
    listed = {entry.name for entry in site.versions}
    aliases = {alias for entry in site.versions for alias in entry.aliases}
    version_of = {name: entry.name for entry in old.versions for name in entry.names}
    own_folders = set(map(layout.name, old.owned))
    replaced = old_site.docusaurus_build(site, layout, old)
    retired = dict(old.manifest.retired) | {path: urls.url_of(path) for path in replaced if is_page(path)}
    for path, rest in old_site.mkdocs_build(site, old).items():
        replaced.add(path)
        if is_page(path):
            retired[path] = urls.url_of(layout.prefix + rest)
    for path in old.files:
        home, name, _ = layout.split(path)
        version = version_of.get(name)
        if version is None or (name in listed and name not in site.editions):
            continue
        if version not in listed or name not in own_folders:
            replaced.add(path)
        if version not in listed or version not in old.manifest.versions:
            successor = name if name in aliases else version
            for page in filter(is_page, _through_symlink(old, path)):
                retired[page] = urls.url_of(f"{home}{successor}/{layout.split(page)[2]}")
    return replaced, retired


def _through_symlink(old: Snapshot, path: str) -> list[str]:
    """Return the paths that a file serves: mike's aliases are symlinks to folders."""
    if old.files[path][0] != SYMLINK:
        return [path]
    link = os.fsdecode(old.contents.content(path))
    target = posixpath.normpath(posixpath.join(posixpath.dirname(path), link))
    return [path + file[len(target) :] for file in below(old.files, target)]


def _shared_by_version(site: Site) -> dict[str, list[str]]:
    """Return the shared files that each built version uses, in all its languages."""
    languages = {"": site, **{f"{locale}/": own for locale, own in site.translations.items()}}
    shared = {}
    for name in site.editions.keys() - {""}:
        paths = {urls.join(top, path) for top, own in languages.items() for path in own.editions[name].shared}
        shared[name] = sorted(paths)
    return shared


def _with_others_properties(versions: Blob, old: Snapshot) -> Blob:
    """Keep what `mike props` set, apart from the properties that the settings decide."""
    known = {entry["version"]: entry.get("properties") for entry in old.entries}
    entries = json.loads(versions.read())
    for entry in entries:
        if isinstance(properties := known.get(entry["version"]), dict):
            ours = ["hidden", "unreleased"]
            if properties.get("status") in ("supported", "ended"):
                ours += ["status", "until"]
            if theirs := {key: value for key, value in properties.items() if key not in ours}:
                entry["properties"] = theirs | entry.get("properties", {})
    if entries == json.loads(versions.read()):
        return versions
    return Blob.of(json.dumps(entries, indent=2) + "\n")


def _blocked(ours: Tree, others: Tree, made_up: set[str]) -> set[str]:
    """Return our files that need a folder where a file is, or the reverse. git would silently drop one."""
    their_folders, our_folders = urls.folders_of(others), urls.folders_of(ours)
    in_the_way = tuple(f"{folder}/" for folder in our_folders if folder in others or folder in ours)
    blocked = {path for path in ours if path in their_folders or path.startswith(in_the_way)}
    if needed := sorted(blocked - made_up):
        raise Failure(
            f"cannot publish {needed[0]}: the branch has a file where it needs a folder, or the reverse"
        )
    return blocked
