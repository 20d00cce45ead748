"""Converts React pages: each to a Markdown landing page if its built HTML is at hand, and else a redirect."""

import base64
import mimetypes
import posixpath
import re
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes, urljoin

import yaml

from docstrata.core import disk, limits, urls
from docstrata.core.findings import Finding
from docstrata.core.version_order import release_order
from docstrata.dialects.docusaurus.layout.routes import is_page
from docstrata.dialects.docusaurus.layout.translations import DOCS, Language
from docstrata.migrate.built_site import ReadFile
from docstrata.migrate.chrome import site_link
from docstrata.migrate.landing_markdown import Addresses, destination, escaped, landing_markdown
from docstrata.sources.model import Source

_REACT_PAGE = re.compile(r"(.*?)(?:(?<![^/])index)?(?<!\.test)(?<!\.d)\.[jt]sx?")
_REDIRECT = re.compile(r"""<Redirect\s+to=\{?(?:useBaseUrl\()?["'`]([^"'`$]+)["'`]""")
_DATA_URL = re.compile(r"data:(image/[\w+.-]+)[^,]*?(;base64)?,(.*)", re.DOTALL)


@dataclass(frozen=True)
class Home:
    """This holds what a home page is made of when its built HTML is not at hand."""

    title: str
    tagline: str
    logo: str
    docs_link: str


@dataclass
class ReactPages:
    folder: str
    """The folder of the landing pages. It lies outside `src/pages`, where Docusaurus would find them too."""
    read_built: ReadFile
    home: Home
    base_path: str
    languages: Mapping[Language, str]
    """The folder of each translation, from that of mkdocs.yml."""
    static: Mapping[str, Source]
    files: dict[str, bytes] = field(default_factory=dict)
    """The landing pages and their images, by their names from the folder of mkdocs.yml."""
    placeholders: set[str] = field(default_factory=set)
    """The files that were made without built HTML, and so replace no earlier one."""
    redirects: dict[str, str] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)

    def convert(self, sources: Iterable[Source], paths: Sequence[str], docs_home: str) -> None:
        """Make a landing page or a redirect for each React page.

        `paths` are those of the Markdown pages, as Docusaurus served them.
        """
        translations = tuple(language.url for language in self.languages)
        for source in sources:
            if not is_page(source.path) or not (match := _REACT_PAGE.fullmatch(source.path)):
                continue
            path = "/" + match[1].removesuffix("/")
            if path in paths or path == "/404" or source.path.startswith(translations):
                continue
            written = _REDIRECT.search(source.text()) if source.size < limits.PAGE_BYTES else None
            if written:
                self._redirect(path, site_link(written[1], self.base_path), docs_home)
            else:
                self._replace(source, path, _nearest(path, paths) or docs_home, docs_home)

    def _redirect(self, path: str, target: str, docs_home: str) -> None:
        if target != path and (path != "/" or target != docs_home):
            self.redirects[path] = target

    def _replace(self, source: Source, path: str, nearest: str, docs_home: str) -> None:
        within = f"{path[1:] or 'index'}.md"
        name = f"{self.folder}/{within}"
        if self._write_from_build(name, path, ""):
            for language, folder in self.languages.items():
                self._write_from_build(f"{folder}/{DOCS}-{self.folder}/current/{within}", path, language.url)
            cause = f"the React page {path} is now {name}, with its text, links and images but not its layout"
            self.findings.append(Finding(source.name, 1, cause, severity="note", rule="react-page"))
            return
        if path == "/":
            self._write_home(name)
            cause = f"the home page was not carried over; {name} has only its title and a link to the docs"
        else:
            self._redirect(path, nearest, docs_home)
            cause = f"the React page {path} was not carried over; it redirects to {nearest}"
        mend = "run `docusaurus build` or fetch the published branch, then run migrate again"
        self.findings.append(Finding(source.name, 1, cause, rule="react-page", mend=mend))

    def _write_home(self, name: str) -> None:
        home = self.home
        logo = home.logo and f"![]({destination(site_link(home.logo, self.base_path))})"
        link = f"[Get started]({destination(home.docs_link)})"
        body = "\n\n".join(filter(None, [f"# {escaped(home.title)}", escaped(home.tagline), link, logo]))
        self.files[name] = _page("/", f"{body}\n")
        self.placeholders.add(name)

    def _write_from_build(self, name: str, path: str, language_url: str) -> bool:
        url = language_url + path[1:]
        found = map(self.read_built, (posixpath.join(url, "index.html"), f"{url}.html"))
        if not (html := next(filter(None, found), None)):
            return False
        folder = posixpath.dirname(name)

        def link(href: str) -> str:
            if not urls.is_local(href) or href.startswith("#"):
                return href
            rooted = site_link(urljoin(self.base_path + url, href), self.base_path)
            return "/" + rooted[1:].removeprefix(language_url)

        def image(source: str) -> str:
            if data := _DATA_URL.fullmatch(source):
                return self._keep(folder, _decoded(data), mimetypes.guess_extension(data[1]) or ".webp")
            rooted = link(source)
            file = unquote(urls.cut(rooted)[0][1:])
            if not urls.is_local(rooted) or file in self.static:
                return rooted
            # The bundler's copies go with the old build.
            content = self.read_built(language_url + file) or self.read_built(file)
            return self._keep(folder, content, posixpath.splitext(file)[1])

        def drawing(markup: str) -> str:
            if "xmlns=" not in markup:
                markup = markup.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1)
            return self._keep(folder, markup.replace("&nbsp;", "&#160;").encode(), ".svg")

        try:
            body = landing_markdown(html, self.home.title, Addresses(link, image, drawing))
        except RecursionError:
            return False
        if body:
            self.files[name] = _page(path, body)
        return bool(body)

    def _keep(self, folder: str, content: bytes | None, suffix: str) -> str:
        """Store an image beside the page, and give its URL from there."""
        if not content:
            return ""
        name = f"images/{disk.digest(content)[:12]}{suffix}"
        self.files[f"{folder}/{name}"] = content
        return f"./{name}"


