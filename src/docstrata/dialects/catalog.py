"""Read every version's files into one catalog."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from docstrata.core import data, disk
from docstrata.core.cache import Cache
from docstrata.core.findings import Failure, Finding
from docstrata.core.settings import Settings
from docstrata.dialects.mkdocs import edition as mkdocs_edition
from docstrata.sources.identity import identity_of
from docstrata.sources.model import MARKDOWN, Catalog, Edition, Listed, Source, Version
from docstrata.sources.scan import case_clashes, project_files, scan
from docstrata.sources.versions import list_versions, source_versions


def read_catalog(
    settings: Settings, cache: Cache, published: Sequence[Listed] = (), only: Sequence[str] = ()
) -> Catalog:
    """With `only`, it is as if the site had no other versions than those named."""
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
    editions = read_editions(settings, cache, versions)
    unversioned = editions.pop("", None)
    static = settings.static_dir
    numbers = identity_of(list(editions.values())[::-1], cache, f"identity/{settings.language}")
    return Catalog(
        editions,
        unversioned,
        project_files(settings, cache, static) if static else {},
        {(name, path): numbers[path] for name, edition in editions.items() for path in edition.pages},
    )


def read_editions(settings: Settings, cache: Cache, versions: Sequence[Version]) -> dict[str, Edition]:
    """Faults are gathered over all versions, so that one run shows them all."""
    metas = _FrontMatter(cache, f"front matter/{settings.language}")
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
    metas.save()
    return editions


def of_version(findings: Sequence[Finding], version: Version) -> tuple[Finding, ...]:
    return tuple(replace(finding, versions=(version.name,) if version.name else ()) for finding in findings)


class _FrontMatter:
    """Parsed once for each distinct page."""

    def __init__(self, cache: Cache, slot: str) -> None:
        self._cache, self._slot = cache, slot
        self._known: dict[str, Mapping[str, Any]] = cache.load(slot) or {}
        self._used: dict[str, Mapping[str, Any]] = {}

    def of(self, sources: Sequence[Source]) -> dict[str, Mapping[str, Any]]:
        faults: list[Finding] = []
        for source in sources:
            if source.digest not in self._used:
                try:
                    known = self._known.get(source.digest)
                    self._used[source.digest] = (
                        data.front_matter(source.digested_text(), source.name) if known is None else known
                    )
                except Failure as failure:
                    faults += failure.findings
        if faults:
            raise Failure(*faults)
        return {source.path: self._used[source.digest] for source in sources}

    def save(self) -> None:
        if self._used.keys() != self._known.keys():
            self._cache.save(self._slot, "", self._used)


def _read_edition(settings: Settings, cache: Cache, version: Version, metas: _FrontMatter) -> Edition:
    if version.ref:
        from docstrata.sources.checkout import checkout

        version = checkout(settings, cache, version)
    bounds = [cache.folder if version.ref else settings.project]
    if version.nav_file and not disk.is_source(version.nav_file, bounds[0]):
        raise Failure(Finding(settings.name_of(version.nav_file), 1, "this leads outside the project"))
    if version.ref:
        files = scan(version.folder, version.label, cache, bounds)
    else:
        files = project_files(settings, cache, version.folder) if version.name or settings.pages_dir else {}
    if settings.dialect == "mkdocs":
        files = mkdocs_edition.included_files(mkdocs_edition.own_config(settings, version), files)
        pages = [source for path, source in files.items() if path.endswith(MARKDOWN)]
        return mkdocs_edition.read_edition(settings, version, files, metas.of(pages))

    from docstrata.dialects.docusaurus.layout.folders import read_folder

    return read_folder(settings, cache, version, files, metas.of)
