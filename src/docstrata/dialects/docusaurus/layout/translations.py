"""Reads a site's languages, and what Docusaurus' `i18n/` folder holds for each."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from docstrata.core import data, disk
from docstrata.core.cache import Cache
from docstrata.core.findings import Failure, Finding
from docstrata.core.settings import Section, Settings
from docstrata.sources.model import Listed, Source, Version
from docstrata.sources.scan import project_files

DOCS = "docusaurus-plugin-content-docs"
PAGES = "docusaurus-plugin-content-pages"
BLOG = "docusaurus-plugin-content-blog"
THEME = "docusaurus-theme-classic"
_CODE = re.compile(r"[A-Za-z]{2,8}([-_][A-Za-z0-9]{1,8}){0,4}")


class Language(NamedTuple):
    locale: str
    label: str
    url: str
    """The language's folder in the site: empty for the default language, else such as `zh/`."""
    folder: Path
    """The folder of its translations, if it has any."""
    tag: str = ""
    """Its name in HTML's `lang` and `hreflang`, such as `pt-BR`."""


def languages_of(settings: Settings) -> tuple[Language, ...]:
    """Read the `languages` setting. The first is the default one."""
    section = settings.options.section("languages")
    if section.values and settings.dialect != "docusaurus":
        raise settings.options.error("languages", "needs `dialect: docusaurus`")
    languages: dict[str, Language] = {}
    for locale, value in section.values.items():
        if not isinstance(locale, str) or not _CODE.fullmatch(locale):
            raise section.error(locale, 'must be a language\'s code, such as fr, pt-BR or "no" in quotes')
        if locale.lower() in languages or (
            languages and settings.prefix.lower().startswith(f"{locale.lower()}/")
        ):
            raise section.error(
                locale, "would share its folder in the site with another language or the prefix"
            )
        own = Section({"label": value}, (*section.path, locale), section.file, section.text)
        own = section.section(locale) if isinstance(value, dict) else own
        own.allow_only({"label", "folder", "tag"})
        folder = settings.root / own.get("folder", str, f"i18n/{locale}")
        if not disk.is_inside(folder, settings.project):
            raise own.error("folder", "must lie in the project")
        url = f"{locale}/" if languages else ""
        if not _CODE.fullmatch(tag := own.get("tag", str, locale).replace("_", "-")):
            raise own.error("tag", "must be a language's code, such as zh-Hans")
        languages[locale.lower()] = Language(locale, own.get("label", str, locale), url, folder, tag)
    return tuple(languages.values())


def language_of(settings: Settings) -> Language | None:
    """Return the language that these settings build. The default one may have files in `i18n/` too."""
    languages = languages_of(settings)
    return next((language for language in languages if settings.language in ("", language.locale)), None)


def docs_part(version: Version | Listed) -> str:
    """Return the path of a version's translations within a language's folder."""
    return f"{DOCS}/" + ("current" if version.unreleased else f"version-{version.name}")


def translated_files(settings: Settings, cache: Cache, part: str) -> dict[str, Source]:
    language = language_of(settings)
    if not language or not (folder := language.folder / part).is_dir():
        return {}
    return project_files(settings, cache, folder)


def read_messages(settings: Settings, part: str) -> Mapping[str, str]:
    """Return the labels in one of the JSON files that `docusaurus write-translations` makes."""
    language = language_of(settings)
    if not language or not (file := language.folder / f"{part}.json").is_file():
        return {}
    name = settings.name_of(file)
    if not disk.is_inside(file, settings.project):
        raise Failure(Finding(name, 1, "this leads outside the project, so it is not read", rule="outside"))
    entries = data.read_json(file, name)
    match entries:
        case dict() if all(
            isinstance(e, dict) and isinstance(e.get("message"), str) for e in entries.values()
        ):
            return {key: entry["message"] for key, entry in entries.items() if entry["message"]}
    raise Failure(Finding(name, 1, 'each entry must have the form "key": {"message": "text"}', rule="json"))
