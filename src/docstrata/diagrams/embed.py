"""Finds where a page asks for a diagram, and sets that version's diagram there."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from html import escape, unescape
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from docstrata import disk, urls
from docstrata.built import SHARED
from docstrata.cache import Cache
from docstrata.catalog.model import LATEST, Edition, Source, Version
from docstrata.findings import Finding, line_of
from docstrata.settings import Settings

if TYPE_CHECKING:
    from docstrata.diagrams.definitions import Definition
    from docstrata.diagrams.figure import Figures
    from docstrata.diagrams.model import Machine

SCHEME = "diagram:"
_ATTRIBUTES = r"""(?:"[^"]*"|'[^']*'|[^'"<>])*"""
_PLACE = re.compile(
    rf'<!--.*?(?:-->|\Z)|<pre class="dot"><code>(?P<dot>[^<]*)</code></pre>|<img\s(?P<image>{_ATTRIBUTES})>',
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


class Diagram(NamedTuple):
    """A definition as one version shows it."""

    definition: "Definition"
    machine: "Machine | None"
    is_expected: bool
    """False where the definition says that this version has no such machine."""
    previous_title: str = ""
    previous: "Machine | None" = None
    """The machine of the release before, where it differs."""


@dataclass(frozen=True)
class Diagrams:
    cache: Cache
    version: Version
    shared_url: str
    diagrams: Mapping[str, Diagram] = field(default_factory=dict)
    sources: Mapping[str, Source] = field(default_factory=dict)
    """The version's files, to name the line of a finding."""
    key: str = ""

    def markdown(self, text: str) -> str:
        """In the mkdocs dialect, `dot` fences as the HTML that `embed` draws. The line count stays."""
        if "dot" not in text and "graphviz" not in text:
            return text
        from docstrata.diagrams.fences import mark_fences

        return mark_fences(text)

    def named_by(self, source: str, page_path: str) -> str | None:
        """The diagram that an image stands for, which need not exist if the image says `diagram:`."""
        if source.startswith(SCHEME):
            return unquote(source.removeprefix(SCHEME))
        if not self.diagrams or not urls.is_local(source):
            return None
        path = unquote(re.split("[?#]", source)[0])
        path = "/" + urls.join(page_path, path.replace("\\", "/")).lstrip("/")
        matches = [
            (len(image), name)
            for name, diagram in self.diagrams.items()
            for image in diagram.definition.replaces
            if diagram.is_expected and path.endswith(f"/{image}")
        ]
        return max(matches)[1] if matches else None

    def may_show(self, text: str) -> bool:
        """A quick test of a page's Markdown or HTML, which most pages fail."""
        return any(hint in text for hint in self._hints)

    @cached_property
    def _hints(self) -> set[str]:
        images = (image for diagram in self.diagrams.values() for image in diagram.definition.replaces)
        # Whatever escapes a page uses in a file's name, they leave its plain start as it is.
        starts = (re.split(r"[^\w.-]", posixpath.basename(image), flags=re.ASCII)[0] for image in images)
        return {'<pre class="dot">', SCHEME, *starts}

    def embed(self, html: str, page_path: str, page_url: str) -> Embedded:
        if not self.may_show(html):
            return Embedded(html, {}, ())
        from docstrata.diagrams.figure import Figures
        from docstrata.edits import Span, replace_spans

        figures = Figures(self.cache, self.shared_url, self.version.url + page_url)
        edits: list[tuple[Span, str]] = []
        beneath: dict[int, str] = {}
        faults: list[tuple[str, str, str]] = []
        for place in _PLACE.finditer(html):
            if place["dot"] is not None:
                picture, table = figures.graph(unescape(place["dot"]), faults), ""
            elif place["image"]:
                picture, table = self._image(figures, attributes_of(place["image"]), page_path, faults)
            else:
                continue
            if picture:
                edits.append((Span(*place.span()), picture))
            if table and (after := _BLOCK_TAG.search(html, place.end())):
                beneath[after.end()] = beneath.get(after.end(), "") + table
        edits += [(Span(position, position), table) for position, table in beneath.items()]
        findings = tuple(self._finding(page_path, *fault) for fault in faults)
        return Embedded(replace_spans(html, edits), figures.files, findings)

    def _image(
        self,
        figures: "Figures",
        attributes: dict[str, str],
        page_path: str,
        faults: list[tuple[str, str, str]],
    ) -> tuple[str, str]:
        source = attributes.get("src", "")
        if (name := self.named_by(source, page_path)) is None:
            return "", ""
        diagram = self.diagrams.get(name)
        if not diagram:
            known = f"; the diagrams are {', '.join(self.diagrams)}" if self.diagrams else ""
            faults.append(
                (source, f"there is no diagram {name!r}{known}", f"define it in diagrams/{name}.yml")
            )
        elif not diagram.is_expected:
            faults.append((source, f"{diagram.definition.file} says that this version has no {name}", ""))
        elif not diagram.machine:
            faults.append(
                (source, f"the diagram {name} has no stored table", "run `docstrata diagrams sync`")
            )
        elif drawn := figures.machine(diagram, attributes, faults):
            return drawn
        stand_in = f"<em>{escape(attributes.get('alt') or name)}</em>"
        return stand_in if source.startswith(SCHEME) else "", ""

    def _finding(self, page_path: str, needles: str, cause: str, mend: str) -> Finding:
        source = self.sources.get(page_path)
        file = source.name if source else f"{self.version.label}/{page_path}"
        line = line_of(source.text(), *map(str.strip, needles.split("\n"))) if source else 1
        versions = (self.version.name,) if self.version.name else ()
        return Finding(file, line, cause, rule="diagram", versions=versions, mend=mend)


def attributes_of(tag: str) -> dict[str, str]:
    return {name.lower(): unescape("".join(values)) for name, *values in _ATTRIBUTE.findall(tag)}


def for_edition(settings: Settings, cache: Cache, edition: Edition) -> Diagrams:
    """The unversioned pages show the latest release's machines."""
    diagrams = _read(settings, edition.version.name) if (settings.root / "diagrams").is_dir() else {}
    facts = [(d.definition.name, d.definition.text, *d[1:]) for d in diagrams.values()]
    key = disk.digest(repr(facts)) if facts else ""
    return Diagrams(cache, edition.version, settings.prefix + SHARED, diagrams, edition.files, key)


def _read(settings: Settings, version: str) -> dict[str, Diagram]:
    from docstrata.catalog.versions import list_versions
    from docstrata.diagrams.compare import compare
    from docstrata.diagrams.definitions import read_definitions
    from docstrata.diagrams.store import stored

    if not (definitions := read_definitions(settings)):
        return {}
    listed = list_versions(settings)
    version = version or next((v.name for v in listed if LATEST in v.aliases), settings.unreleased)
    names = [v.name for v in listed]
    older = [v for v in listed[names.index(version) + 1 :] if not v.hidden] if version in names else []
    diagrams = {}
    for name, definition in definitions.items():
        is_expected = definition.origin_for(version, version == settings.unreleased) is not None
        machine = stored(settings, definition, version)
        previous = stored(settings, definition, older[0].name) if machine and older else None
        changed = (older[0].title, previous) if previous and compare(previous, machine) else ("", None)
        diagrams[name] = Diagram(definition, machine, is_expected, *changed)
    return diagrams
