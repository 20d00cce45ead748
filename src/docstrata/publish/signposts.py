"""Redirects and sitemap entries that the build cannot make, because only the branch has the pages."""

import re
from collections.abc import Iterable
from html import unescape
from urllib.parse import unquote

from docstrata.core.blobs import Blob
from docstrata.engine.result import Site
from docstrata.publish.layout import Layout, url_of
from docstrata.publish.nearest import Successors
from docstrata.site.sitemap import sitemap
from docstrata.sources.model import LATEST

SITEMAP = "sitemap.xml"


def sitemap_with(site: Site, pages: Iterable[str]) -> Blob:
    """The sitemap, with the pages of a latest release that the build did not see."""
    listed = re.findall("<loc>(.*?)</loc>", site.files[SITEMAP].read().decode())
    known = (unquote(unescape(url).removeprefix(site.settings.site_url)) for url in listed)
    return Blob.of(sitemap(site.settings.site_url, [*known, *pages]))


def to_successors(site: Site, layout: Layout, pages: set[str], retired: dict[str, str]) -> dict[str, str]:
    if not (
        gone := {path: url for path, url in retired.items() if path not in pages and path not in site.files}
    ):
        return {}
    homes = (url for url in site.redirects if layout.name(url) in site.editions.keys() - {""})
    successors = Successors(layout, site, [*map(url_of, pages), *homes])
    return {path: successors.of(url) for path, url in gone.items()}


def pages_of_unbuilt_latest(site: Site, layout: Layout, pages: set[str]) -> list[str]:
    is_unbuilt = any(entry.kept and LATEST in entry.names for entry in site.versions)
    return [path for path in pages if layout.name(path) == LATEST] if is_unbuilt else []


def to_latest(site: Site, layout: Layout, latest: list[str]) -> dict[str, str]:
    names = {name for entry in site.versions for name in entry.names}
    parts = ((path, *layout.split(path)) for path in latest)
    short = {
        home + rest: url_of(path) for path, home, _, rest in parts if rest.partition("/")[0] not in names
    }
    return {path: url for path, url in short.items() if path not in site.files}
