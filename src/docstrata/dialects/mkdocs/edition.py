"""Which files are pages in the mkdocs dialect, and at which URLs."""

import posixpath
from collections.abc import Mapping
from typing import Any

from docstrata.core import disk
from docstrata.core.findings import Failure, Finding
from docstrata.core.settings import Section, Settings
from docstrata.sources.model import Edition, Page, Source, Version
from docstrata.sources.release_settings import config_of


def own_config(settings: Settings, version: Version) -> Section:
    """Return a version's settings, named after the file from which it takes its navigation."""
    if version.nav_file is None:
        return settings.config
    name = f"{version.ref}:{version.nav_file.name}" if version.ref else settings.name_of(version.nav_file)
    return Section(config_of(settings, version), (), name, disk.read_text(version.nav_file, name))


def included_files(config: Section, files: Mapping[str, Source]) -> dict[str, Source]:
    """Return the files that MkDocs would publish."""
    excluded, drafts = (config.get(key, str, "").splitlines() for key in ("exclude_docs", "draft_docs"))
    if not excluded and not drafts:
        return {p: s for p, s in files.items() if "/." not in p and not p.startswith((".", "templates/"))}

    from pathspec import GitIgnoreSpec

    specs = [GitIgnoreSpec.from_lines(lines) for lines in ([".*", "/templates/", *excluded], drafts)]
    return {path: source for path, source in files.items() if not any(s.match_file(path) for s in specs)}


def read_edition(
    settings: Settings, version: Version, files: Mapping[str, Source], metas: Mapping[str, Mapping[str, Any]]
) -> Edition:
    as_folders = settings.config.get("use_directory_urls", bool, True)
    by_url: dict[str, Page] = {}
    findings = []
    for path, meta in metas.items():
        folder, _, name = path.rpartition("/")
        stem = name.rpartition(".")[0]
        if stem == "README" and posixpath.join(folder, "index.md") in metas:
            cause = "this page is left out, because index.md beside it has the same URL"
            findings.append(Finding(files[path].name, 1, cause, rule="duplicate-url"))
            continue
        if stem in ("index", "README"):
            ending = "" if as_folders else "index.html"
        else:
            ending = f"{stem}/" if as_folders else f"{stem}.html"
        page = Page(files[path], path, f"{folder}/{ending}" if folder else ending, meta)
        other = by_url.setdefault(page.url.casefold(), page)
        if other is not page:
            alike = "the same URL" if other.url == page.url else "a URL that differs only in letter case"
            cause = f"this page and {other.source.path} have {alike}, /{page.url}"
            raise Failure(Finding(page.source.name, 1, cause, rule="duplicate-url"))
    return Edition(version, files, {page.id: page for page in by_url.values()}, findings=tuple(findings))
