"""Which releases a publish builds, and which stay as they are published.

A release is built when its key differs from the one on the branch. If only today's site or theme changed,
the build must prove to say the same as before. If its own sources did, it must lose no page by accident.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from docstrata.core import git, urls
from docstrata.core.cache import Cache
from docstrata.core.findings import Failure, Finding, UsageError
from docstrata.core.progress import Progress
from docstrata.core.settings import Settings
from docstrata.core.version_ranges import chosen_versions
from docstrata.history.page_html import shows_search_results
from docstrata.publish.first_format import has_changed_sources
from docstrata.publish.labels import labels_of
from docstrata.publish.layout import is_page
from docstrata.publish.manifest import Release
from docstrata.publish.message import deployed_by_mike
from docstrata.publish.old_site import REDIRECT
from docstrata.publish.proof import disproofs, listing
from docstrata.publish.release_key import ReleaseKeys
from docstrata.publish.snapshot import Snapshot
from docstrata.site.result import Site
from docstrata.sources.checkout import commit_of_version
from docstrata.sources.commit_files import is_checkout
from docstrata.sources.ignored import ignored_by_git
from docstrata.sources.model import Listed, Version
from docstrata.sources.release_settings import override_of
from docstrata.sources.versions import list_versions, source_versions
from docstrata.sources.work_tree import fetch_history


@dataclass(frozen=True)
class Rebuilds:
    published: tuple[Listed, ...]
    """The branch's versions, as the build takes them. Those that are not to be built are `kept`."""
    versions: dict[str, Version]
    """Every release that has sources."""
    releases: dict[str, Release]
    """The same with today's keys, and otherwise as of their last build."""
    forced: frozenset[str]
    """Those that `--rebuild` names."""
    keys: ReleaseKeys


def choose_rebuilds(
    settings: Settings, cache: Cache, old: Snapshot, tip: str | None, choice: str | None, progress: Progress
) -> Rebuilds:
    """Compare each release's key with the stored one, and build those that must pass the proof.

    `tip` is the commit that `old` stands on, and `choice` the range that `--rebuild` gives.
    """
    listed = {entry.name: entry for entry in list_versions(settings, old.served)}
    with_sources = source_versions(settings, list(listed.values()))
    versions = {version.name: version for version in with_sources if not version.unreleased}
    forced = _forced(list(listed.values()), choice) if choice else frozenset()
    replaceable = {entry.name for entry in old.served} - forced - _damaged(old)

    keys = ReleaseKeys(settings, cache, old.served)
    releases: dict[str, Release] = {}
    kept, to_prove = set(), []
    for name, version in versions.items():
        before = old.manifest.releases.get(name)
        reads = before.reads if before else ()
        key = keys.of(version, reads)
        generated = before.generated if before else None
        releases[name] = Release(key.sources, key.site, reads, generated, labels_of(listed[name]))
        if name not in replaceable:
            continue
        if name not in old.manifest.versions:
            # mike published it. Other sources are somebody's decision to replace that; a new tag is not.
            is_held_already = before is not None and before.sources == key.sources
            needs_proof = bool(listed[name].tag) or is_held_already or _is_as_deployed(settings, version, tip)
        elif before:
            needs_proof = before.sources == key.sources
        else:
            needs_proof = not (tip and has_changed_sources(settings, version, tip))
        if needs_proof and before and (before.sources, before.site) == (key.sources, key.site):
            releases[name] = replace(releases[name], held=before.held)
            kept.add(name)
        elif needs_proof:
            to_prove.append(name)
    for name, reason in disproofs(settings, cache, old, to_prove, progress).items():
        releases[name] = replace(releases[name], held=reason)
        kept.add(name)
    published = (replace(listed[e.name], kept=True) if e.name in kept else e for e in old.served)
    return Rebuilds(tuple(published), versions, releases, forced, keys)


