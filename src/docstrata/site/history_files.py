"""What a page loads at run time about its other versions. The theme's `pages.js` reads it."""

import json
from collections.abc import Collection
from dataclasses import dataclass, field
from html import escape
from urllib.parse import quote

from docstrata.core.blobs import Blob
from docstrata.core.settings import Settings
from docstrata.history.model import History
from docstrata.history.shards import SHARDS, shard_of
from docstrata.sources.model import LATEST
from docstrata.theme.paths import CHANGES
from docstrata.theme.words import words_of

FORMAT = 1
"""A release that stays as published reads these files with the script that it was published with."""


@dataclass
class _Timeline:
    """One page through all versions."""

    title: str = ""
    urls: dict[str, int] = field(default_factory=dict)
    contents: dict[str, int] = field(default_factory=dict)
    """A number for each distinct digest."""
    runs: list[list[int]] = field(default_factory=list)
    """For versions in which it is the same: the newest, the oldest, its URL, its content, 1 if unlisted."""


def history_files(settings: Settings, history: History, with_changes: Collection[str]) -> dict[str, Blob]:
    """Make the files by their names. `with_changes` are the versions that have a list of changes."""
    shards: list[list[object]] = [[] for _ in range(SHARDS)]
    for page in _timelines(history):
        for shard in {shard_of(url) for url in page.urls}:
            shards[shard].append((page.title, list(page.urls), page.runs))
    names, changes = list(history.records), [name for name in history.records if name in with_changes]
    texts = {
        f"pages-{number}.json": _dumps(versions=names, changes=changes, pages=pages)
        for number, pages in enumerate(shards)
    }
    unversioned = history.unversioned.pages.values() if history.unversioned else ()
    texts["unversioned.json"] = _dumps(pages=[(p.url, p.title) for p in unversioned if not p.unlisted])
    texts["index.html"] = _versions_page(settings, history, with_changes)
    return {name: Blob.of(text) for name, text in texts.items()}


def _timelines(history: History) -> list[_Timeline]:
    timelines: dict[int, _Timeline] = {}
    last_runs: dict[tuple[int, str, str, bool], list[int]] = {}
    for index, (name, record) in enumerate(history.records.items()):
        numbers = history.identity[name]
        for url, page in record.pages.items():
            state = numbers[url], url, page.digest, page.unlisted
            run = last_runs.get(state)
            if run and run[1] == index - 1:
                run[1] = index
                continue
            timeline = timelines.setdefault(numbers[url], _Timeline())
            place = timeline.urls.setdefault(url, len(timeline.urls))
            content = timeline.contents.setdefault(page.digest, len(timeline.contents))
            last_runs[state] = run = [index, index, place, content]
            if page.unlisted:
                run.append(1)
            else:
                timeline.title = timeline.title or page.title
            timeline.runs.append(run)
    # In the order of the sidebar, one page that moves there would change every file.
    return sorted(timelines.values(), key=lambda timeline: next(iter(timeline.urls)))


def _dumps(**content: object) -> str:
    return json.dumps({"format": FORMAT, **content}, separators=(",", ":"))


def _versions_page(settings: Settings, history: History, with_changes: Collection[str]) -> str:
    """Make the page that the selector leads to where scripts are off."""
    words, rows = words_of(settings), []
    for version in history.versions:
        if version.hidden:
            continue
        folder = f"../{quote(version.name)}/"
        note = "latest" if LATEST in version.aliases else "unreleased" if version.unreleased else ""
        row = f'<a href="{folder}">{escape(version.title)}</a> {escape(words(note))}'
        if version.name in with_changes:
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
