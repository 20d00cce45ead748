"""What the branch holds after a publish: the built site, laid over what must stay."""

import json
import os
import posixpath
from collections.abc import Callable

from docstrata.core import urls
from docstrata.core.blobs import SHARED, Blob
from docstrata.core.findings import Failure
from docstrata.core.git import SYMLINK
from docstrata.engine.result import Site
from docstrata.publish import old_site, signposts
from docstrata.publish.layout import Layout, is_page, layout_of, url_of
from docstrata.publish.manifest import MANIFEST_FILE, Manifest
from docstrata.publish.snapshot import Snapshot
from docstrata.releases.published import VERSIONS_FILE
from docstrata.site.redirects import redirect_page
from docstrata.sources.commit_files import Tree, below

Store = Callable[[Blob], tuple[str, str]]
_ID_LENGTH = 12


def plan_branch(site: Site, old: Snapshot, store: Store) -> Tree:
    layout, prefix = layout_of(site), site.settings.prefix
    unbuilt = {entry.name for entry in site.versions} - site.editions.keys()
    shared = {name: paths for name, paths in old.manifest.versions.items() if name in unbuilt}
    owned = {p for p, oid in old.manifest.files.items() if p in old.files and old.files[p][1].startswith(oid)}
    replaced, retired = _replaced(site, layout, old, owned)
    others = {path: entry for path, entry in old.files.items() if path not in owned and path not in replaced}
    others.pop(prefix + MANIFEST_FILE, None)

    ours = {path: old.files[path] for path in _still_needed(layout, owned, shared)}
    ours |= {path: store(blob) for path, blob in site.files.items()}
    ours |= _aliases_of_unbuilt(site, layout, old, owned)
    for root in layout.roots:
        path = root + prefix + VERSIONS_FILE
        ours[path] = store(_with_others_properties(site.files[path], old))

    made_up = old_site.made_up_files(site)
    pages = {path for path in others | ours if is_page(path) and path not in made_up}
    redirects = signposts.to_successors(site, layout, pages, retired)
    if latest := signposts.pages_of_unbuilt_latest(site, layout, pages):
        redirects |= signposts.to_latest(site, layout, latest)
        if signposts.SITEMAP in made_up:
            ours[signposts.SITEMAP] = store(signposts.sitemap_with(site, map(url_of, latest)))
    ours |= {path: store(Blob.of(redirect_page(url_of(path), to))) for path, to in redirects.items()}
    made_up |= redirects.keys()
    contested = {path for path in made_up if path in others and path in ours and others[path] != ours[path]}
    for path in (contested - old_site.leftovers(layout, old, contested)) | _blocked(ours, others, made_up):
        ours.pop(path)

    names = {name for entry in site.versions for name in entry.names} | {SHARED[:-1]}
    manifest = Manifest(
        shared | _shared_by_version(site),
        {path: "" if layout.name(path) in names else oid[:_ID_LENGTH] for path, (_, oid) in ours.items()},
        {path: url for path, url in retired.items() if path in made_up},
    )
    # GitHub Pages runs Jekyll unless told not to, and Jekyll leaves out the shared folder for its underscore.
    extras = {".nojekyll": store(Blob.of(b"")), prefix + MANIFEST_FILE: store(Blob.of(manifest.dumps()))}
    return extras | others | ours


def _replaced(site: Site, layout: Layout, old: Snapshot, owned: set[str]) -> tuple[set[str], dict[str, str]]:
    """Files that go although we did not write them, and the pages whose URLs must still lead somewhere."""
    listed = {entry.name for entry in site.versions}
    aliases = {alias for entry in site.versions for alias in entry.aliases}
    version_of = {name: entry.name for entry in old.versions for name in entry.names}
    own_folders = set(map(layout.name, owned))
    replaced = old_site.docusaurus_build(site, layout, old)
    retired = dict(old.manifest.retired) | {path: url_of(path) for path in replaced if is_page(path)}
    for path, rest in old_site.mkdocs_build(site, old, owned).items():
        replaced.add(path)
        if is_page(path):
            retired[path] = url_of(layout.prefix + rest)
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
                retired[page] = url_of(f"{home}{successor}/{layout.split(page)[2]}")
    return replaced, retired


def _through_symlink(old: Snapshot, path: str) -> list[str]:
    """The paths that a file serves: mike's aliases are symlinks to folders."""
    if old.files[path][0] != SYMLINK:
        return [path]
    link = os.fsdecode(dict(old.read([path]))[path])
    target = posixpath.normpath(posixpath.join(posixpath.dirname(path), link))
    return [path + file[len(target) :] for file in below(old.files, target)]


def _still_needed(layout: Layout, owned: set[str], shared: dict[str, list[str]]) -> set[str]:
    """Our files of the versions that this run does not build."""
    used = {path for paths in shared.values() for path in paths}
    return {path for path in owned if path in used or layout.name(path) in shared} if shared else set()


def _shared_by_version(site: Site) -> dict[str, list[str]]:
    """A translation's paths are relative to its own folder."""
    sites = {"": site, **site.translations}
    return {
        name: sorted(
            {
                urls.join(f"{locale}/".lstrip("/"), p)
                for locale, own in sites.items()
                for p in own.editions[name].shared
            }
        )
        for name in site.editions.keys() - {""}
    }


def _aliases_of_unbuilt(site: Site, layout: Layout, old: Snapshot, owned: set[str]) -> Tree:
    """An alias folder that we made for this very version stays. Any other becomes a copy of the version."""
    if not (aliases := {entry.name: entry.aliases for entry in site.versions if entry.kept}):
        return {}
    ours = set(map(layout.name, owned))
    settled = {a for v in old.versions for a in v.aliases if a in ours and a in aliases.get(v.name, ())}
    settled &= {a for name in old.manifest.versions for a in aliases.get(name, ())}
    files = {path: old.files[path] for path in owned if layout.name(path) in settled}
    for path, entry in old.files.items():
        home, name, rest = layout.split(path)
        files |= {
            f"{home}{alias}/{rest}": entry for alias in aliases.get(name, ()) if rest and alias not in settled
        }
    return files


def _with_others_properties(versions: Blob, old: Snapshot) -> Blob:
    """Keep what `mike props` set, apart from the two properties that the settings decide."""
    known = {entry["version"]: entry.get("properties") for entry in old.entries}
    entries = json.loads(versions.read())
    for entry in entries:
        if isinstance(properties := known.get(entry["version"]), dict):
            theirs = {key: value for key, value in properties.items() if key not in ("hidden", "unreleased")}
            entry.update({"properties": theirs | entry.get("properties", {})} if theirs else {})
    return (
        versions if entries == json.loads(versions.read()) else Blob.of(json.dumps(entries, indent=2) + "\n")
    )


def _blocked(ours: Tree, others: Tree, made_up: set[str]) -> set[str]:
    """git would silently drop a file to make room for a folder of its name, and the other way round."""
    their_folders, our_folders = urls.folders_of(others), urls.folders_of(ours)
    in_the_way = tuple(f"{folder}/" for folder in our_folders if folder in others or folder in ours)
    blocked = {path for path in ours if path in their_folders or path.startswith(in_the_way)}
    if needed := sorted(blocked - made_up):
        raise Failure(
            f"cannot publish {needed[0]}: the branch has a file where it needs a folder, or the reverse"
        )
    return blocked
