"""Finds where a page asks for a diagram, and sets that version's diagram there."""

import posixpath
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from html import escape, unescape
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from docstrata.core import disk, urls
from docstrata.core.blobs import SHARED
from docstrata.core.cache import Cache
from docstrata.core.config_file import extensions_of, plugins_of
from docstrata.core.findings import Finding, line_of
from docstrata.core.settings import Settings
from docstrata.diagrams.diagram import Diagram
from docstrata.sources.model import LATEST, Edition, Source, Version

if TYPE_CHECKING:
    from docstrata.diagrams.figure import Figures

SCHEME = "diagram:"
_ATTRIBUTES = r"""(?:"[^"]*"|'[^']*'|[^'"<>])*"""
_PLACE = re.compile(
    r'<!--.*?(?:-->|\Z)|<pre class="dot"><code>(?P<dot>[^<]*)</code></pre>'
    rf"|(?P<link></?a)[\s>]|<img\s(?P<image>{_ATTRIBUTES})>",
    re.DOTALL | re.IGNORECASE,
)
_ATTRIBUTE = re.compile(r"""([^\s=/"']+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+)))?""")
_INLINE = "a|abbr|b|br|code|del|em|i|img|ins|kbd|mark|s|small|span|strong|sub|sup|u"
_BLOCK_TAG = re.compile(rf"</p>|(?=</?(?!(?:{_INLINE})\b)[a-z])|\Z", re.IGNORECASE)


class Embedded(NamedTuple):
    html: str
    shared: Mapping[str, bytes]
    """Files to store once, by path within the site."""
    findings: tuple[Finding, ...]


@dataclass(frozen=True)
class Diagrams:
    """The diagrams of one version, and the means to set them into its pages."""

    cache: Cache
    version: Version
    shared_url: str
    diagrams: Mapping[str, Diagram] = field(default_factory=dict)
    sources: Mapping[str, Source] = field(default_factory=dict)
    """The version's files, to name the line of a finding."""
    key: str = ""
    """A digest of the definitions and tables, for cache keys."""
    draws_fences: bool = True
    """False if the site has a plugin, an extension or a custom fence of its own for `dot`."""

    def markdown(self, text: str) -> str:
        """Turn the `dot` fences of Python-Markdown into HTML that `embed` draws. The line count stays."""
        if not self.draws_fences or "dot" not in text:
            return text
        from docstrata.diagrams.fences import mark_fences

        return mark_fences(text)

    def named_by(self, source: str, page_path: str) -> str | None:
        """Return the name of the diagram that an image stands for. After `diagram:` it need not exist."""
        if source.startswith(SCHEME):
            return unquote(source.removeprefix(SCHEME))
        if not self.diagrams or not urls.is_local(source):
            return None
        path = unquote(urls.cut(source)[0])
        path = "/" + urls.join(page_path, path.replace("\\", "/")).lstrip("/")
        matches = [
            (len(image), name)
            for name, diagram in self.diagrams.items()
            for image in diagram.definition.replaces
            if diagram.is_expected and path.endswith(f"/{image}")
        ]
        return max(matches)[1] if matches else None

    def may_show(self, text: str) -> bool:
        """Tell quickly whether a page's Markdown or HTML may have a diagram. Most pages have none."""
        return any(hint in text for hint in self._hints)

    @cached_property
    def _hints(self) -> set[str]:
        images = (image for diagram in self.diagrams.values() for image in diagram.definition.replaces)
        # Whatever escapes a page uses in a file's name, they leave its plain start as it is.
        starts = (re.split(r"[^\w.-]", posixpath.basename(image), flags=re.ASCII)[0] for image in images)
        return {'<pre class="dot">', SCHEME, *starts}

    def embed(self, html: str, page_path: str, page_url: str) -> Embedded:
        """Return a page's HTML with its diagrams drawn."""
        if not self.may_show(html):
            return Embedded(html, {}, ())
        from docstrata.core.edits import Span, replace_spans
        from docstrata.diagrams.figure import Figures

        figures = Figures(self.cache, self.shared_url, self.version.url + page_url)
        edits: list[tuple[Span, str]] = []
        beneath: dict[int, str] = {}
        is_in_link = False
        for place in _PLACE.finditer(html):
            picture = table = ""
            if place["link"]:
                is_in_link = "/" not in place["link"]
            elif place["dot"] is not None:
                picture = figures.graph(unescape(place["dot"]))
            elif place["image"]:
                picture, table = self._image(figures, _attributes_of(place["image"]), page_path, is_in_link)
            if picture:
                edits.append((Span(*place.span()), picture))
            after = _BLOCK_TAG.search(html, place.end()) if table else None
            if after:
                beneath[after.end()] = beneath.get(after.end(), "") + table
        edits += [(Span(position, position), table) for position, table in beneath.items()]
        findings = tuple(self._finding(page_path, *fault) for fault in figures.faults)
        return Embedded(replace_spans(html, edits), figures.files, findings)

    def _image(
        self, figures: "Figures", attributes: dict[str, str], page_path: str, is_in_link: bool
    ) -> tuple[str, str]:
        """Return what replaces an image and what goes beneath it. With no picture, a real image stays."""
        from docstrata.diagrams.figure import Fault

        source = attributes.get("src", "")
        name = self.named_by(source, page_path)
        if name is None:
            return "", ""
        picture = table = ""
        if reason := self._why_missing(name):
            figures.faults.append(Fault(source, *reason))
        else:
            picture, table = figures.machine(self.diagrams[name], attributes, is_in_link)
        if not picture and source.startswith(SCHEME):
            picture = f"<em>{escape(attributes.get('alt') or name)}</em>"
        return picture, table

    def _why_missing(self, name: str) -> tuple[str, str] | None:
        """Return why this version cannot show a diagram and how to fix that, or None if it can."""
        diagram = self.diagrams.get(name)
        if not diagram:
            known = f"; the diagrams are {', '.join(self.diagrams)}" if self.diagrams else ""
            return f"there is no diagram {name!r}{known}", f"define it in diagrams/{name}.yml"
        if not diagram.is_expected:
            return f"{diagram.definition.file} says that this version has no {name}", ""
        if not diagram.machine:
            return f"the diagram {name} has no stored table", "run `docstrata diagrams sync`"
        return None

    def _finding(self, page_path: str, needles: str, cause: str, mend: str) -> Finding:
        source = self.sources.get(page_path)
        file = source.name if source else f"{self.version.label}/{page_path}"
        line = line_of(source.text(), *map(str.strip, needles.split("\n"))) if source else 1
        versions = (self.version.name,) if self.version.name else ()
        return Finding(file, line, cause, rule="diagram", versions=versions, mend=mend)


