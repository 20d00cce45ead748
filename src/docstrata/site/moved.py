"""The URLs that the latest release's pages had in older ones."""

from collections.abc import Container, Sequence

from docstrata.core.settings import Settings
from docstrata.sources.model import LATEST, Catalog, Listed


def moved_pages(
    settings: Settings, catalog: Catalog, versions: Sequence[Listed], built: Container[str]
) -> dict[str, str]:
    """Redirects below each of its aliases, and with no version. A real page wins over these."""
    names = list(catalog.editions)
    latest = next((e for e in catalog.editions.values() if LATEST in e.version.aliases), None)
    if latest is None or (name := latest.version.name) not in built:
        return {}
    today = {catalog.identity[name, path]: page.url for path, page in reversed(list(latest.pages.items()))}
    present = {page.url for page in latest.pages.values()}
    moves: dict[str, str] = {}
    for older in names[names.index(name) + 1 :]:
        for path, page in catalog.editions[older].pages.items():
            if page.url not in present and (url := today.get(catalog.identity[older, path])) is not None:
                moves.setdefault(page.url, url)
    prefix, home = settings.prefix, f"{settings.prefix}{LATEST}/"
    folders = {folder for version in versions for folder in version.names}
    redirects = {
        prefix + old: home + new for old, new in moves.items() if old.partition("/")[0] not in folders
    }
    for alias in latest.version.aliases:
        redirects |= {f"{prefix}{alias}/{old}": f"{prefix}{alias}/{new}" for old, new in moves.items()}
    return redirects
