"""What a page loads at run time about its other versions. theme/assets/2-history.js reads it."""

import json
import re
from collections.abc import Mapping, Sequence
from html import escape, unescape
from typing import Any
from urllib.parse import quote

from docstrata.core.blobs import Blob
from docstrata.core.cache import Cache
from docstrata.core.settings import Settings
from docstrata.engine.result import BuiltEdition
from docstrata.site.summaries import Summaries, summaries_of
from docstrata.site.versions import versions_json
from docstrata.sources.model import LATEST, Catalog, Listed
from docstrata.theme.paths import CHANGES, HISTORY
from docstrata.theme.words import words_of

FORMAT = 1
"""A kept release reads these files with the script that it was published with."""
SHARDS = 16
_SUFFIX = re.compile(r"(^|/)index\.html$|\.html$")


def catalog_files(
    settings: Settings,
    cache: Cache,
    catalog: Catalog,
    versions: Sequence[Listed],
    summaries: Summaries | None = None,
) -> dict[str, Blob]:
    """The files that need no version to be composed, by path within the site."""
    shards: list[list[Any]] = [[] for _ in range(SHARDS)]
    for page in _histories(catalog, summaries or summaries_of(settings, cache, catalog)):
        for shard in {_shard_of(url) for url in page[1]}:
            shards[shard].append(page)
    names = list(catalog.editions)
    texts = {f"{HISTORY}pages-{n}.json": _dumps(names, pages=pages) for n, pages in enumerate(shards)}
    texts["versions.json"] = versions_json(versions)
    texts[f"{HISTORY}index.html"] = _versions_page(settings, catalog, versions)
    return {settings.prefix + path: Blob.of(text) for path, text in texts.items()}


def empty_files(settings: Settings, versions: Sequence[Listed]) -> dict[str, Blob]:
    """The same paths, for a draft."""
    names = ["index.html", *(f"pages-{n}.json" for n in range(SHARDS))]
    files = {f"{settings.prefix}{HISTORY}{name}": Blob.of("") for name in names}
    return files | {f"{settings.prefix}versions.json": Blob.of(versions_json(versions))}


def headings_json(catalog: Catalog, editions: Mapping[str, BuiltEdition], summaries: Summaries) -> str:
    """Each title and heading once, with the runs of versions that have it."""
    names = [name for name in editions if name]
    pages: dict[tuple[str, str], dict[tuple[str, str], list[list[int]]]] = {}
    for index, name in enumerate(names):
        edition, listed = editions[name], summaries.titles[name]
        for page in edition.pages:
            if page.path in listed and not _is_excluded(catalog.editions[name].pages[page.path].meta):
                found = pages.setdefault((page.url, page.title), {})
                for key in [("", ""), *((h.id, h.title) for h in page.facts.headings if h.level > 1)]:
                    if (runs := found.setdefault(key, [])) and runs[-1][1] >= index - 1:
                        runs[-1][1] = index
                    else:
                        runs.append([index, index])
    rows = [
        [*page, [[anchor, unescape(text), runs] for (anchor, text), runs in found.items()]]
        for page, found in pages.items()
    ]
    return _dumps(names, pages=rows)


def _histories(catalog: Catalog, summaries: Summaries) -> list[Any]:
    """For each page: its title, its URLs, and runs of [newest version, oldest, URL, mark of content]."""
    pages: dict[int, tuple[list[str], dict[str, int], dict[str, int], list[list[int]]]] = {}
    open_runs: dict[str, tuple[str, str, list[int]]] = {}
    for index, (name, edition) in enumerate(catalog.editions.items()):
        prints, titles = summaries.prints[name], summaries.titles[name]
        for path, page in edition.pages.items():
            last = open_runs.get(path)
            if last and last[2][1] == index - 1 and last[0] == page.url and last[1] == prints[path]:
                last[2][1] = index
                continue
            title, urls, marks, runs = pages.setdefault(catalog.identity[name, path], ([""], {}, {}, []))
            title[0] = title[0] or titles.get(path, "")
            run = [index, index, urls.setdefault(page.url, len(urls))]
            run += [marks.setdefault(prints[path], len(marks)), *([] if path in titles else [1])]
            runs.append(run)
            open_runs[path] = page.url, prints[path], run
    return [(title, list(urls), runs) for (title,), urls, _, runs in pages.values()]


def _shard_of(url: str) -> int:
    """By the last part of the URL, which most moves keep."""
    return sum(_SUFFIX.sub("", url).rstrip("/").rpartition("/")[2].encode()) % SHARDS


def _dumps(names: list[str], **content: Any) -> str:
    return json.dumps({"format": FORMAT, "versions": names, **content}, separators=(",", ":"))


def _versions_page(settings: Settings, catalog: Catalog, versions: Sequence[Listed]) -> str:
    """What the selector leads to where scripts are off."""
    words, rows = words_of(settings), []
    for version in (version for version in versions if not version.hidden):
        folder = f"../{quote(version.name)}/"
        note = "latest" if LATEST in version.aliases else "unreleased" if version.unreleased else ""
        row = f'<a href="{folder}">{escape(version.title)}</a> {escape(words(note))}'
        if version.name in catalog.editions:
            row += f' · <a href="{folder}{CHANGES}">{escape(words("What changed"))}</a>'
        rows.append(f"<li>{row}</li>\n")
    title = escape(f"{settings.config.values.get('site_name')}: {words('All versions')}")
    return (
        f'<!doctype html><html lang="{escape(settings.language or "en")}"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width"><meta name="robots" content="noindex">'
        f'<link rel="icon" href="data:,"><title>{title}</title><style>:root{{color-scheme:light dark}}'
        "main{font:1rem/2 system-ui,sans-serif;max-width:40rem;margin:2rem auto;padding:0 1rem}</style>"
        f"<main><h1>{title}</h1><ul>\n{''.join(rows)}</ul></main></html>\n"
    )


def _is_excluded(meta: Mapping[str, Any]) -> bool:
    return isinstance(search := meta.get("search"), dict) and bool(search.get("exclude"))
