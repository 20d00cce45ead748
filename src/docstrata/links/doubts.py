"""Most links plainly lead to a page of their own version. Only the others are worth a closer look."""

from collections.abc import Iterator
from functools import cache

from docstrata.core import urls
from docstrata.engine.result import Facts, PageLink
from docstrata.links.addresses import Address, SiteMap, has_anchor, path_from
from docstrata.links.model import Use


def doubtful_uses(sitemap: SiteMap, is_form_judged: bool) -> Iterator[Use]:
    """With `is_form_judged`, a link that the build left as written is doubtful even if it works."""

    @cache
    def aims(url: str, facts: Facts) -> list[tuple[PageLink, str, str]]:
        """The file within the version and the anchor, which are the same in every version of a page."""
        found = []
        for link in facts.links:
            if link.href[:1] == "#" and link.href[1:] in facts.anchors:
                continue
            address = Address.of(link.href.strip())
            is_plain = not (address.is_rooted or (is_form_judged and link.href == link.destination))
            found.append((link, urls.file_of(path_from(url, address)) if is_plain else "", address.anchor))
        return found

    for key, edition in sitemap.site.editions.items():
        pages = sitemap.pages[key]
        for page in edition.pages:
            for link, file, anchor in aims(page.url, page.facts):
                if not (target := pages.get(file)) or (
                    anchor and not has_anchor(target.facts.anchors, anchor)
                ):
                    yield Use(key, page, link)
        for link in edition.nav_links:
            yield Use(key, None, link)
