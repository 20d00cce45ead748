"""`links replace`: the links that have a given destination.

Only a version with plugins or hooks is built for this, as those can add links that no page spells out.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from docstrata.core.cache import Cache
from docstrata.core.findings import Finding, UsageError, line_of
from docstrata.core.progress import Progress
from docstrata.core.settings import Settings
from docstrata.dialects.catalog import read_catalog
from docstrata.dialects.docusaurus.layout.translations import languages_of
from docstrata.history.files import PublishedFiles
from docstrata.links.addresses import Address, is_malformed
from docstrata.links.model import Fault, Location, SourceFile
from docstrata.links.published import html_files
from docstrata.links.sources import Sources
from docstrata.site.link_replacements import Replacement, is_replaceable, read_replacements
from docstrata.site.link_rewrites import urls_in
from docstrata.sources.foreign_code import runs_foreign_code
from docstrata.sources.model import ANY_MARKDOWN, Edition

_NAVIGATION = ("_category_.", ".nav.y", ".pages")


class Found(NamedTuple):
    faults: list[Fault]
    below: int
    """How many more links would change if the old URL were a prefix."""


def check_urls(old: str, new: str) -> None:
    if not old or not new.strip():
        raise UsageError("neither URL may be empty")
    if is_malformed(Address.of(new)) or not new.isprintable():
        raise UsageError(f"{new} is a malformed URL")


def find_replacements(
    settings: Settings,
    cache: Cache,
    move: Replacement,
    published: Mapping[str, PublishedFiles],
    branch: str,
    progress: Progress,
) -> Found:
    """Find the links to change. `published` has the files of each version on the branch, by its name."""
    search, sources, published = _Search(settings, move), Sources(settings), dict(published)
    to_build = set()
    for name, edition in _editions(settings, cache):
        if not edition.version.ref:
            published.pop(name, None)
        if edition.version.name and name not in published and runs_foreign_code(edition.config):
            to_build.add(edition.version.name)
        for file in dict.fromkeys(_files_of(settings, edition, sources)):
            search.in_source(name, file)
    if to_build:
        for name, source, url in _added_links(settings, cache, sorted(to_build), move, sources, progress):
            search.in_built(name, source, url)
    for name, files in published.items():
        for path, content in html_files(files):
            search.in_published(name, f"{branch}:{settings.prefix}{name}/{path}", content)
    search.in_setting()
    return Found([*search.edits, *search.uneditable.values()], len(search.below))


class _Search:
    def __init__(self, settings: Settings, move: Replacement) -> None:
        self.edits: list[Fault] = []
        self.uneditable: dict[str, Fault] = {}
        """One finding for each URL, with all the versions that have it."""
        self.below: set[object] = set()
        self._settings, self._move, self._as_prefix = settings, move, move._replace(is_prefix=True)
        self._before = read_replacements(settings)
        self._after = self._before.with_entry(move)
        # Escapes may hide a URL's punctuation, but not its words. A file without the longest is not parsed.
        words = re.findall(r"[A-Za-z0-9]*", Address.of(move.old).path or move.old.partition("//")[2])
        self._word: str = max(words, key=len)

    def in_source(self, version: str, file: SourceFile) -> None:
        if self._word not in file.text or not any(
            self._is_near(link.destination) for link in file.candidates
        ):
            return
        for link in file.links:
            location, url = Location(file, link), link.destination
            new = self._move.apply(url)
            if new == url:
                self._count_if_below(url, location)
                continue
            line, column = file.place(link)
            versions = (version,) if version else ()
            finding = Finding(file.name, line, f"link {url}", column, "note", "replace", versions, new)
            if file.editable:
                self.edits.append(Fault(finding, location, new))
            else:
                self._add_uneditable(url, finding)

    def in_published(self, version: str, name: str, content: bytes) -> None:
        if self._word.encode() not in content:
            return
        for url in filter(is_replaceable, urls_in(content.decode(errors="replace"))):
            self.in_built(version, name, url)

    def in_built(self, version: str, name: str, url: str) -> None:
        """Note a link of a built page, for which there is no source to edit."""
        new = self._move.apply(url)
        if new != url:
            versions = (version,) if version else ()
            self._add_uneditable(url, Finding(name, 1, f"link {url}", 1, "note", "replace", versions, new))
        else:
            self._count_if_below(url, (name, url))

    def in_setting(self) -> None:
        """Find the URLs that `links.replace` leads to, or from, and that now move again."""
        config = self._settings.config
        for entry in self._before.entries:
            # The URL that this entry turns into the one that moves now, if there is any.
            earlier = Replacement(entry.new, entry.old, entry.is_prefix).apply(self._move.old)
            for url in [entry.old] if earlier == self._move.old else [entry.old, earlier]:
                new = self._after.apply(url)
                if new != self._before.apply(url):
                    line = line_of(config.text, "replace", entry.old)
                    self._add_uneditable(
                        url, Finding(config.file, line, f"link {url}", 1, "note", "replace", (), new)
                    )

    def _is_near(self, url: str) -> bool:
        return self._as_prefix.apply(url) != url

    def _count_if_below(self, url: str, place: object) -> None:
        if self._is_near(url):
            self.below.add(place)

    def _add_uneditable(self, url: str, finding: Finding) -> None:
        if url in self.uneditable:
            self.uneditable[url] = self.uneditable[url].also_in(finding.versions)
        elif not self._stays_as_written(self._move.old):
            self.uneditable[url] = Fault(
                replace(finding, mend=f"{finding.mend} (this version has no source to edit)")
            )
        elif self._after.apply(url) != self._before.apply(url):
            self.uneditable[url] = Fault(finding, move=self._move)

    def _stays_as_written(self, url: str) -> bool:
        """Tell whether built pages hold a URL as the source does, so that `links.replace` can name it."""
        return is_replaceable(url) and (self._settings.dialect == "mkdocs" or bool(Address.of(url).origin))


def _added_links(
    settings: Settings,
    cache: Cache,
    names: list[str],
    move: Replacement,
    sources: Sources,
    progress: Progress,
) -> Iterator[tuple[str, str, str]]:
    """Yield the version, page and URL of each link that a built page has more often than its source."""
    from docstrata.site.build import build_site

    site = build_site(settings, cache, only=names, draft=True, progress=progress)
    for language in (site, *site.translations.values()):
        for edition in language.catalog.all_editions:
            built = language.editions.get(edition.version.name)
            for page in built.pages if built else ():
                links = [link for link in page.facts.links if link.href.startswith(move.old)]
                for name in dict.fromkeys(link.file or page.file for link in links):
                    found = Counter(link.href for link in links if (link.file or page.file) == name)
                    file = sources.named(edition, name)
                    files = sources.with_snippets(edition, file) if file else []
                    written = Counter(link.destination for own in files for link in own.links)
                    for url in filter(is_replaceable, found - written):
                        yield edition.version.name, name, url


def _editions(settings: Settings, cache: Cache) -> Iterator[tuple[str, Edition]]:
    """List the versions of every language, each with the name that findings give it."""
    for language in languages_of(settings) or (None,):
        catalog = read_catalog(replace(settings, language=language.locale) if language else settings, cache)
        for edition in catalog.all_editions:
            yield ((language.url if language else "") + edition.version.name).removesuffix("/"), edition


def _files_of(settings: Settings, edition: Edition, sources: Sources) -> Iterator[SourceFile]:
    """List a version's files that can hold links. Drafts count, as they may be published later."""
    version = edition.version
    for source in edition.files.values():
        is_navigation = Path(source.path).name.startswith(_NAVIGATION)
        file = sources.named(edition, source.name) if is_navigation or _is_markdown(source.path) else None
        if file:
            yield from sources.with_snippets(edition, file)
    if version.ref:
        return
    for path in filter(None, (version.nav_file, settings.file)):
        if file := sources.read(path, settings.name_of(path), edition, editable=True):
            yield file


def _is_markdown(path: str) -> bool:
    return path.lower().endswith(ANY_MARKDOWN)
