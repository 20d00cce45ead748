"""Most links plainly lead to a page of their own version. Only the others are worth a closer look."""

from collections.abc import Iterator
from functools import cache

from docstrata.core import urls
from docstrata.dialects.article import PageLink
from docstrata.engine.result import Facts
from docstrata.links.addresses import Address, SiteMap, has_anchor, path_from
from docstrata.links.model import LinkUse


def uses_to_check(sitemap: SiteMap, is_form_judged: bool) -> Iterator[LinkUse]:
    """List the links that need a closer look.

    With `is_form_judged`, that includes each link that the build left as written, even if it works.
    """

    @cache
    def targets_of(url: str, facts: Facts) -> list[tuple[PageLink, str, str]]:
        """Give each link its file within the version and its anchor, once for all copies of a page."""
        found = []
        for link in dict.fromkeys(facts.links):
            if link.href[:1] == "#" and link.href[1:] in facts.anchors:
                continue
            address = Address.of(link.href.strip())
            is_plain = not (address.is_rooted or (is_form_judged and link.href == link.destination))
            found.append((link, urls.file_of(path_from(url, address)) if is_plain else "", address.anchor))
        return found

    for key, edition in sitemap.site.editions.items():
        pages = sitemap.pages[key]
        for page in edition.pages:
            for link, file, anchor in targets_of(page.url, page.facts):
                target = pages.get(file)
                if target is None or (anchor and not has_anchor(target.facts.anchors, anchor)):
                    yield LinkUse(key, page, link)
        for link in edition.nav_links:
            yield LinkUse(key, None, link)
