"""Finds what the pages themselves hold that is not carried over, and the CSS classes that they use."""

import os
import posixpath
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from docstrata.core import disk, limits
from docstrata.core.findings import Failure, Finding, line_of
from docstrata.core.settings import Settings
from docstrata.dialects.docusaurus.layout.blog import Post
from docstrata.dialects.docusaurus.mdx.render import render
from docstrata.dialects.docusaurus.mdx.sources import is_api_operation
from docstrata.dialects.docusaurus.options import MarkdownOptions, markdown_options
from docstrata.sources.model import SITE, Edition, Page

_COMPONENT = re.compile(r"the component <(.+?)> cannot be rendered")
_HAS_JSX = re.compile(r"<[A-Z]|class(?:Name)?=|\{\.|^(?:import|export) |=\{", re.MULTILINE)
_HEAD = re.compile(r"^<[Hh]ead>(?>[^<]++|<(?!/[Hh]ead>))*+", re.MULTILINE)
_LOST_IN_HEAD = re.compile(r"""<(?:title|html|body|meta(?![^<>]*robots)|link(?![^<>]*stylesheet))\b""")
_DATA_FILE = re.compile(r"(?:^|/)(?:_category_|authors)\.(?:json|ya?ml)$")
_UNUSED_DETAIL = re.compile(r"""\b(className|customProps|image_url|imageURL|socials|email)["']?\s*+:""")
_UNUSED_KEYS = (
    *("last_update", "pagination_label", "sidebar_class_name", "sidebar_custom_props", "sidebar_key"),
    *("title_meta", "wrapperClassName", "author_title", "author_url", "author_image_url"),
    *("authorTitle", "authorURL", "authorImageURL"),
)
"""The keys of Docusaurus' front matter that change nothing here."""


@dataclass
class Survey:
    settings: Settings
    classes: set[str] = field(default_factory=set)
    _first: dict[str, Finding] = field(default_factory=dict)
    _pages: Counter[str] = field(default_factory=Counter)
    _seen: set[str] = field(default_factory=set)

    def findings(self) -> list[Finding]:
        """Return one finding for each cause, at the first page that has it."""
        return [
            replace(f, message=f"{f.message} ({self._pages[cause]:,} pages)") if self._pages[cause] > 1 else f
            for cause, f in self._first.items()
        ]

    def read(self, edition: Edition) -> None:
        options = markdown_options(self.settings)
        self.classes.update(comment.css_class for comment in options.magic_comments)
        self._note_unused_details(edition)
        for page in edition.pages.values():
            if page.source.location and page.source.digest not in self._seen:
                self._seen.add(page.source.digest)
                try:
                    found = self._read_page(edition, page, options)
                except Failure as failure:
                    found = list(failure.findings)
                # Each error has to be mended at its own place, so errors are not counted together.
                by_cause = {repr(f) if f.severity == "error" else f.message: f for f in reversed(found)}
                self._first |= {cause: f for cause, f in by_cause.items() if cause not in self._first}
                self._pages.update(by_cause.keys())

    def _note_unused_details(self, edition: Edition) -> None:
        """Name the keys in the files for sidebars and authors that change nothing here."""
        files = [Path(s.location) for path, s in edition.files.items() if _DATA_FILE.search(path)]
        for file in filter(None, [edition.version.nav_file, *files]):
            name = self.settings.name_of(file)
            with suppress(Failure):  # The catalog reports a file that cannot be read.
                text = disk.read_text(file, name, limits.DATA_BYTES)
                for key in dict.fromkeys(_UNUSED_DETAIL.findall(text)):
                    owner = "an author" if file.stem == "authors" else "a sidebar entry"
                    cause = f"`{key}` of {owner} has no effect"
                    finding = Finding(name, line_of(text, key), cause, severity="note", rule="left")
                    self._first.setdefault(cause, finding)

    def _read_page(self, edition: Edition, page: Page, options: MarkdownOptions) -> list[Finding]:
        name, text = page.source.name, page.source.text()
        if is_api_operation(text):
            cause = "pages from the OpenAPI plugin keep their title, method, path and description"
            return [Finding(name, 1, f"{cause}, but lack parameters, schemas and responses", rule="openapi")]
        findings = _front_matter_findings(page, text)
        if (head := _HEAD.search(text)) and _LOST_IN_HEAD.search(head[0]):
            cause = "of a page's <head>, only scripts, styles and rules for robots are kept"
            findings.append(Finding(name, line_of(text, head[0]), cause, severity="note", rule="left"))
        if _HAS_JSX.search(options.replaced(text)):
            load = partial(self._load, edition, page)
            document = render(text, load, highlight=False, options=options.for_page(name))
            self.classes |= document.classes
            for finding in document.findings:
                if not self._has_template(finding):
                    findings.append(_reworded(replace(finding, file=_name_of(page, finding.file))))
        return findings

    def _has_template(self, finding: Finding) -> bool:
        component, folder = (
            _COMPONENT.match(finding.message),
            self.settings.options.get("components", str, ""),
        )
        return bool(component and folder and (self.settings.root / folder / f"{component[1]}.html").is_file())

    def _load(self, edition: Edition, page: Page, origin: str) -> str | None:
        path = posixpath.normpath(posixpath.join(posixpath.dirname(page.source.path), origin))
        if source := edition.files.get(path):
            return source.text()
        name = _name_of(page, origin)
        file = self.settings.root / name
        if not os.path.isfile(file) or not disk.is_source(file, self.settings.project):
            return None
        return disk.read_text(file, name, limits.PAGE_BYTES)


def _name_of(page: Page, origin: str) -> str:
    if origin.startswith(SITE):
        return origin.removeprefix(SITE)
    folder = posixpath.dirname(page.source.name)
    return posixpath.normpath(posixpath.join(folder, origin)) if origin else page.source.name


def _front_matter_findings(page: Page, text: str) -> list[Finding]:
    post = page.meta.get("post")
    causes = {key: f"the front matter `{key}` has no effect" for key in _UNUSED_KEYS if page.meta.get(key)}
    if page.meta.get("tags") and not isinstance(post, Post):
        causes["tags"] = "the front matter `tags` makes no lists of docs by tag"
    if str(page.meta.get("image")).startswith("."):
        causes["image"] = "the front matter `image` must be a full URL or a path from the site's root"
    if isinstance(post, Post) and not post.date:
        causes["title"] = "a post with no `date` is listed last, and not by the day that git first saw it"
    return [
        Finding(page.source.name, line_of(text, f"{key}:"), cause, severity="note", rule="front-matter")
        for key, cause in causes.items()
    ]


def _reworded(finding: Finding) -> Finding:
    if not (component := _COMPONENT.match(finding.message)):
        return finding
    return replace(
        finding,
        message=f"the component <{component[1]}> was not carried over; its inner text is kept",
        rule="component",
        mend=f"write the template components/{component[1]}.html, and set `components: components`",
    )


def theme_overrides(root: Path) -> list[Finding]:
    """Report the classic theme's components that the site has replaced."""
    cause, mend = "this part of the theme was not carried over", "override Material's in `theme.custom_dir`"
    parts = sorted(path for path in (root / "src" / "theme").glob("*") if not path.name.startswith("."))
    parts = [part for part in parts if part.is_dir() or part.stem != "MDXComponents"]
    files = (min(part.rglob("*.[jt]s*"), key=lambda p: (len(p.parts), p), default=part) for part in parts)
    return [
        Finding(file.relative_to(root).as_posix(), 1, cause, rule="component", mend=mend) for file in files
    ]
