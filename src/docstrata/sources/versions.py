"""Which versions a site has, in what order, and which is the latest."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

from docstrata.core import data, disk, limits
from docstrata.core.findings import Failure, Finding, line_of
from docstrata.core.settings import Section, Settings, is_safe_name
from docstrata.core.version_order import is_prerelease, number_of, release_order
from docstrata.sources.frozen import read_frozen
from docstrata.sources.model import LATEST, Listed, Version

VERSIONED_DOCS = "versioned_docs"
VERSIONED_SIDEBARS = "versioned_sidebars"
SIDEBARS_FILES = tuple(f"sidebars.{suffix}" for suffix in ("json", "js", "ts", "cjs", "mjs"))
"""The names that the unreleased version's sidebars may have. The first that exists is read."""
NAME_RULE = "a name starts with a letter or digit, and holds only those, spaces and . _ - + @ ~"
_KEYS = {"title", "aliases", "hidden", "ref", "removed", "replaces", "config", "status", "until"}
_NO_ENTRY = Section({}, (), "", "")


def list_versions(settings: Settings, published: Sequence[Listed] = ()) -> tuple[Listed, ...]:
    """List the unreleased version, then the releases from the newest down.

    `published` is what the branch has. Of those, each that has no sources, or is marked so, is `kept`.
    """
    facts, removed = version_facts(settings), removed_versions(settings)
    on_branch = {entry.name: entry for entry in published}
    names = _release_names(settings, facts, [*on_branch, *removed])
    with_sources = [name for name in names if _has_sources(settings, facts, name) and name not in removed]
    tags = _tagged_versions(settings, with_sources, [*names, *on_branch, *facts, *removed])

    known = {name: replace(entry, kept=True) for name, entry in on_branch.items()}
    for name in (settings.unreleased, *with_sources, *tags):
        if name not in on_branch or not on_branch[name].kept:
            known[name] = Listed(name, _default_title(name, tags.get(name, "")))
    taken = {LATEST, *known, *(alias for own in facts.values() for alias in own.strings("aliases"))}
    listed = {}
    for name, entry in known.items():
        if name not in removed:
            is_release = name in names or name in tags or not _is_work_in_progress(entry)
            entry = replace(entry, unreleased=name == settings.unreleased or not is_release)
            listed[name] = _with_settings(entry, facts.get(name, _NO_ENTRY), taken, tags.get(name, ""))
    if not listed:
        raise settings.options.error("versions", "removes every version")

    listed = {name: listed[name] for name in _in_order(settings, listed, names)}
    latest = _latest(settings, facts, listed)
    if latest != LATEST:
        listed[latest] = replace(listed[latest], aliases=(LATEST, *listed[latest].aliases))
    _check_names(settings, listed)
    return tuple(listed.values())


def source_versions(settings: Settings, listed: Sequence[Listed]) -> list[Version]:
    """Find the sources of each listed version that is built from some."""
    facts = version_facts(settings)
    return [_locate(settings, entry, facts.get(entry.name, _NO_ENTRY)) for entry in listed if not entry.kept]


def unreleased_version(settings: Settings) -> Version:
    """Return the version in `docs/`, even where the settings do not publish it."""
    return _locate(settings, Listed(settings.unreleased, settings.unreleased, unreleased=True), _NO_ENTRY)


def removed_versions(settings: Settings) -> set[str]:
    """Return the names that are marked `removed`, and those that another version `replaces`."""
    facts = version_facts(settings)
    replaced = {name for own in facts.values() for name in own.strings("replaces")}
    return replaced | {name for name, own in facts.items() if own.get("removed", bool, False)}


def nearest_version(name: str, listed: Sequence[Listed]) -> str:
    """Choose where a removed version's URLs lead: its replacement, the next newer release, or the latest."""
    for entry in listed:
        if name in entry.replaces:
            return entry.name
    shown = [entry for entry in listed if not entry.hidden and not entry.unreleased]
    newer = [entry.name for entry in shown if release_order(entry.tag or entry.name) > release_order(name)]
    if number_of(name) and newer:
        return min(newer, key=lambda other: (is_prerelease(other), release_order(other)))
    return next(entry.name for entry in listed if LATEST in entry.names)


def version_facts(settings: Settings) -> dict[str, Section]:
    """Check the entries of the `versions` setting, and return them by name."""
    section = settings.options.section("versions")
    for name in section.values:
        if not isinstance(name, str):
            raise section.error(name, "must be in quotes, or YAML reads 1.10 as the number 1.1")
        if not is_safe_name(name):
            raise section.error(name, f"cannot name a version: {NAME_RULE}")
        own = section.section(name)
        own.allow_only(_KEYS)
        for key in ("aliases", "replaces"):
            if wrong := [other for other in own.strings(key) if not is_safe_name(other)]:
                raise own.error(key, f"has {wrong[0]!r}, but {NAME_RULE}")
        if name in own.strings("replaces"):
            raise own.error("replaces", "names the version itself")
    return {name: section.section(name) for name in section.values}


def release_folder(settings: Settings, name: str) -> Path:
    return settings.root / VERSIONED_DOCS / f"version-{name}"


def release_sidebars(settings: Settings, name: str) -> Path:
    return settings.root / VERSIONED_SIDEBARS / f"version-{name}-sidebars.json"


def _tagged_versions(settings: Settings, own: list[str], others: list[str]) -> dict[str, str]:
    if "tags" not in settings.options.values:
        return {}
    from docstrata.sources.tags import tagged_versions

    return tagged_versions(settings, own, others)