def landing_folder(root: Path, written_before: Container[str]) -> str:
    """Return the folder for landing pages: `landing`, unless the site uses that name for something else."""
    for name in (f"landing-{number}" if number > 1 else "landing" for number in count(1)):
        texts = (page.read_bytes() for page in (root / name).rglob("*.md*") if page.is_file())
        is_ours = (root / name / "index.md").is_file() and all(b"layout: landing" in text for text in texts)
        is_free = not (root / name).is_file() and not any((root / name).rglob("*"))
        if name in written_before or is_ours or is_free:
            break
    return name


def _decoded(data_url: re.Match[str]) -> bytes | None:
    try:
        return base64.b64decode(data_url[3]) if data_url[2] else unquote_to_bytes(data_url[3])
    except ValueError:
        return None


def _page(path: str, body: str) -> bytes:
    front_matter = yaml.safe_dump({"layout": "landing", "slug": path}, allow_unicode=True)
    return f"---\n{front_matter}---\n\n{body}".encode()


def _nearest(path: str, paths: Sequence[str]) -> str | None:
    """Return the page to which a path should redirect.

    It is within the closest folder that has pages: its own page, else its first, or its newest release's.
    """
    while path := path.rstrip("/"):
        if path in paths:
            return path
        below = sorted(
            (other for other in paths if other.startswith(path + "/")), key=lambda p: (p.count("/"), p)
        )
        if below:
            numbered = [other for other in below if re.match(r"v?[0-9]+\.[0-9]", other[len(path) + 1 :])]
            return max(numbered, key=lambda other: release_order(other[len(path) + 1 :]), default=below[0])
        path = path.rpartition("/")[0]
    return None
