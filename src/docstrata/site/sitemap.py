"""Sitemaps. They carry no dates, so that the same sources give the same bytes on any day."""

from collections.abc import Iterable
from html import escape
from urllib.parse import quote


def sitemap(site_url: str, urls: Iterable[str]) -> str:
    entries = "".join(f"<url><loc>{escape(site_url + quote(url))}</loc></url>\n" for url in sorted(set(urls)))
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n'
        f"{entries if site_url else ''}</urlset>\n"
    )
