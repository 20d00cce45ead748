"""Read every version's files into one catalog."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from docstrata.core import data, disk
from docstrata.core.cache import Cache
from docstrata.core.findings import Failure, Finding
from docstrata.core.settings import Settings
from docstrata.dialects.docusaurus.front_matter import read_front_matter
from docstrata.dialects.mkdocs import edition as mkdocs_edition
from docstrata.sources import frozen
from docstrata.sources.model import MARKDOWN, Catalog, Edition, Listed, Source, Version
from docstrata.sources.release_settings import config_of, with_config
from docstrata.sources.scan import case_clashes, project_files, scan
from docstrata.sources.versions import list_versions, source_versions, unreleased_version


def read_catalog(
    settings: Settings, cache: Cache, published: Sequence[Listed] = (), only: Sequence[str] = ()
) -> Catalog:
    """Read every version that has sources.

    With `only`, it is as if the site had no other versions than those named.
    """
    if not settings.docs_dir.is_dir():
        raise settings.config.error(
            "docs_dir", f"must name a folder; {settings.name_of(settings.docs_dir)} is none"
        )
    listed = [entry for entry in list_versions(settings, published) if not only or entry.name in only]
    versions = source_versions(settings, listed)
    mounted = [key for key in ("blog", "extra_docs") if settings.options.values.get(key)]
    if mounted and settings.dialect != "docusaurus":
        raise settings.options.error(mounted[0], "needs `dialect: docusaurus`")
    if settings.pages_dir or mounted:
        folder = settings.pages_dir or settings.root
        versions.append(Version("", "", "", folder, settings.name_of(folder), settings.root))
    return _catalog(settings, cache, read_editions(settings, cache, versions, is_whole_site=not only))


def read_unreleased(settings: Settings, cache: Cache) -> Catalog:
    """Read `docs/` as a site of its own, at the root."""
    return _catalog(
        settings, cache, read_editions(settings, cache, [replace(unreleased_version(settings), url="")])
    )


def _catalog(settings: Settings, cache: Cache, editions: dict[str, Edition]) -> Catalog:
    unversioned = editions.pop("", None)
    static = project_files(settings, cache, settings.static_dir) if settings.static_dir else {}
    return Catalog(editions, unversioned, static, _Identity(editions, cache, f"identity/{settings.language}"))


class _Identity(Mapping[tuple[str, str], int]):
    """Which pages are the same page. It is worked out when first asked for, which a build never does."""

    def __init__(self, editions: Mapping[str, Edition], cache: Cache, slot: str) -> None:
        self._editions, self._cache, self._slot = editions, cache, slot

    @cached_property
    def _numbers(self) -> dict[tuple[str, str], int]:
        from docstrata.sources.identity import identity_of

        numbers = identity_of(list(self._editions.values())[::-1], self._cache, self._slot)
        return {
            (name, path): numbers[path] for name, edition in self._editions.items() for path in edition.pages
        }

    def __getitem__(self, page: tuple[str, str]) -> int:
        return self._numbers[page]

    def __iter__(self) -> Iterator[tuple[str, str]]:
        return iter(self._numbers)

    def __len__(self) -> int:
        return len(self._numbers)


def read_editions(
    settings: Settings, cache: Cache, versions: Sequence[Version], is_whole_site: bool = False
) -> dict[str, Edition]:
    """Read the files of each version.

    Faults are gathered over all versions, so that one run shows them all.
    """
    metas = _FrontMatter(settings, cache)
    editions = {}
    faults: list[Finding] = []
    for version in versions:
        try:
            edition = _read_edition(settings, cache, version, metas)
            editions[version.name] = replace(edition, findings=edition.findings + case_clashes(edition.files))
        except Failure as failure:
            if type(failure) is not Failure:
                raise
            faults += of_version(failure.findings, version)
    if faults:
        raise Failure(*faults)
    metas.save(is_whole_site)
    return editions


def of_version(findings: Sequence[Finding], version: Version) -> tuple[Finding, ...]:
    return tuple(replace(finding, versions=(version.name,) if version.name else ()) for finding in findings)


class _FrontMatter:
    """Parsed once for each distinct page."""

    def __init__(self, settings: Settings, cache: Cache) -> None:
        self._cache, self._slot = cache, f"front matter/{settings.dialect}/{settings.language}"
        self._parse = read_front_matter if settings.dialect == "docusaurus" else data.front_matter
        self._known: dict[str, Mapping[str, Any]] = cache.load(self._slot) or {}
        self._used: dict[str, Mapping[str, Any]] = {}

    def of(self, sources: Sequence[Source]) -> dict[str, Mapping[str, Any]]:
        faults: list[Finding] = []
        for source in sources:
            if source.digest not in self._used:
                try:
                    known = self._known.get(source.digest)
                    self._used[source.digest] = (
                        self._parse(source.digested_text(), source.name) if known is None else known
                    )
                except Failure as failure:
                    faults += failure.findings
        if faults:
            raise Failure(*faults)
        return {source.path: self._used[source.digest] for source in sources}

    def save(self, is_whole_site: bool) -> None:
        """Store what was parsed. A part of the site adds nothing, as the next whole one would drop it."""
        if (is_whole_site or not self._known) and self._used.keys() != self._known.keys():
            self._cache.save(self._slot, "", self._used)


def _read_edition(settings: Settings, cache: Cache, version: Version, metas: _FrontMatter) -> Edition:
    if version.ref or (version.folder / frozen.FOLDER).is_dir():
        from docstrata.sources.checkout import with_sources

        version = with_sources(settings, cache, version)
    bounds = cache.folder if version.ref else settings.project
    if version.nav_file and not disk.is_source(version.nav_file, bounds):
        raise Failure(Finding(settings.name_of(version.nav_file), 1, "this leads outside the project"))
    if version.ref:
        files = scan(version.folder, version.label, cache, [bounds])
    else:
        files = project_files(settings, cache, version.folder) if version.name or settings.pages_dir else {}
    config = config_of(settings, version)
    own = with_config(settings, config)
    if settings.dialect == "docusaurus":
        from docstrata.dialects.docusaurus.layout.folders import read_folder

        return replace(read_folder(own, cache, version, files, metas.of), config=config)

    included = mkdocs_edition.included_files(own.config, files)
    pages = [source for path, source in included.items() if path.endswith(MARKDOWN)]
    edition = mkdocs_edition.read_edition(own, version, included, metas.of(pages))
    unpublished = {path: source for path, source in files.items() if path not in included}
    return replace(edition, config=config, unpublished=unpublished)
