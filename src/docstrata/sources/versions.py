"""Which versions a site has, in what order, and which is the latest."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from packaging.version import InvalidVersion
from packaging.version import Version as Release

from docstrata.core import data, disk, limits
from docstrata.core.findings import Failure, Finding, line_of
from docstrata.core.settings import Section, Settings, is_safe_name
from docstrata.sources.frozen import read_frozen
from docstrata.sources.model import LATEST, Listed, Version

VERSIONED_DOCS = "versioned_docs"
VERSIONED_SIDEBARS = "versioned_sidebars"
SIDEBARS_FILES = tuple(f"sidebars.{suffix}" for suffix in ("json", "js", "ts", "cjs", "mjs"))
"""Of the unreleased version. The first that exists is read."""
NAME_RULE = "a name starts with a letter or digit, and holds only those, spaces and . _ - + @ ~"
VERSION_KEYS = {"title", "aliases", "hidden", "ref", "removed", "config", "status", "until"}


def release_order(name: str) -> tuple[Any, ...]:
    """Sorts as releases do: 1.10 above 1.9, 2.0rc1 below 2.0, and names with no number below all."""
    release = _release(name)
    natural = [int(part) if index % 2 else part for index, part in enumerate(re.split(r"([0-9]+)", name))]
    return (True, release, natural) if release else (False, natural)


def is_prerelease(name: str) -> bool:
    return (release := _release(name)) is not None and release.is_prerelease


def list_versions(settings: Settings, published: Sequence[Listed] = ()) -> tuple[Listed, ...]:
    """The unreleased version, then the releases from the newest down.

    `published` is what the branch has. Of those, each that has no sources, or is marked so, is `kept`.
    """
    facts, on_branch = version_facts(settings), {entry.name: entry for entry in published}
    names = _release_names(settings, facts, on_branch)
    known = on_branch | {
        name: Listed(name, name)
        for name in (settings.unreleased, *names)
        if name not in on_branch or (_has_sources(settings, facts, name) and not on_branch[name].kept)
    }
    taken = {LATEST, *known, *(alias for entry in facts.values() for alias in entry.strings("aliases"))}
    listed = {}
    for name, entry in known.items():
        own = facts.get(name) or Section({}, (), "", "")
        if not own.get("removed", bool, False):
            aliases = tuple(alias for alias in own.strings("aliases") if alias != LATEST)
            if own.values.get("aliases") is None:
                aliases = tuple(alias for alias in entry.aliases if alias not in taken)
            title, hidden = own.get("title", str, entry.title), own.get("hidden", bool, entry.hidden)
            unreleased = name == settings.unreleased or (name not in names and _is_work_in_progress(entry))
            listed[name] = Listed(name, title, aliases, hidden, unreleased, kept=entry is on_branch.get(name))
    if not listed:
        raise settings.options.error("versions", "removes every version")
    ahead = sorted((n for n in listed if listed[n].unreleased), key=lambda name: name != settings.unreleased)
    own_order = [name for name in names if name in listed]
    releases = sorted(listed.keys() - ahead, key=release_order, reverse=True)
    if not all(map(_release, own_order)) and (settings.root / "versions.json").exists():
        releases = list(dict.fromkeys(own_order + releases))
    listed = {name: listed[name] for name in (*ahead, *releases)}
    latest = _latest(settings, facts, listed, releases)
    if latest != LATEST:
        listed[latest] = replace(listed[latest], aliases=(LATEST, *listed[latest].aliases))
    _check_names(settings, listed)
    return tuple(listed.values())


def source_versions(settings: Settings, listed: Sequence[Listed]) -> list[Version]:
    """The listed versions that are built from sources, with where those are."""
    facts = version_facts(settings)
    return [_locate(settings, entry, facts.get(entry.name)) for entry in listed if not entry.kept]


def unreleased_version(settings: Settings) -> Version:
    """What is in `docs/`, even where the settings do not publish it."""
    return _locate(settings, Listed(settings.unreleased, settings.unreleased, unreleased=True), None)


def removed_versions(settings: Settings) -> set[str]:
    return {name for name, own in version_facts(settings).items() if own.get("removed", bool, False)}


def nearest_version(name: str, listed: Sequence[Listed]) -> str:
    """What stands in for a version that is gone: the next newer release, else the next older one."""
    shown = [entry.name for entry in listed if not entry.hidden and not entry.unreleased]
    newer = [other for other in shown if release_order(other) > release_order(name)]
    if _release(name) and newer:
        return min(newer, key=lambda other: (is_prerelease(other), release_order(other)))
    return next(entry.name for entry in listed if LATEST in entry.names)


def version_facts(settings: Settings) -> dict[str, Section]:
    """The `versions` setting, by name."""
    section = settings.options.section("versions")
    for name in section.values:
        if not isinstance(name, str):
            raise section.error(name, "must be in quotes, or YAML reads 1.10 as the number 1.1")
        if not is_safe_name(name):
            raise section.error(name, f"cannot name a version: {NAME_RULE}")
        (own := section.section(name)).allow_only(VERSION_KEYS)
        if wrong := [alias for alias in own.strings("aliases") if not is_safe_name(alias)]:
            raise own.error("aliases", f"has {wrong[0]!r}, but {NAME_RULE}")
    return {name: section.section(name) for name in section.values}


def release_folder(settings: Settings, name: str) -> Path:
    return settings.root / VERSIONED_DOCS / f"version-{name}"


def release_sidebars(settings: Settings, name: str) -> Path:
    return settings.root / VERSIONED_SIDEBARS / f"version-{name}-sidebars.json"


def _release(name: str) -> Release | None:
    try:
        return Release(re.sub(r"^\D*?(?=\d)|\.x$", "", name, flags=re.ASCII).replace("-SNAPSHOT", ".dev0"))
    except InvalidVersion:
        return None


def _is_work_in_progress(entry: Listed) -> bool:
    """mike has no mark for it, but sorts names such as `dev` and `main` above the releases."""
    return entry.unreleased or not (_release(entry.name) or LATEST in entry.names)


def _has_sources(settings: Settings, facts: dict[str, Section], name: str) -> bool:
    has_ref = name in facts and bool(facts[name].get("ref", str, ""))
    return has_ref or name == settings.unreleased or release_folder(settings, name).is_dir()


def _release_names(settings: Settings, facts: dict[str, Section], published: Iterable[str]) -> list[str]:
    elsewhere = {*published, *removed_versions(settings)}
    if (file := settings.root / "versions.json").exists():
        text = disk.read_text(file, file.name, limits.DATA_BYTES)
        names = data.parse_json(text, file.name)
        if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
            raise Failure(Finding(file.name, 1, 'expected a list of names in quotes, such as ["1.1", "1.0"]'))
        places = [(name, file.name, line_of(text, f'"{name}"')) for name in names]
    else:
        folders = sorted(path for path in (settings.root / VERSIONED_DOCS).glob("version-*") if path.is_dir())
        places = [(path.name.removeprefix("version-"), settings.name_of(path), 1) for path in folders]
    for name, place, line in places:
        if not is_safe_name(name):
            raise Failure(Finding(place, line, f"{name!r} cannot name a version: {NAME_RULE}"))
        if name == settings.unreleased:
            raise Failure(Finding(place, line, f"{name!r} is already the name of the unreleased version"))
        if name not in elsewhere and not _has_sources(settings, facts, name):
            folder = settings.name_of(release_folder(settings, name))
            raise Failure(Finding(place, line, f"version {name} has no folder {folder}"))
    from_git = [
        name for name, own in facts.items() if own.get("ref", str, "") and name != settings.unreleased
    ]
    return list(dict.fromkeys([*(name for name, _, _ in places), *from_git]))


def _latest(
    settings: Settings, facts: dict[str, Section], listed: dict[str, Listed], releases: list[str]
) -> str:
    if chosen := settings.options.get("latest", str, ""):
        if chosen not in listed:
            raise settings.options.error("latest", f"names no version; there are {', '.join(listed)}")
        return chosen
    named = [
        name
        for name in listed
        if name == LATEST or (name in facts and LATEST in facts[name].strings("aliases"))
    ]
    shown = [name for name in releases if not listed[name].hidden and not is_prerelease(name)]
    return [*named, *shown, *listed][0]


def _check_names(settings: Settings, listed: dict[str, Listed]) -> None:
    folders: dict[str, str] = {}
    for entry in listed.values():
        for name in entry.names:
            if folders.setdefault(name.casefold(), entry.name) != entry.name or entry.name in entry.aliases:
                both = f"{folders[name.casefold()]} and {entry.name}"
                raise settings.options.error("versions", f"would publish both {both} under the name {name!r}")


def _locate(settings: Settings, entry: Listed, own: Section | None) -> Version:
    folder = settings.docs_dir if entry.unreleased else release_folder(settings, entry.name)
    frozen = None if entry.unreleased else read_frozen(settings, folder)
    if settings.dialect == "mkdocs":
        candidates = [frozen.nav_file] if frozen else []
    elif not entry.unreleased:
        candidates = [release_sidebars(settings, entry.name)]
    elif chosen := settings.options.get("sidebars", str, ""):
        if not (candidates := [settings.root / chosen])[0].is_file():
            raise settings.options.error("sidebars", f"names {chosen}, which does not exist")
    else:
        candidates = [settings.root / name for name in SIDEBARS_FILES]
    return Version(
        name=entry.name,
        title=entry.title,
        url=f"{settings.prefix}{entry.name}/",
        folder=folder,
        label=settings.name_of(folder),
        base=frozen.base if frozen else settings.root,
        nav_file=next((path for path in candidates if path.is_file()), None),
        aliases=entry.aliases,
        hidden=entry.hidden,
        unreleased=entry.unreleased,
        ref=own.get("ref", str, "") if own else "",
    )