def _attributes_of(tag: str) -> dict[str, str]:
    return {name.lower(): unescape("".join(values)) for name, *values in _ATTRIBUTE.findall(tag)}


def for_edition(settings: Settings, cache: Cache, edition: Edition) -> Diagrams:
    """Return the diagrams of a version. The unversioned pages show the latest release's."""
    diagrams = _with_previous(settings, edition.version.name) if settings.has_diagrams else {}
    facts = [(d.definition.name, d.definition.text, *d[1:]) for d in diagrams.values()]
    key = disk.digest(repr(facts)) if facts else ""
    return Diagrams(
        cache,
        edition.version,
        settings.prefix + SHARED,
        diagrams,
        edition.files,
        key,
        not _has_own_graphviz(settings),
    )


def _has_own_graphviz(settings: Settings) -> bool:
    extensions = extensions_of(settings.config.values)
    options = extensions.get("pymdownx.superfences")
    fences = options.get("custom_fences") if isinstance(options, dict) else None
    if isinstance(fences, list) and any(isinstance(f, dict) and f.get("name") == "dot" for f in fences):
        return True
    return any("graphviz" in name for name in map(str, (*extensions, *plugins_of(settings.config.values))))


def diagrams_of(settings: Settings, versions: Iterable[str]) -> dict[str, dict[str, Diagram]]:
    """Return the diagrams by version and name, each without the machine of the release before."""
    if not settings.has_diagrams:
        return {version: {} for version in versions}
    from docstrata.diagrams.definitions import read_definitions
    from docstrata.diagrams.store import stored

    definitions = read_definitions(settings)
    return {
        version: {
            name: Diagram(
                definition,
                stored(settings, definition, version),
                definition.origin_for(version, version == settings.unreleased) is not None,
            )
            for name, definition in definitions.items()
        }
        for version in versions
    }


def _with_previous(settings: Settings, version: str) -> dict[str, Diagram]:
    """Return a version's diagrams, each with the machine of the release before where that differs."""
    from docstrata.diagrams.compare import compare
    from docstrata.diagrams.store import stored
    from docstrata.sources.versions import list_versions

    listed = list_versions(settings)
    version = version or next((v.name for v in listed if LATEST in v.aliases), settings.unreleased)
    names = [v.name for v in listed]
    older = [v for v in listed[names.index(version) + 1 :] if not v.hidden] if version in names else []
    diagrams = diagrams_of(settings, [version])[version]
    for name, diagram in diagrams.items():
        previous = stored(settings, diagram.definition, older[0].name) if diagram.machine and older else None
        if previous and compare(previous, diagram.machine):
            diagrams[name] = diagram._replace(previous_title=older[0].title, previous=previous)
    return diagrams
