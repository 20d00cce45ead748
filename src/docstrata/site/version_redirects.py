"""Redirects from URLs with no version, from those of a removed version, and from a page's old URL."""

from collections.abc import Container, Mapping

from docstrata.core.settings import Settings
from docstrata.history.model import History
from docstrata.sources.model import LATEST, Listed
from docstrata.sources.versions import nearest_version, removed_versions
from docstrata.theme.paths import CHANGES, CHANGES_FILE


def version_redirects(
    settings: Settings, history: History, paths: Mapping[str, Container[str]], home: str
) -> dict[str, str]:
    """Return where each URL within the site leads. `paths` has the files of each version.

    `home` is where the site's root leads.
    """
    prefix, records = settings.prefix, history.records
    folders = {name for version in history.versions for name in version.names}
    latest = next(version for version in history.versions if LATEST in version.names)
    redirects: dict[str, str] = {}
    if latest.name in records:
        moves = _moves(history, latest)
        for alias in latest.aliases:
            redirects |= {f"{prefix}{alias}/{old}": f"{prefix}{alias}/{new}" for old, new in moves.items()}
        for old, new in (moves | {url: url for url in records[latest.name].pages}).items():
            if old.partition("/")[0] not in folders:
                redirects[prefix + old] = f"{prefix}{LATEST}/{new}"
    redirects |= {"": home, prefix: home}
    for version in history.versions:
        pages = records[version.name].pages if version.name in records else {}
        if pages and "index.html" not in paths[version.name]:
            redirects |= {f"{prefix}{name}/": f"{prefix}{name}/{next(iter(pages))}" for name in version.names}
    for gone in sorted(removed_versions(settings) - folders - {settings.unreleased}):
        nearest = nearest_version(gone, history.versions)
        if nearest in records:
            changes = [CHANGES] if CHANGES_FILE in paths[nearest] else []
            for url in ("", *records[nearest].pages, *changes):
                redirects[f"{prefix}{gone}/{url}"] = f"{prefix}{nearest}/{url}"
    return redirects


def served_urls(settings: Settings, history: History) -> list[str]:
    """Return each URL within the site at which a page is served."""
    served = list(history.unversioned.pages) if history.unversioned else []
    for version in history.versions:
        for name in version.names if version.name in history.records else ():
            served += [f"{settings.prefix}{name}/{url}" for url in history.records[version.name].pages]
    return served


def _moves(history: History, latest: Listed) -> dict[str, str]:
    """Map the URLs that the latest release's pages had in older ones to those that they have now."""
    numbers = history.identity[latest.name]
    today = {number: url for url, number in reversed(list(numbers.items()))}
    moves: dict[str, str] = {}
    for older in history.versions[history.versions.index(latest) + 1 :]:
        then = history.identity.get(older.name, {})
        for url in sorted(then.keys() - numbers.keys()):
            if then[url] in today:
                moves.setdefault(url, today[then[url]])
    return moves
