"""Markdown to HTML in the mkdocs dialect, remembered by the text and the extensions' settings.

The links are left open, so that one result serves every version that has the same text.
"""

import os
import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from html import unescape
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

import markdown
from markdown.treeprocessors import Treeprocessor
from markdown.util import AMP_SUBSTITUTE
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure import pages
from mkdocs.structure.toc import get_toc
from mkdocs.utils.meta import get_data
from mkdocs.utils.yaml import ConfigDirPlaceholder, DocsDirPlaceholder, RelativeDirPlaceholder

from docstrata.core import disk, urls
from docstrata.core.findings import Failure, Finding, line_of
from docstrata.dialects.documents import Rendered, document_cache, remembered
from docstrata.dialects.html_facts import links_and_anchors
from docstrata.dialects.mkdocs.bounds import Bounds
from docstrata.dialects.mkdocs.highlighting import remembered_highlighting
from docstrata.dialects.mkdocs.snippets import NAME as SNIPPETS
from docstrata.dialects.mkdocs.snippets import Snippets
from docstrata.dialects.model import Document, Reference
from docstrata.engine.job import Job
from docstrata.engine.layout.contents import headings_of
from docstrata.engine.python_markdown.search import sections_of
from docstrata.sources.foreign_code import OPTIONS_THAT_READ, PURE_PACKAGES, is_pure_extension
from docstrata.sources.model import Page

# Pairs of noncharacters, in an order in which not even a table of Unicode has them.
_MARKS = {"a": ("href", "\ufdef\ufdd0"), "img": ("src", "\ufdef\ufdd1")}
_MARKED = re.compile('\ufdef([\ufdd0\ufdd1])([^"]*)')


class _MarkLinks(Treeprocessor):
    """Marks the URLs that MkDocs would resolve. Those in raw HTML are not among them."""

    def run(self, root: Element) -> None:
        for element in root.iter():
            if element.tag in _MARKS:
                key, mark = _MARKS[element.tag]
                url = element.get(key)
                is_permalink = element.get("class") == "headerlink"
                if url and not is_permalink and AMP_SUBSTITUTE not in url and urls.is_local(url):
                    element.set(key, mark + url)


class _Impure(Exception):
    """The extensions' settings hold code whose results cannot be remembered."""


