"""The values that our templates get besides MkDocs' own. They hold nothing of other versions."""

import posixpath
from collections.abc import Mapping
from html import escape
from typing import Protocol
from urllib.parse import quote, urljoin

from docstrata.core import disk, urls
from docstrata.core.settings import Settings
from docstrata.dialects.docusaurus.layout.blog import FEED_FILES, blog_of
from docstrata.dialects.docusaurus.layout.translations import language_of, languages_of
from docstrata.sources.model import Edition
from docstrata.theme.chrome import chrome_of, cut_at_root_links, script_url
from docstrata.theme.defaults import chosen_theme
from docstrata.theme.landing import landing
from docstrata.theme.paths import CHANGES, FROM_ROOT, HISTORY, IN_LANGUAGE, markdown_name
from docstrata.theme.words import words_of


class _File(Protocol):
    @property
    def dest_uri(self) -> str: ...


class _Page(Protocol):
    """The part of MkDocs' page that the theme reads."""

    @property
    def file(self) -> _File: ...
    @property
    def meta(self) -> Mapping[str, object]: ...


def template_values(settings: Settings, edition: Edition) -> dict[str, object]:
    chrome, words, languages = chrome_of(settings), words_of(settings), languages_of(settings)
    language = language_of(settings)

    def image_url(image: object) -> str:
        """Return the full URL that Open Graph needs. Front matter may give a path from the site's root."""
        image = image or chosen_theme(settings).get("social_image")
        if not isinstance(image, str) or not urls.is_local(image):
            return image if isinstance(image, str) else ""
        return settings.site_url and urljoin(settings.site_url, image.lstrip("/"))

    return {
        "docstrata": {
            "version": edition.version.name,
            "prefix": settings.prefix,
            "versions_url": f"{FROM_ROOT}{quote(settings.prefix)}{HISTORY}",
            "changes_url": CHANGES,
            "chrome": chrome,
            "announcement_key": disk.digest("".join(chrome.announcement))[:12],
            "copyright": cut_at_root_links(str(settings.config.values.get("copyright") or "")),
            "languages": [(entry, f"{IN_LANGUAGE}{settings.to_top}{entry.url}") for entry in languages],
            "language_tag": language.tag if language else "",
            "feeds": _feed_links(settings),
            "mermaid_url": script_url(settings, "mermaid_url"),
            "math_url": script_url(settings, "math_url"),
            "words": words,
            "href": _for_url_filter,
            "attribute_href": _attribute_href,
            "image_url": image_url,
            "landing": landing,
            "markdown_url": markdown_url,
        }
    }


def markdown_url(page: _Page) -> str:
    """Return the link from a page to its Markdown copy. A placeholder for many pages has its own."""
    return vars(page).get("markdown_url") or quote(markdown_name(posixpath.basename(page.file.dest_uri)))


def is_landing(page: _Page) -> bool:
    return page.meta.get("layout") == "landing"


def _feed_links(settings: Settings) -> list[tuple[str, str, str]]:
    """Return the media type, title and full URL of each of the blog's feeds."""
    if not (blog := blog_of(settings)):
        return []
    types = {"rss": "application/rss+xml", "atom": "application/atom+xml", "json": "application/feed+json"}
    folder = settings.site_url + quote(blog.url)
    return [(types[name], blog.feeds.title, folder + FEED_FILES[name]) for name in blog.feeds.formats]


def _attribute_href(href: str) -> str:
    """Escape a link from the settings. Escaping after the `url` filter would only meet its placeholder."""
    return _for_url_filter(escape(href, quote=False).replace('"', "%22"))


def _for_url_filter(href: str) -> str:
    return FROM_ROOT + href[1:] if href.startswith("/") and not href.startswith("//") else href
