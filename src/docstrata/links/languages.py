"""A site in several languages as one site, since links lead from any language to any other."""

from dataclasses import replace

from docstrata.dialects.docusaurus.layout.translations import languages_of
from docstrata.site.result import Site


def as_one(site: Site) -> Site:
    """Add each translated version to the others, under a key such as `fr/1.4`, or `fr/` if unversioned."""
    if not site.translations:
        return site
    editions = dict(site.editions)
    sources = dict(site.catalog.editions)
    identity = dict(site.catalog.identity)
    for language in languages_of(site.settings)[1:]:
        translated = site.translations[language.locale]
        for name, built in translated.editions.items():
            version = replace(built.version, url=language.url + built.version.url)
            editions[f"{language.locale}/{name}"] = replace(built, version=version)
        catalog, first_free = translated.catalog, max(identity.values(), default=0) + 1
        sources |= {f"{language.locale}/{name}": edition for name, edition in catalog.editions.items()}
        if catalog.unversioned:
            # Only its files are needed: unversioned pages have no identity across versions.
            sources[f"{language.locale}/"] = replace(catalog.unversioned, pages={})
        for (name, path), number in catalog.identity.items():
            identity[f"{language.locale}/{name}", path] = identity.get((name, path), first_free + number)
    catalog = replace(site.catalog, editions=sources, identity=identity)
    return replace(site, editions=editions, catalog=catalog, translations={})


def is_translated(key: str) -> bool:
    return "/" in key
