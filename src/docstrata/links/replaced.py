"""A built site with `links.replace` applied to its links, which is how readers get them."""

from dataclasses import replace
from functools import cache

from docstrata.dialects.article import PageLink
from docstrata.engine.result import Facts
from docstrata.links.addresses import Address, SiteMap
from docstrata.site.link_replacements import Replacements
from docstrata.site.result import Site


def with_replacements(site: Site, replacements: Replacements) -> Site:
    if not replacements.entries:
        return site
    sitemap = SiteMap(site)

    def replaced(link: PageLink) -> PageLink:
        href = replacements.apply(link.href.strip())
        if href == link.href.strip():
            return link
        # The fix of a link within the site is made from its destination, so the old one is of no use there.
        is_internal = sitemap.is_own(Address.of(href))
        return link._replace(href=href, destination=href if is_internal else link.destination)

    @cache
    def replaced_in(facts: Facts) -> Facts:
        links = tuple(map(replaced, facts.links))
        return facts if links == facts.links else Facts.of(facts.headings, facts.anchors, links)

    editions = {
        key: replace(
            edition,
            pages=tuple(page._replace(facts=replaced_in(page.facts)) for page in edition.pages),
            nav_links=tuple(map(replaced, edition.nav_links)),
        )
        for key, edition in site.editions.items()
    }
    return replace(site, editions=editions)
