"""What our templates know besides MkDocs' own values. It holds nothing of other versions."""

import posixpath
from typing import Any
from urllib.parse import quote, urljoin

from docstrata.core import disk, urls
from docstrata.core.settings import Settings
from docstrata.dialects.docusaurus.layout.translations import languages_of
from docstrata.sources.model import Edition
from docstrata.theme.chrome import chrome_of, cut_at_root_links, script_url
from docstrata.theme.landing import landing
from docstrata.theme.markdown import markdown_name
from docstrata.theme.paths import CHANGES, FROM_ROOT, HISTORY, IN_LANGUAGE
from docstrata.theme.words import words_of


def template_values(settings: Settings, edition: Edition) -> dict[str, Any]:
    chrome, words, languages = chrome_of(settings), words_of(settings), languages_of(settings)

    def image_url(image: Any) -> str:
        """Open Graph needs a full URL. Front matter gives one, or a path from the site's root."""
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
            "mermaid_url": script_url(settings, "mermaid_url"),
            "math_url": script_url(settings, "math_url"),
            "words": words,
            "href": _for_url_filter,
            "image_url": image_url,
            "landing": landing,
            "markdown_url": markdown_url,
        }
    }


def markdown_url(page: Any) -> str:
    """From the page itself. A stand-in for many pages brings its own."""
    return vars(page).get("markdown_url") or quote(markdown_name(posixpath.basename(page.file.dest_uri)))


def is_landing(page: Any) -> bool:
    return bool(page.meta.get("layout") == "landing")


def _for_url_filter(href: str) -> str:
    return FROM_ROOT + href[1:] if href.startswith("/") and not href.startswith("//") else href
