"""What the catalog says of each page, before any version is composed: its title and its content's mark."""

import posixpath
import re
from collections.abc import Mapping
from typing import NamedTuple

from docstrata.core import data, disk
from docstrata.core.cache import Cache
from docstrata.core.settings import Settings
from docstrata.diagrams.embed import Diagrams, diagrams_of
from docstrata.history.changes import Fingerprints, fingerprints
from docstrata.sources.model import Catalog, Edition, Page

_HEADING = re.compile(r"^(?:(```|~~~)|# +(\S.*)|(\S.*)\n=+ *$)", re.MULTILINE)
_MARKUP = re.compile(r"\{[#:][^{}]*\} *$| #+ *$|!\[[^\[\]]*\]\([^()]*\)|\]\([^()]*\)|[\[*]|</?\w[^<>]*>")
# Two patterns, as `re` scans quickly only for one that starts with a literal.
_IMAGES = re.compile(r"\](?:\(|: *)<?([^\s()<>]+)"), re.compile(r"""src=(?:\{require\()?["']([^"'\n]+)""")


class Summaries(NamedTuple):
    titles: Mapping[str, Mapping[str, str]]
    """By version and page's path, as plain text. An unlisted page has none, and is never suggested."""
    prints: Fingerprints
    """They also cover the state machines that a page shows."""
    diagrams: Mapping[str, Diagrams]


class _Facts(NamedTuple):
    heading: str
    images: tuple[str, ...]


def summaries_of(settings: Settings, cache: Cache, catalog: Catalog) -> Summaries:
    has_diagrams = settings.has_diagrams
    slot = f"page summaries/{settings.language}/{has_diagrams}"
    known: dict[str, _Facts] = cache.load(slot) or {}
    used: dict[str, _Facts] = {}
    titles: dict[str, dict[str, str]] = {}
    prints = {name: dict(found) for name, found in fingerprints(settings, cache, catalog).items()}
    machines = _diagrams(settings, cache, catalog)
    for name, edition in catalog.editions.items():
        diagrams, titles[name] = machines[name], {}
        for path, page in edition.pages.items():
            if (digest := page.source.digest) not in used:
                used[digest] = known.get(digest) or _read(edition, page, has_diagrams)
            if not page.meta.get("unlisted"):
                titles[name][path] = str(page.meta.get("title") or used[digest].heading or _named(page))
            for image in filter(diagrams.may_show, used[digest].images) if diagrams.diagrams else ():
                if shown := diagrams.diagrams.get(diagrams.named_by(image, path) or ""):
                    prints[name][path] = disk.digest(prints[name][path] + repr(shown.machine))
    if used.keys() != known.keys():
        cache.save(slot, "", used)
    return Summaries(titles, prints, machines)


def _diagrams(settings: Settings, cache: Cache, catalog: Catalog) -> dict[str, Diagrams]:
    # An image stays as it is where the table is missing, so the diagram must not change that page's mark.
    found = {
        version: {name: each._replace(is_expected=each.machine is not None) for name, each in own.items()}
        for version, own in diagrams_of(settings, catalog.editions).items()
    }
    return {name: Diagrams(cache, catalog.editions[name].version, "", own) for name, own in found.items()}


def _read(edition: Edition, page: Page, with_images: bool) -> _Facts:
    text = edition.text_of(page) if with_images or not page.meta.get("title") else ""
    heading = None if page.meta.get("title") else _HEADING.search(text, data.body_start(text))
    title = heading[2] or heading[3] or "" if heading else ""
    parts = title[:1000].split("`")
    parts[::2] = [_MARKUP.sub("", part) for part in parts[::2]]
    images = [found for pattern in _IMAGES if with_images for found in pattern.findall(text)]
    return _Facts("".join(parts).strip(), tuple(images))


def _named(page: Page) -> str:
    name = posixpath.basename(page.url.rstrip("/")).removesuffix(".html") or "Home"
    return re.sub("[-_]", " ", name).capitalize()
