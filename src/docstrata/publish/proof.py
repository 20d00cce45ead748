"""The proof that building a release gives what is published of it. Only then may the build replace that."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace

from docstrata.core.cache import Cache
from docstrata.core.findings import Failure
from docstrata.core.progress import Progress
from docstrata.core.settings import Settings
from docstrata.history.files import BuiltFiles, PublishedFiles
from docstrata.history.record import Page
from docstrata.history.records import page_digests
from docstrata.publish.snapshot import Snapshot
from docstrata.site.build import build_site
from docstrata.site.result import Site

_THEME_FILE = re.compile(
    r"(search|css|js|fonts|webfonts|assets/(javascripts|stylesheets|external|images/social))/.*"
    r"|search\.html|(.*/)?(404\.html|sitemap\.xml(\.gz)?)|.*\.(css|js|map)|(img|assets/images)/(favicon|grid)\.\w+"
)
"""What a theme, its search or its social cards add to a version. Today's theme brings its own."""


def disproofs(
    settings: Settings, cache: Cache, old: Snapshot, names: Collection[str], progress: Progress
) -> dict[str, str]:
    """Build these published releases, and return why each that fails the proof does so.

    The builds stay in the cache, so publishing one afterwards costs no second build.
    """
    reasons: dict[str, str] = {}
    while remaining := [name for name in names if name not in reasons]:
        published = [replace(entry, kept=entry.name not in remaining) for entry in old.served]
        try:
            site = build_site(settings, cache, only=remaining, published=published, progress=progress)
        except Failure as failure:
            reasons |= _failed(failure, remaining)
            continue
        languages = (site, *site.translations.values())
        for done, name in enumerate(remaining, 1):
            if reason := next(filter(None, (_difference(own, cache, old, name) for own in languages)), ""):
                reasons[name] = f"its build {reason}"
            progress("Comparing with the published pages", done, len(remaining))
        break
    return reasons


def _failed(failure: Failure, names: list[str]) -> dict[str, str]:
    """Return why each release failed. A fault in anything else is not theirs, and is raised again."""
    reasons: dict[str, str] = {}
    for finding in failure.findings:
        for name in set(finding.versions) & set(names):
            place = f"{finding.file}:{finding.line}: " if finding.file else ""
            reasons.setdefault(name, f"it cannot be built: {place}{finding.message}")
    if not reasons:
        raise failure
    return reasons


def _difference(site: Site, cache: Cache, old: Snapshot, name: str) -> str:
    """Compare pages, their text, links and images and, with a version that mike published, all files."""
    published, built = old.version_files(site.settings, name), site.editions[name]
    if not published.paths:
        return ""  # This language is new.
    stored, record = site.recorded[name].stored, site.history.records[name]
    is_ours = name in old.manifest.versions
    if is_ours and stored and _digests(stored.pages) == _digests(record.pages):
        return ""
    before, after = page_digests(cache, published), page_digests(cache, BuiltFiles(built.key, built.files))
    if not before:
        return "cannot be compared with pages in that theme"
    if lost := sorted(before.keys() - after.keys()):
        return f"lacks {listing('page', lost)}"
    if added := sorted(after.keys() - before.keys()):
        return f"adds {listing('page', added)}"
    if changed := sorted(url for url in before if before[url] != after[url]):
        return f"changes {listing('page', changed)}"
    return "" if is_ours else _difference_in_files(site, name, published)


def _digests(pages: Mapping[str, Page]) -> dict[str, str]:
    return {url: page.digest for url, page in pages.items()}


def _difference_in_files(site: Site, name: str, published: PublishedFiles) -> str:
    """Describe the first file in which a build differs from what is published.

    What a plugin writes, such as a feed, need only exist: it may well hold the time of the build.
    """
    built, sources = site.editions[name], site.catalog.editions[name].files
    paths = [path for path in published.paths if not _THEME_FILE.fullmatch(path)]
    shared = {blob.digest for blob in built.shared.values()}
    absent = published.digests(path for path in paths if path not in built.files)
    if lost := sorted(path for path, digest in absent.items() if digest not in shared):
        return f"lacks {listing('file', lost)}"
    copies = {path for path in paths if path in sources and path in built.files}
    copies = {path for path in copies if built.files[path].digest == sources[path].digest}
    if changed := [
        p for p, digest in published.digests(sorted(copies)).items() if digest != sources[p].digest
    ]:
        return f"changes {listing('file', changed)}"
    return ""


def listing(noun: str, paths: list[str]) -> str:
    """Name the first of some pages or files, and count the rest."""
    more = f" and {len(paths) - 1:,} more" if len(paths) > 1 else ""
    return f"the {noun} /{paths[0]}{more}"
