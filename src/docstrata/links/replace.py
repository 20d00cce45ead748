"""`links replace`: the links that have a given destination, found in the sources without a build."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from docstrata.core.cache import Cache
from docstrata.core.findings import Finding, UsageError
from docstrata.core.settings import Settings
from docstrata.dialects.catalog import read_catalog
from docstrata.dialects.docusaurus.layout.translations import languages_of
from docstrata.links.addresses import Address, is_malformed
from docstrata.links.model import Fault, SourceFile, Spot
from docstrata.links.sources import Sources
from docstrata.sources.model import ANY_MARKDOWN, Edition

_NAVIGATION = ("_category_.", ".nav.y", ".pages")


def check_urls(old: str, new: str) -> None:
    if not old or not new.strip():
        raise UsageError("neither URL may be empty")
    if is_malformed(Address.of(new)) or not new.isprintable():
        raise UsageError(f"{new} is a malformed URL")


def find_replacements(
    settings: Settings, cache: Cache, old: str, new: str, prefix: bool
) -> tuple[list[Fault], int]:
    """The links to change, and how many more would change if `old` were a prefix."""
    faults, below, sources = [], set(), Sources(settings)
    # Escapes may hide a URL's punctuation, but not its words; a file without the longest needs no parsing.
    word = max(re.findall(r"[A-Za-z0-9]*", Address.of(old).path or old.partition("//")[2]), key=len)
    for key, edition in _editions(settings, cache):
        for file in dict.fromkeys(_files_of(settings, edition, sources)):
            for link in file.links if word in file.text else ():
                rest = _below(link.destination, old)
                # With `/api` becoming `/api/v2`, a second run must leave `/api/v2/users` alone.
                if (
                    rest is None
                    or old == new
                    or (_below(new, old) and _below(link.destination, new) is not None)
                ):
                    continue
                if rest and not prefix:
                    below.add(Spot(file, link))
                else:
                    faults.append(_fault(key, Spot(file, link), _joined(new, old, rest)))
    return faults, len(below)


def _editions(settings: Settings, cache: Cache) -> Iterator[tuple[str, Edition]]:
    """Those of every language, each with its name in findings."""
    for language in languages_of(settings) or (None,):
        catalog = read_catalog(replace(settings, language=language.locale) if language else settings, cache)
        for edition in catalog.all_editions:
            yield ((language.url if language else "") + edition.version.name).removesuffix("/"), edition


def _below(destination: str, prefix: str) -> str | None:
    """What follows a prefix that ends where a part of the URL does: `/api` is no prefix of `/apiary`."""
    rest = destination[len(prefix) :]
    is_whole = not rest or rest[0] in "/?#" or prefix[-1] in "/?#&="
    return rest if destination.startswith(prefix) and is_whole else None


def _joined(new: str, old: str, rest: str) -> str:
    if rest and old.endswith("/") != new.endswith("/") and rest[0] not in "?#":
        return f"{new.removesuffix('/')}/{rest.removeprefix('/')}"
    return new + rest


def _fault(key: str, spot: Spot, new: str) -> Fault:
    file, link = spot
    line, column = file.place(link)
    versions = (key,) if key else ()
    mend = new if file.editable else f"{new} (by hand: this version is built from git)"
    finding = Finding(file.name, line, f"link {link.destination}", column, "note", "replace", versions, mend)
    return Fault(finding, spot, new if file.editable else "")


def _files_of(settings: Settings, edition: Edition, sources: Sources) -> Iterator[SourceFile]:
    """Drafts and partials count too, since they may be published later."""
    version = edition.version
    for source in edition.files.values():
        is_source = source.path.lower().endswith(ANY_MARKDOWN) or Path(source.path).name.startswith(
            _NAVIGATION
        )
        if is_source and (file := sources.named(edition, source.name)):
            yield from sources.with_snippets(edition, file)
    for path in () if version.ref else filter(None, (version.nav_file, settings.file)):
        if file := sources.read(path, settings.name_of(path), version, editable=True):
            yield file
