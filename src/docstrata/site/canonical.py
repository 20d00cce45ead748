"""The one URL under which search engines should keep a page that many versions have."""

from collections.abc import Mapping

from docstrata.core.config_file import plugins_of
from docstrata.core.settings import Settings
from docstrata.core.version_order import is_prerelease
from docstrata.history.model import History
from docstrata.sources.model import LATEST, Listed

Canonical = Mapping[str, dict[str, str]]
"""For each version's name and page's URL, the canonical URL within the site."""


def canonical_urls(settings: Settings, history: History) -> Canonical:
    """Choose each page's copy in the latest release, or else in the newest release that has it.

    mike's `canonical_version` names a version or alias that comes before the latest.
    """
    chosen = str(plugins_of(settings.config.values).get("mike", {}).get("canonical_version") or LATEST)

    def rank(version: Listed) -> tuple[bool, ...]:
        is_named = chosen not in version.names, LATEST not in version.names
        return *is_named, version.unreleased, version.hidden, is_prerelease(version.tag or version.name)

    homes: dict[int, dict[str, str]] = {}
    canonical = {"": {url: url for url in history.unversioned.pages}} if history.unversioned else {}
    for version in sorted((v for v in history.versions if v.name in history.records), key=rank):
        folder = next((name for name in (chosen, LATEST) if name in version.names), version.name)
        numbers = history.identity[version.name]
        new: dict[int, dict[str, str]] = {}
        for url, number in numbers.items():
            if number not in homes:
                new.setdefault(number, {})[url] = f"{settings.prefix}{folder}/{url}"
        homes |= new
        # A version may hold a page twice. Then each copy stands for the copies at its own URL.
        canonical[version.name] = {
            url: homes[number].get(url) or next(iter(homes[number].values()))
            for url, number in numbers.items()
        }
    return canonical


def listed_urls(history: History, canonical: Canonical) -> list[str]:
    """Return the canonical URLs that belong in the sitemap."""
    hidden = {version.name for version in history.versions if version.hidden}
    found = {
        canonical[name][url]
        for name, record in history.all_records.items()
        if name not in hidden
        for url, page in record.pages.items()
        if not page.unlisted
    }
    return sorted(found)