def after_build(site: Site, cache: Cache, old: Snapshot, rebuilds: Rebuilds) -> dict[str, Release]:
    """Return what the branch is to store of each release. Stop if a build lost pages by accident."""
    languages = (site, *site.translations.values())
    releases = {name: release for name, release in old.manifest.releases.items() if name in site.kept}
    releases |= rebuilds.releases
    for name in sorted(releases.keys() & site.editions.keys()):
        release = releases[name]
        if name not in rebuilds.forced and any(entry.name == name for entry in old.served):
            lost = [url for own in languages for url in _lost_pages(own, old, name, release)]
            if lost:
                raise _loss(name, lost)
        reads = rebuilds.keys.reads_of(own.editions[name] for own in languages)
        if reads != release.reads:
            key = rebuilds.keys.of(rebuilds.versions[name], reads)
            release = replace(release, sources=key.sources, site=key.site, reads=reads)
        generated = {url for own in languages for url in _generated_pages(own, cache, name)}
        releases[name] = replace(release, generated=tuple(sorted(generated)))
    return releases


def kept_findings(site: Site, old: Snapshot, rebuilds: Rebuilds) -> Iterator[Finding]:
    """Say which releases stay as published against what their owner may expect, and why."""
    for name in site.kept:
        is_ours = name in old.manifest.versions
        if name not in rebuilds.releases and is_ours:
            cause = f"version {name} has no sources any more, and stays as published"
            mend = f"to take it down: docstrata version remove {name}"
            yield Finding("", 0, cause, severity="note", rule="kept", mend=mend)
        elif name in rebuilds.releases and rebuilds.releases[name].held:
            cause = f"version {name} stays as published, because {rebuilds.releases[name].held}"
            mend = f"to replace it all the same: docstrata publish --rebuild {name}"
            yield Finding("", 0, cause, severity="warning" if is_ours else "note", rule="kept", mend=mend)


def _forced(listed: Sequence[Listed], choice: str) -> frozenset[str]:
    """Return the versions that `--rebuild` names. A range passes over those without sources."""
    chosen = chosen_versions(listed, choice)
    if all(entry.kept for entry in chosen):
        name = chosen[0].name
        raise UsageError(f"{name} has no sources; name them with `docstrata version add {name} --ref TAG`")
    return frozenset(entry.name for entry in chosen)


def _is_as_deployed(settings: Settings, version: Version, tip: str | None) -> bool:
    """Tell whether a release is built from just what mike deployed, so that its text should not change."""
    is_adjusted = override_of(settings, version.name) or settings.options.strings("plugins_for_all")
    if not tip or not version.ref or is_adjusted:
        return False
    with suppress(git.GitError):  # The branch may be that of another remote.
        fetch_history(settings, tip)
    deployed = deployed_by_mike(settings, tip).get(version.name)
    return bool(deployed and commit_of_version(settings, version.name, version.ref).startswith(deployed))


def _damaged(old: Snapshot) -> set[str]:
    """Return our versions that have lost a file, as they do when somebody deploys one with mike."""
    missing = old.manifest.files.keys() - old.files.keys()
    return {
        name
        for name, shared in old.manifest.versions.items()
        if missing.intersection(shared) or any(f"/{old.prefix}{name}/" in f"/{path}" for path in missing)
    }


def _lost_pages(site: Site, old: Snapshot, name: str, release: Release) -> list[str]:
    """Return the published pages that the build lacks, apart from those whose source file is gone."""
    published, built = old.version_files(site.settings, name), site.editions[name]
    gone = published.read(path for path in published.paths if is_page(path) and path not in built.files)
    lost = sorted(
        urls.url_of(path)
        for path, html in gone
        if not REDIRECT.search(html) and not shows_search_results(path, html)
    )
    if release.generated is None:
        return lost
    still_there = {urls.file_of(page.url) for page in site.catalog.editions[name].pages.values()}
    return [url for url in lost if url in release.generated or urls.file_of(url) in still_there]


def _loss(name: str, lost: list[str]) -> Failure:
    cause = f"this release would lose {listing('page', lost)}, and no deleted source explains that"
    mend = f"fix what generates it and publish with --no-cache, or accept the loss: --rebuild {name}"
    return Failure(Finding("", 0, cause, rule="lost-pages", versions=(name,), mend=mend))


def _generated_pages(site: Site, cache: Cache, name: str) -> list[str]:
    """Return the pages that a plugin made up, or whose source git ignores: a clone may lack those."""
    sources = site.catalog.editions[name].pages
    locations = [page.source.location for page in sources.values()]
    ignored = ignored_by_git(location for location in locations if not is_checkout(cache, location))
    return [
        page.url
        for page in site.editions[name].pages
        if page.path not in sources or sources[page.path].source.location in ignored
    ]
