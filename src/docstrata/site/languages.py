"""A site in several languages: each is one more build of the whole site, in a folder of its own."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from docstrata.core import disk, urls
from docstrata.core.blobs import Blob
from docstrata.core.findings import Failure, Finding
from docstrata.core.settings import Settings
from docstrata.dialects.docusaurus.layout import translations
from docstrata.dialects.docusaurus.layout.translations import Language, languages_of, read_messages
from docstrata.dialects.docusaurus.locales import theme_language
from docstrata.site.redirects import redirect_page
from docstrata.site.result import Site
from docstrata.site.sitemap import SITEMAP, sitemap_files
from docstrata.sources.versions import list_versions, version_facts
from docstrata.theme.defaults import MATERIAL_NAMES, chosen_theme


def in_all_languages(settings: Settings, build: Callable[[Settings], Site]) -> Site:
    """Return the default language's site, with the others in `translations` and their files among its own."""
    if not (languages := languages_of(settings)):
        return build(settings)
    sites = {language: build(settings_for(settings, language)) for language in languages}
    main = sites[languages[0]]
    _check_folders(main, languages[1:])
    files: dict[str, Blob] = {}
    redirects: dict[str, str] = {}
    for language, site in sites.items():
        own = _bridges(site, sites.values()) | dict(site.redirects)
        bridges = {
            urls.file_of(s): Blob.of(redirect_page(s, own[s])) for s in own.keys() - site.redirects.keys()
        }
        files |= {
            placed(language, path): blob for path, blob in (*sorted(bridges.items()), *site.files.items())
        }
        redirects |= {language.url + source: placed(language, target) for source, target in own.items()}
    if SITEMAP not in main.catalog.static:
        listed = [language.url + url for language, site in sites.items() for url in site.canonical_urls]
        files |= sitemap_files(settings.site_url, listed)
    return replace(
        main,
        files=files,
        redirects=redirects,
        findings=tuple(finding for site in sites.values() for finding in site.findings),
        key=disk.digest("".join(site.key for site in sites.values())),
        translations={language.locale: sites[language] for language in languages[1:]},
    )


def placed(language: Language, path: str) -> str:
    """Return a path within a language's site as one within the whole site.

    What all languages share lies above their folders.
    """
    if path.startswith("../"):
        return path.removeprefix("../")
    return language.url + path if not language.url or urls.is_local(path) else path


def _check_folders(main: Site, others: tuple[Language, ...]) -> None:
    folders = tuple(language.url.casefold() for language in others)
    pages = main.editions[""].pages if "" in main.editions else ()
    named = {page.url: page.file for page in pages} | {p: s.name for p, s in main.catalog.static.items()}
    for path in main.files:
        if path.casefold().startswith(folders) and path.removesuffix("index.html") not in main.redirects:
            name = named.get(path) or named.get(path.removesuffix("index.html"), main.settings.file.name)
            raise Failure(Finding(name, 1, f"/{path} lies in the folder of a language", rule="page-url"))


def _bridges(site: Site, others: Iterable[Site]) -> dict[str, str]:
    """Return the redirects that the language switcher needs.

    The switcher keeps a page's URL. Where a translation has another one, a redirect leads on.
    """
    prefix, records = site.settings.prefix, site.history.all_records
    folders = {version.name: [f"{prefix}{name}/" for name in version.names] for version in site.versions}
    found: dict[str, str] = {}
    for other in others:
        for name, record in other.history.all_records.items() if other is not site else ():
            if name not in records:
                continue
            pages = records[name].pages
            by_source = {page.source: url for url, page in pages.items() if page.source}
            for url, page in record.pages.items():
                if url not in pages:
                    target = by_source.get(page.source, "")
                    found |= {folder + url: folder + target for folder in folders.get(name, [""])}
    return {
        source: to for source, to in found.items() if source != to and urls.file_of(source) not in site.files
    }


def settings_for(settings: Settings, language: Language) -> Settings:
    own = replace(settings, language=language.locale, to_top="../" if language.url else "")
    navbar, footer = (read_messages(own, f"{translations.THEME}/{part}") for part in ("navbar", "footer"))
    options = dict(settings.options.values)
    options["navbar"] = _translated(options.get("navbar"), {"label": "item.label."}, navbar)
    options["footer"] = _translated(
        options.get("footer"), {"title": "link.title.", "label": "link.item.label."}, footer
    )
    options["versions"] = _versions(own)
    config = dict(settings.config.values)
    config["copyright"] = footer.get("copyright", config.get("copyright"))
    # The colour mode and the chosen tabs are stored by scope, and should follow the reader.
    config["extra"] = {"scope": settings.base_path, **settings.config.get("extra", dict, {})}
    if (theme := chosen_theme(settings)).get("name") in MATERIAL_NAMES and (
        language.url or "language" not in theme
    ):
        config["theme"] = theme | {"language": theme_language(language.locale)}
    return replace(
        own,
        site_url=settings.site_url and settings.site_url + language.url,
        config=replace(settings.config, values=config),
        options=replace(settings.options, values=options),
    )


def _translated(menu: Any, keys: Mapping[str, str], messages: Mapping[str, str]) -> Any:
    """Return a menu with its labels translated. What is wrong with a menu stays, for the theme to report."""
    if isinstance(menu, list):
        return [_translated(item, keys, messages) for item in menu]
    if not isinstance(menu, dict):
        return menu
    texts = {
        key: messages.get(f"{start}{menu[key]}", menu[key]) for key, start in keys.items() if key in menu
    }
    return {key: _translated(value, keys, messages) for key, value in menu.items()} | texts


def _versions(settings: Settings) -> dict[str, Any]:
    facts = {name: dict(section.values) for name, section in version_facts(settings).items()}
    for entry in list_versions(settings):
        if label := read_messages(settings, translations.docs_part(entry)).get("version.label"):
            facts.setdefault(entry.name, {})["title"] = label
    return facts