class MarkdownArticles:
    def __init__(self, job: Job, config: MkDocsConfig) -> None:
        self._job, self._config = job, config
        self._key = ""

    def is_pure(self, config: MkDocsConfig) -> bool:
        """Tell whether the extensions, as plugins have left them by now, depend on the text alone."""
        if self._job.runs_foreign_code or not self._key:
            self._config = config
            try:
                self._key = disk.digest(
                    repr((_settings_of(config), self._job.diagrams.draws_fences, self.code_key()))
                )
            except _Impure:
                return False
        return True

    def code_key(self) -> str:
        """Return a key over the foreign code that is loaded, which may have patched Markdown or Pygments."""
        return self._foreign_code if self._job.runs_foreign_code else ""

    def rendered(self, path: str, text: str) -> Rendered:
        """Return the Markdown of the page at `path` as HTML."""
        snippets, extensions = self.extensions(path, self._config)
        return remembered(
            self._job.cache,
            self._slot(text),
            partial(self._render, path, text, snippets, extensions),
            snippets.current_digest,
        )

    def extensions(self, path: str, config: MkDocsConfig) -> tuple[Snippets, list[Any]]:
        """Return the site's extensions for one page, with ours that guard its snippets and its size."""
        options = (config.mdx_configs or {}).get(SNIPPETS, {})
        chosen = options.get("base_path", ["."])
        listed = [chosen] if isinstance(chosen, str | os.PathLike) else chosen
        bases = [_base_of(self._job, base, path) for base in listed]
        snippets = Snippets(self._job, path, bases, options.get("auto_append", ()))
        return snippets, [*config.markdown_extensions, snippets, Bounds(self._job, path, snippets)]

    def placed(self, path: str, findings: Sequence[Finding]) -> tuple[Finding, ...]:
        """Give each finding about a snippet, whose name it has as its `file`, its place in the page."""
        source = self._job.edition.files.get(path) if findings else None
        if not source:
            return ()
        return tuple(replace(f, file=source.name, line=line_of(source.text(), f.file)) for f in findings)

    def is_rendered(self, page: Page) -> bool:
        return document_cache(self._job.cache.folder).load(self._slot(_body_of(page))) is not None

    def render_ahead(self, page: Page) -> None:
        with remembered_highlighting():
            self.rendered(page.source.path, _body_of(page))

    def _slot(self, text: str) -> str:
        if not self._key and not self.is_pure(self._config):
            raise Failure("these Markdown extensions can only run within the loop")
        return f"mkdocs/{self._key}/{disk.digest(text)}"

    def _render(self, path: str, text: str, snippets: Snippets, extensions: list[Any]) -> Rendered:
        md = markdown.Markdown(extensions=extensions, extension_configs=_options_of(self._config))
        md.treeprocessors.register(_MarkLinks(md), "relpath", 0)
        title = pages._ExtractTitleTreeprocessor()
        title._register(md)
        try:
            html = md.convert(self._job.diagrams.markdown(text))
        except Failure:
            raise
        except Exception as error:
            raise Failure(Finding(self._job.name_of(path), 1, f"Python-Markdown failed: {error!r}")) from None
        pieces = _MARKED.split(html)
        references = tuple(
            Reference(unescape(url), "link" if mark == "\ufdd0" else "image")
            for mark, url in zip(pieces[1::3], pieces[2::3], strict=True)
        )
        links, anchors = links_and_anchors(html)
        headings = tuple(headings_of(get_toc(getattr(md, "toc_tokens", []))))
        document = Document(
            tuple(pieces[::3]),
            references,
            title.title,
            headings,
            anchors,
            tuple(snippets.missing),
            snippets.reads,
        )
        fixed = tuple(link for link in links if not _MARKED.match(link.destination))
        return Rendered(document, sections_of(html), fixed)

    @cached_property
    def _foreign_code(self) -> str:
        folders = tuple(
            os.path.join(folder, "") for folder in (self._job.settings.project, self._job.work_tree) if folder
        )
        files = {getattr(module, "__file__", None) or "" for module in list(sys.modules.values())}
        own = [
            file
            for file in files
            if file.startswith(folders) and "-packages" not in file and file.endswith(".py")
        ]
        digests = sorted(disk.digest(disk.read_bytes(file, file)) for file in own if os.path.isfile(file))
        plugins = [name for name in self._config.plugins if not os.path.isabs(name)]
        return disk.digest(repr((plugins, digests)))


def _base_of(job: Job, base: str | os.PathLike[str], page: str) -> str | Path:
    """Return a base path of snippets, with `!relative` resolved for the page."""
    if isinstance(base, ConfigDirPlaceholder):
        return base.suffix
    if isinstance(base, RelativeDirPlaceholder):
        return job.settings.docs_dir / os.path.dirname(page)
    if isinstance(base, DocsDirPlaceholder):
        return job.settings.docs_dir / base.suffix
    return os.fspath(base)


def _body_of(page: Page) -> str:
    return get_data(page.source.digested_text())[0]


def _settings_of(config: MkDocsConfig) -> object:
    names = config.markdown_extensions
    if not all(isinstance(name, str) and is_pure_extension(name) for name in names):
        raise _Impure
    return names, _plain(_options_of(config))


def _options_of(config: MkDocsConfig) -> dict[str, Any]:
    """Return the extensions' options without the base paths of snippets, which `Snippets` sets for each page.

    They need not be in a key, as each snippet's content is compared.
    """
    options = dict(config.mdx_configs or {})
    options[SNIPPETS] = {key: value for key, value in options.get(SNIPPETS, {}).items() if key != "base_path"}
    return options


def _plain(value: Any) -> object:
    """Return an option in a form whose `repr` is the same in every process."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, dict) and not any(map(value.get, OPTIONS_THAT_READ)):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, partial):
        return _plain([value.func, value.args, value.keywords])
    name = f"{getattr(value, '__module__', '')}.{getattr(value, '__qualname__', '<')}"
    if name.startswith(PURE_PACKAGES) and "<" not in name:
        return name
    raise _Impure
