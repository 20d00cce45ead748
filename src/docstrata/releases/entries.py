"""How adding, replacing and renaming a release change mkdocs.yml and versions.json."""

from dataclasses import dataclass

from docstrata.core.edits import Change
from docstrata.core.findings import UsageError
from docstrata.core.settings import Settings
from docstrata.core.version_order import number_of, release_order
from docstrata.releases.config_edit import option_as_written, set_options
from docstrata.releases.sources import list_change, listed_names
from docstrata.releases.yaml_edit import Keys
from docstrata.sources.model import LATEST, Listed
from docstrata.sources.versions import list_versions, source_versions, version_facts


@dataclass(frozen=True)
class NewVersion:
    """A version as the command line asks for it."""

    name: str
    title: str = ""
    aliases: tuple[str, ...] = ()
    hidden: bool = False
    ref: str = ""


def settings_changes(
    settings: Settings, new: NewVersion, origin: Listed | None, plugins_for_all: list[str], *, replace: bool
) -> list[Change]:
    """Plan the new version's entry. With `replace`, it takes over the entry of its origin."""
    facts = version_facts(settings)
    own: dict[str, object] = {}
    options = _taken_from_others(settings, new)
    renamed = None
    if new.name in facts and facts[new.name].get("removed", bool, False):
        own = {"removed": False} | {
            key: None for key in ("ref", "aliases") if facts[new.name].values.get(key)
        }
    if origin and replace:
        if origin.name in facts and new.name in facts:
            raise UsageError(
                f"`versions` has entries for both {origin.name} and {new.name}; delete the second"
            )
        renamed = (origin.name, new.name) if origin.name in facts else None
        options = {keys: value for keys, value in options.items() if keys[1] != origin.name}
        options |= {(key,): new.name for key in _settings_that_name(settings, origin)}
        own |= _taken_over(settings, new, origin)
    elif origin and origin.name in facts:
        inherited = [key for key in ("ref", "config") if facts[origin.name].values.get(key)]
        own |= {key: option_as_written(settings, ("versions", origin.name, key)) for key in inherited}
    if origin and origin.tag:
        own["ref"] = origin.tag
    asked = {"ref": new.ref, "title": new.title, "aliases": list(new.aliases), "hidden": new.hidden}
    own |= {key: value for key, value in asked.items() if value and not (replace and key == "aliases")}
    options |= {("versions", new.name, key): value for key, value in own.items()}
    if plugins_for_all:
        options["plugins_for_all",] = plugins_for_all
    return set_options(settings, options, renamed)


def listing_changes(settings: Settings, name: str, in_place_of: str = "") -> list[Change]:
    """Plan the name's place in versions.json. A Docusaurus site always gets that file."""
    names = listed_names(settings)
    if names is None and settings.dialect == "docusaurus":
        versions = source_versions(settings, list_versions(settings))
        names = [version.name for version in versions if not version.ref and not version.unreleased]
    elif names is None or name in names:
        return []
    names = [other for other in names if other != name]
    if in_place_of in names and not all(map(number_of, [name, *names])):
        place = names.index(in_place_of)
    else:
        newer = [other for other in names if number_of(name) and release_order(other) > release_order(name)]
        place = names.index(newer[-1]) + 1 if newer else 0
    return [list_change(settings, [*names[:place], name, *names[place:]])]


def _taken_from_others(settings: Settings, new: NewVersion) -> dict[Keys, object]:
    """Take the new version's aliases from other versions, and its name from their `replaces` lists."""
    options: dict[Keys, object] = {}
    for other, own in version_facts(settings).items():
        for key, taken in (("aliases", new.aliases), ("replaces", (new.name,))):
            if other != new.name and set(taken) & set(own.strings(key)):
                options["versions", other, key] = [name for name in own.strings(key) if name not in taken]
    return options


def _settings_that_name(settings: Settings, version: Listed) -> list[str]:
    keys = ["latest"] if settings.options.get("latest", str, "") == version.name else []
    return [*keys, "unreleased"] if version.name == settings.unreleased else keys


def _taken_over(settings: Settings, new: NewVersion, old: Listed) -> dict[str, object]:
    """Return the values to set over the replaced version's entry. Some may have been only on the branch."""
    entry = version_facts(settings).get(old.name)
    written = entry.strings("aliases") if entry else ()
    own: dict[str, object] = {"replaces": [name for name in (*old.replaces, old.name) if name != new.name]}
    aliases = dict.fromkeys([*written, *(alias for alias in old.aliases if alias != LATEST), *new.aliases])
    if tuple(aliases) != written:
        own["aliases"] = list(aliases)
    if old.title != old.name:
        own["title"] = old.title.replace(old.name, new.name)
    if old.hidden:
        own["hidden"] = True
    return own
