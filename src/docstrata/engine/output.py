"""The listener that gathers what the loop writes into a version's result."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from html import unescape
from pathlib import Path
from types import TracebackType
from typing import Any
from urllib.parse import unquote

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page

from docstrata.core import disk
from docstrata.core.blobs import Blob
from docstrata.core.findings import Failure, Finding
from docstrata.dialects.catalog import of_version
from docstrata.engine.job import Job
from docstrata.engine.layout.theme import Theme
from docstrata.engine.pack import Pack
from docstrata.engine.pages import LAST, Pages
from docstrata.engine.result import BuiltEdition, BuiltPage, Facts

NOT_FOUND = "404.html"
_SITEMAPS = ("sitemap.xml", "sitemap.xml.gz")
_TAG = re.compile(r"<[^<>]*>")


class Output:
    """Foreign code may read and change the files on disk, so they are collected when it is done.

    Without any, pages and copied files are taken as they come, and are never written there.
    """

    def __init__(self, job: Job, original: Job, pages: Pages, theme: Theme | None) -> None:
        """`original` is the job with its lasting sources, where `job` is in a temporary work tree."""
        self._job, self._pages, self._theme = job, pages, theme
        self._version, self._job_key = original.version, original.key
        self._pack = Pack(job.cache, is_kept=job.only_pages is None)
        sources = [*original.edition.files.values(), *job.theme_files.values(), *job.overrides.values()]
        self._sources = {source.location: source for source in sources if source.location}
        self._files: dict[str, Blob] = {}
        self._shared: dict[str, Blob] = {}
        self._written: dict[str, Page] = {}
        self._not_found: Blob | None = None
        self._not_found_text = ""

    def __enter__(self) -> "Output":
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self._pack.__exit__(kind, error, traceback)

    @event_priority(LAST - 1)
    def on_env(self, env: Any, config: MkDocsConfig, files: Files) -> None:
        for file in [] if self._job.runs_foreign_code else list(files):
            source = self._sources.get(file.abs_src_path or "")
            if source and not file.is_documentation_page() and file.src_uri not in config.extra_templates:
                self._files[file.dest_uri] = Blob(source.digest, source.size, source.location)
                files.remove(file)

    @event_priority(LAST)
    def on_post_template(self, output: str, template_name: str, config: MkDocsConfig) -> None:
        # A plugin that runs the build again for each language overwrites the default language's page.
        if template_name == NOT_FOUND and not self._not_found_text:
            self._not_found_text = output

    @event_priority(LAST)
    def on_post_page(self, output: str, page: Page, config: MkDocsConfig) -> str:
        self._written[page.file.dest_uri] = page
        if self._job.runs_foreign_code or not output:
            return output
        self._files[page.file.dest_uri] = self._pack.add(_encoded(output))
        return ""

    def collect(self, site_dir: Path) -> None:
        """Take in what lies in the temporary `site_dir` after the loop."""
        contents = self._theme.finish(site_dir) if self._theme else None
        by_digest = {source.digest: source for source in self._sources.values()}

        def add(content: bytes, is_html: bool) -> Blob:
            if self._theme and is_html:
                content = self._theme.with_final_assets(content)
            source = by_digest.get(disk.digest(content))
            return Blob(source.digest, source.size, source.location) if source else self._pack.add(content)

        for path, text in (contents or {}).items():
            self._files.setdefault(path, add(_encoded(text), path.endswith(".html")))
        for folder, folders, names in os.walk(site_dir):
            folders.sort()
            for name in sorted(names):
                path = disk.relative(os.path.join(folder, name), site_dir)
                if path not in _SITEMAPS and not (path in self._written and path in self._files):
                    self._files[path] = add(Path(folder, name).read_bytes(), name.endswith(".html"))
        for path in _SITEMAPS:
            self._files.pop(path, None)
        # The site has one 404 page, at its root. A page that is written to that name stays a page.
        own = None if NOT_FOUND in self._written else self._files.pop(NOT_FOUND, None)
        self._not_found = add(_encoded(self._not_found_text), True) if self._not_found_text else own

        self._shared = dict(self._theme.shared_files()) if self._theme else {}
        for article in self._pages.articles.values():
            for path, blob in article.shared.items():
                is_temporary = self._job.work_tree and isinstance(blob.source, str)
                self._shared[path] = add(blob.read(), False) if is_temporary else blob

    def result(self, logged: Sequence[Finding], watched: tuple[str, ...]) -> BuiltEdition:
        """Return the version as it was built. The pack must be closed by now."""
        job, pack = self._job, self._pack
        about_pages = [finding for article in self._pages.articles.values() for finding in article.findings]
        findings = of_version([*job.edition.findings, *logged, *about_pages], job.version)
        if errors := [finding for finding in findings if finding.severity == "error"]:
            raise Failure(*errors)
        files, shared = pack.all_placed(dict(sorted(self._files.items()))), pack.all_placed(self._shared)
        pages = tuple(
            self._built_page(page, files[path]) for path, page in self._written.items() if path in files
        )
        not_found = self._not_found and pack.placed(self._not_found)
        nav_links = self._pages.nav_links()
        blobs = [*files.items(), *shared.items(), *([(NOT_FOUND, not_found)] if not_found else [])]
        facts = repr(
            (findings, nav_links, [(page[:4], page.facts.digest) for page in pages], self._version.url)
        )
        places = [
            f"{path}\0{blob.digest}\0{blob.source if isinstance(blob.source, str) else ''}"
            for path, blob in blobs
        ]
        # An edit that changes no page may still move the lines that findings about links name.
        key = disk.digest("".join([facts, *places, self._job_key, repr(sorted(job.reads.items()))]))
        built = BuiltEdition(self._version, key, files, shared, pages, nav_links, findings, not_found)
        unobserved = () if job.is_observed else self._written.values()
        footprints = {page.file.src_uri: self._pages.footprint(page) for page in unobserved}
        return replace(built, reads=job.reads, watched=watched, footprints=footprints)

    def _built_page(self, page: Page, html: Blob) -> BuiltPage:
        path, article = page.file.src_uri, self._pages.final_article(page)
        title = str(page.meta.get("title") or article.title or page.title)
        return BuiltPage(
            path,
            self._job.name_of(path),
            unquote(page.url),
            unescape(_TAG.sub("", title)),
            Facts.of(article.headings, article.anchors, article.links),
            html,
        )


def _encoded(text: str) -> bytes:
    return text.encode(errors="xmlcharrefreplace")
