"""Sitemaps. They carry no dates, so that the same sources give the same bytes on any day."""

from collections.abc import Iterable
from html import escape
from urllib.parse import quote

from docstrata.core.blobs import Blob

SITEMAP = "sitemap.xml"
MOST_URLS = 50_000
"""The sitemap protocol allows no more in one file."""


def sitemap_files(site_url: str, urls: Iterable[str]) -> dict[str, Blob]:
    """List pages by their URLs below `site_url`. For very many, `sitemap.xml` is an index of parts."""
    urls = sorted(set(urls)) if site_url else []
    if len(urls) <= MOST_URLS:
        return {SITEMAP: _xml("urlset", "url", site_url, urls)}
    parts = {
        f"sitemap-{number}.xml": _xml("urlset", "url", site_url, urls[start : start + MOST_URLS])
        for number, start in enumerate(range(0, len(urls), MOST_URLS), 1)
    }
    return parts | {SITEMAP: _xml("sitemapindex", "sitemap", site_url, parts)}


def _xml(root: str, entry: str, site_url: str, urls: Iterable[str]) -> Blob:
    start = escape(site_url)
    entries = "".join(f"<{entry}><loc>{start}{quote(url)}</loc></{entry}>\n" for url in urls)
    return Blob.of(
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n{entries}</{root}>\n'
    )
