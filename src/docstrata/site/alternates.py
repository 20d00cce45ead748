"""The links by which search engines find a page in the site's other languages."""

from collections.abc import Callable
from html import escape

from docstrata.core.settings import Settings
from docstrata.dialects.docusaurus.layout.translations import language_of, languages_of


def alternate_links(settings: Settings) -> Callable[[str], str]:
    """Return a function from a page's full canonical URL to its `hreflang` tags.

    `settings` are one language's.
    """
    languages, own = languages_of(settings), language_of(settings)
    if not own or len(languages) < 2 or not settings.site_url:
        return lambda canonical: ""
    top = settings.site_url.removesuffix(own.url)
    roots = [(language.tag, top + language.url) for language in languages] + [("x-default", top)]

    def links(canonical: str) -> str:
        if not canonical.startswith(settings.site_url):
            return ""
        path = canonical.removeprefix(settings.site_url)
        # HTML ignores the space. Without it, Material would fetch a sitemap from below each of these URLs.
        return "".join(
            f'<link rel="alternate " hreflang="{tag}" href="{escape(root + path)}" data-ds-alternate>'
            for tag, root in roots
        )

    return links