def _default_title(name: str, tag: str) -> str:
    """Return a version's name, or its tag while the series has only a pre-release."""
    return tag if is_prerelease(tag) else name


def _with_settings(entry: Listed, own: Section, taken: set[str], tag: str) -> Listed:
    """Lay a version's entry in the settings over what the branch says of it."""
    aliases = [alias for alias in own.strings("aliases") if alias != LATEST]
    if own.values.get("aliases") is None:
        aliases = [alias for alias in entry.aliases if alias not in taken]
    status = own.get("status", str, "")
    if status not in ("", "supported", "ended"):
        raise own.error("status", f"must be supported or ended, not {status!r}")
    until = _last_day(own)
    return replace(
        entry,
        title=own.get("title", str, entry.title),
        aliases=tuple(aliases),
        hidden=own.get("hidden", bool, entry.hidden),
        status=status or ("supported" if until else ""),
        until=until,
        tag=tag,
        replaces=own.strings("replaces"),
    )


def _last_day(own: Section) -> str:
    until = own.values.get("until")
    try:
        return "" if until is None else date.fromisoformat(str(until)).isoformat()
    except ValueError:
        raise own.error("until", f"must be a date such as 2027-06-30, not {until}") from None


def _in_order(settings: Settings, listed: dict[str, Listed], names: list[str]) -> list[str]:
    """Sort the names newest first. Where a release has no number, the order of versions.json decides."""
    ahead = [name for name, entry in listed.items() if entry.unreleased]
    ahead.sort(key=lambda name: name != settings.unreleased)
    releases = [entry for entry in listed.values() if not entry.unreleased]
    # 1.9 from the tag v1.9.2 stands above a 1.9.2 that was published before the site followed tags.
    releases.sort(key=lambda e: (release_order(e.tag or e.name)[:2], bool(e.tag), release_order(e.name)))
    newest_first = [entry.name for entry in reversed(releases)]
    own_order = [name for name in names if name in listed]
    if not all(map(number_of, own_order)) and (settings.root / "versions.json").exists():
        newest_first = list(dict.fromkeys(own_order + newest_first))
    return ahead + newest_first


def _is_work_in_progress(entry: Listed) -> bool:
    """Tell whether a published version is unreleased. mike does not mark it, so names like `dev` count."""
    return entry.unreleased or not (number_of(entry.name) or LATEST in entry.names)


def _has_sources(settings: Settings, facts: dict[str, Section], name: str) -> bool:
    return bool(facts.get(name, _NO_ENTRY).get("ref", str, "")) or release_folder(settings, name).is_dir()


def _release_names(settings: Settings, facts: dict[str, Section], elsewhere: Iterable[str]) -> list[str]:
    """List the names in versions.json, or else those of the folders, and then those with a `ref`."""
    need_no_sources = set(elsewhere)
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
        if name not in need_no_sources and not _has_sources(settings, facts, name):
            folder = settings.name_of(release_folder(settings, name))
            raise Failure(Finding(place, line, f"version {name} has no folder {folder}"))
    from_git = [
        name for name, own in facts.items() if own.get("ref", str, "") and name != settings.unreleased
    ]
    return list(dict.fromkeys([*(name for name, _, _ in places), *from_git]))


def _latest(settings: Settings, facts: dict[str, Section], listed: dict[str, Listed]) -> str:
    if chosen := settings.options.get("latest", str, ""):
        if chosen not in listed:
            raise settings.options.error("latest", f"names no version; there are {', '.join(listed)}")
        return chosen
    named = [name for name in listed if LATEST in (name, *facts.get(name, _NO_ENTRY).strings("aliases"))]
    releases = [entry for entry in listed.values() if not entry.unreleased and not entry.hidden]
    defaults = [entry.name for entry in releases if _material_defaults(settings) & set(entry.names)]
    finals = [entry.name for entry in releases if not is_prerelease(entry.tag or entry.name)]
    return [*named, *defaults, *finals, *listed][0]


def _material_defaults(settings: Settings) -> set[str]:
    """Return the names in `extra.version.default`, which tell Material what release readers should use."""
    version = settings.config.get("extra", dict, {}).get("version")
    default = version.get("default") if isinstance(version, dict) else None
    names = default if isinstance(default, list) else [default]
    return {str(name) for name in names if name is not None}


def _check_names(settings: Settings, listed: dict[str, Listed]) -> None:
    folders: dict[str, str] = {}
    for entry in listed.values():
        for name in entry.names:
            if folders.setdefault(name.casefold(), entry.name) != entry.name or entry.name in entry.aliases:
                both = f"{folders[name.casefold()]} and {entry.name}"
                raise settings.options.error("versions", f"would publish both {both} under the name {name!r}")


def _locate(settings: Settings, entry: Listed, own: Section) -> Version:
    folder = settings.docs_dir if entry.unreleased else release_folder(settings, entry.name)
    frozen = None if entry.unreleased else read_frozen(settings, folder)
    if settings.dialect == "mkdocs":
        candidates = [frozen.nav_file] if frozen else []
    elif not entry.unreleased:
        candidates = [release_sidebars(settings, entry.name)]
    elif chosen := settings.options.get("sidebars", str, ""):
        candidates = [settings.root / chosen]
        if not candidates[0].is_file():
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
        ref=own.get("ref", str, "") or entry.tag,
    )
