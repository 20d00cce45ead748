"""The files below `_history/` from which the browser learns about sections, as in docs/reading.md."""

import json
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple

from docstrata.core import disk
from docstrata.core.blobs import Blob
from docstrata.core.cache import Cache
from docstrata.core.findings import Finding
from docstrata.core.settings import Settings
from docstrata.history.model import History
from docstrata.history.sections.ages import Ages
from docstrata.history.sections.timeline import Copy, Life, Part, Timeline, timeline_of
from docstrata.history.sections.upgrade_file import machine_facts, upgrade_content
from docstrata.history.shards import SHARDS, shard_of

FORMAT = 1
_SHARD_BYTES = 20_000
"""Beyond this, the largest pages of a shard get files of their own. It is about 4 kB when compressed."""

Places = Mapping[int, list[tuple[Copy, Part]]]
"""For each life, the copies that have it, oldest first."""


class SectionFiles(NamedTuple):
    files: dict[str, Blob]
    """By path within `_history/`."""
    findings: tuple[Finding, ...]


class _Run(NamedTuple):
    first: int
    last: int
    url: str
    anchor: str
    entry: str


def start_section_files(
    settings: Settings, history: History, cache: Cache
) -> AbstractContextManager[Callable[[], SectionFiles]]:
    """Start to make the files, and give a function that waits for them. A site with one version has none."""
    if len(history.records) < 2:
        return nullcontext(lambda: SectionFiles({}, ()))
    machines = machine_facts(settings, list(history.records)[::-1])

    def make() -> SectionFiles:
        timeline = timeline_of(history, cache, settings.language)
        ages = Ages(settings, history, timeline)
        start = {"format": FORMAT, "versions": timeline.names}
        texts = _shards(start, _sections_by_url(timeline, ages))
        texts["upgrade.json"] = _dumps(start | upgrade_content(timeline) | {"machines": machines})
        # A correction may be meant for a version that this run cannot see, or for another language.
        sees_all = len(history.records) == len(history.versions) and not settings.to_top
        findings = tuple(ages.findings) if sees_all else ()
        return SectionFiles({name: Blob.of(text) for name, text in texts.items()}, findings)

    key = disk.digest(repr((history.key, settings.options.text, settings.key, machines)))
    return cache.remember_beside(f"section files/{settings.language}", key, make)


def _dumps(content: object) -> str:
    return json.dumps(content, ensure_ascii=False, separators=(",", ":"))


def _shards(start: Mapping[str, object], pages: Mapping[str, list[object]]) -> dict[str, str]:
    shards: list[dict[str, object]] = [{} for _ in range(SHARDS)]
    room = [_SHARD_BYTES] * SHARDS
    texts = {}
    for size, url in sorted((len(_dumps(sections)), url) for url, sections in pages.items()):
        number = shard_of(url)
        room[number] -= size
        if room[number] >= 0:
            shards[number][url] = pages[url]
        else:
            shards[number][url] = name = f"sections-{disk.digest(url)[:12]}"
            texts[f"{name}.json"] = _dumps({**start, "pages": {url: pages[url]}})
    for number, shard in enumerate(shards):
        texts[f"sections-{number}.json"] = _dumps({**start, "pages": dict(sorted(shard.items()))})
    return texts


def _sections_by_url(timeline: Timeline, ages: Ages) -> dict[str, list[object]]:
    """Describe each section that a browser could not follow by its anchor alone, and each that has a mark."""
    places: dict[int, list[tuple[Copy, Part]]] = {}
    for copy in timeline.copies:
        for part in copy.parts:
            places.setdefault(part.life, []).append((copy, part))
    pages: dict[str, list[object]] = {}
    for number, own in places.items():
        age, part = ages.of(number), own[-1][1]
        if part.owner is None or not (
            age.is_marked or (not part.is_entry and _needs_directions(own, places))
        ):
            continue
        runs = _runs(own)
        before = _runs_of_kin(timeline, places, number, lambda life: life.source)
        after = _runs_of_kin(timeline, places, number, lambda life: life.heir)
        for url in dict.fromkeys(run.url for run in runs):
            section = {
                "title": part.label,
                "at": _listed(runs, url),
                "also": _listed(before + after, url),
                "since": age.marks_added and age.added,
                "removed": age.marks_removed and age.removed,
            }
            pages.setdefault(url, []).append({key: value for key, value in section.items() if value})
    return pages


def _needs_directions(own: list[tuple[Copy, Part]], places: Places) -> bool:
    """Tell whether any copy of a section's page lacks it, or has it under another anchor."""
    top, anchor = own[0][0].parts[0].life, own[0][1].anchor
    if len(own) != len(places[top]):
        return True
    return any(copy.parts[0].life != top or part.anchor != anchor for copy, part in own)


def _runs(own: list[tuple[Copy, Part]]) -> list[_Run]:
    runs: list[_Run] = []
    for copy, part in own:
        run = _Run(copy.first, copy.last, copy.page.url, part.anchor, part.title if part.is_entry else "")
        if runs and runs[-1].last + 1 == run.first and runs[-1][2:] == run[2:]:
            run = run._replace(first=runs.pop().first)
        runs.append(run)
    return runs


def _runs_of_kin(
    timeline: Timeline, places: Places, number: int, step: Callable[[Life], int | None]
) -> list[_Run]:
    """Return the runs of the sections that one was split from, or merged into, the closest first."""
    runs = []
    kin = step(timeline.lives[number])
    while kin is not None:
        runs += _runs(places[kin])
        kin = step(timeline.lives[kin])
    return runs


def _listed(runs: list[_Run], url: str) -> list[list[object]]:
    """Write runs for the page at `url`, leaving out that URL and the name that only an entry has."""
    rows: list[list[object]] = []
    for run in runs:
        elsewhere = None if run.url == url else run.url
        rest = [elsewhere, run.entry] if run.entry else [] if elsewhere is None else [elsewhere]
        rows.append([run.first, run.last, run.anchor, *rest])
    return rows
