"""The definitions in diagrams/: where each machine's code is for each version, and how it is shown."""

import posixpath
import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, ClassVar

import yaml

from docstrata.core import data, disk, limits
from docstrata.core.findings import Failure, Finding, UsageError, line_of
from docstrata.core.settings import Section, Settings, is_safe_name
from docstrata.diagrams.model import Transition

FOLDER = "diagrams"
_ORIGIN_KEYS = {"source", "file", "machine", "ref", "initial"}


class _Loader(yaml.CSafeLoader):
    """Keeps `1.10` and `off` as text: they are a version and an event."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]


_Loader.add_implicit_resolver("tag:yaml.org,2002:bool", re.compile("(?i)(true|false)$"), list("tTfF"))
_Loader.add_implicit_resolver("tag:yaml.org,2002:null", re.compile("~?$"), ["~", ""])


@dataclass(frozen=True)
class Look:
    hide_self_loops: bool = False
    hide_events: tuple[str, ...] = ()
    direction: str = "down"

    def shows(self, transition: Transition) -> bool:
        is_loop = transition.source == transition.target
        return transition.event not in self.hide_events and not (self.hide_self_loops and is_loop)


@dataclass(frozen=True)
class Origin:
    """Where one version's machine is defined."""

    source: str = "."
    files: tuple[str, ...] = ()
    """The first that exists is read."""
    machine: str = ""
    ref: str = ""
    initial: str = ""


@dataclass(frozen=True)
class Definition:
    name: str
    file: str
    text: str
    title: str
    origin: Origin
    overrides: tuple[tuple[str, dict[str, Any] | None], ...]
    """A version or a range, and the fields of the origin that differ there. None: it has no such machine."""
    replaces: tuple[str, ...]
    look: Look

    def origin_for(self, version: str, unreleased: bool) -> Origin | None:
        """Overrides apply in their order, and the one that names the very version last."""
        fields: dict[str, Any] = vars(self.origin) | {"ref": "" if unreleased else self.origin.ref}
        ranges = [
            values for key, values in self.overrides if _is_range(key) and _holds(key, version, unreleased)
        ]
        applying = ranges + [values for key, values in self.overrides if key == version]
        if applying and applying[-1] is None:
            return None
        for values in applying:
            fields |= values or {}
        if unreleased and "{version}" in fields["ref"]:
            fields["ref"] = ""
        fields["ref"] = fields["ref"].replace("{version}", version)
        return Origin(**fields)

    def finding(self, key: str, cause: str, **facts: Any) -> Finding:
        return Finding(self.file, line_of(self.text, key), cause, **facts)


def read_definitions(settings: Settings) -> dict[str, Definition]:
    """By name. A YAML file with neither `file` nor `source` is something else, such as a plain table."""
    folder = settings.root / FOLDER
    found: dict[str, Definition] = {}
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        if path.suffix.lower() not in (".yml", ".yaml") or path.name[0] == "." or not path.is_file():
            continue
        try:
            file = f"{FOLDER}/{path.name}"
            definition = _parse(path.stem, file, disk.read_text(path, file, limits.DATA_BYTES))
        except Failure as failure:
            raise UsageError(*failure.findings) from None
        if definition:
            if twin := next((d for d in found.values() if d.name.lower() == definition.name.lower()), None):
                raise UsageError(
                    Finding(definition.file, 1, f"{twin.file} defines a diagram of this name too")
                )
            found[definition.name] = definition
    return found


@lru_cache(maxsize=256)
def _parse(name: str, file: str, text: str) -> Definition | None:
    """A build asks once for each version."""
    values = data.parse_yaml(text, file, loader=_Loader)
    own_keys = {*_ORIGIN_KEYS, "versions", "replaces", "hide"} - {"initial"}
    if not isinstance(values, dict) or "transitions" in values or not own_keys & set(values):
        return None
    if not is_safe_name(name):
        raise Failure(
            Finding(file, 1, "a diagram's name must be fit for a folder and a URL; rename the file")
        )
    section = Section(values, (), file, text)
    section.allow_only({*_ORIGIN_KEYS, "title", "versions", "replaces", "hide", "direction"})
    origin = Origin(**_origin_fields(section))
    if not origin.files:
        raise section.error("file", "is missing: it names the file that defines the machine")
    if origin.ref and "{version}" not in origin.ref:
        raise section.error("ref", "must hold {version}; give the ref of a single version under `versions`")
    hide = section.section("hide")
    hide.allow_only({"self_loops", "events"})
    if (direction := section.get("direction", str, "down")) not in ("down", "right"):
        raise section.error("direction", f"must be down or right, not {direction!r}")
    versions = section.section("versions")
    return Definition(
        name=name,
        file=file,
        text=text,
        title=section.get("title", str, name),
        origin=origin,
        overrides=tuple((str(key), _override(versions, key)) for key in versions.values),
        replaces=_paths(section, "replaces"),
        look=Look(hide.get("self_loops", bool, False), _one_or_more(hide, "events"), direction),
    )


def _override(versions: Section, key: str) -> dict[str, Any] | None:
    if _is_range(str(key)):
        try:
            _holds(key, "0", unreleased=False)
        except ValueError:
            raise versions.error(key, "is no range of versions, such as `>=1.2,<1.5`") from None
    if versions.values[key] is False:
        return None
    if isinstance(versions.values[key], str):
        return _origin_fields(replace(versions, values={"ref": versions.values[key]}), key)
    section = versions.section(key)
    section.allow_only(_ORIGIN_KEYS)
    return _origin_fields(section)


def _origin_fields(section: Section, ref_key: str = "ref") -> dict[str, Any]:
    fields: dict[str, Any] = {key: section.get(key, str, "") for key in _ORIGIN_KEYS - {"file"}}
    if re.search(r"^[-+]|[\s:*]", fields["ref"]):
        raise section.error(ref_key, f"is no tag, branch or commit: {fields['ref']!r}")
    return {key: value for key, value in (fields | {"files": _paths(section, "file")}).items() if value}


def _paths(section: Section, key: str) -> tuple[str, ...]:
    paths = tuple(posixpath.normpath(p.replace("\\", "/")).lstrip("/") for p in _one_or_more(section, key))
    if wrong := [path for path in paths if path.split("/")[0] in ("..", ".", "") or "\0" in path]:
        where = "the source" if key == "file" else "a version's folder"
        raise section.error(key, f"must be a path within {where}, not {wrong[0]!r}")
    return paths


def _one_or_more(section: Section, key: str) -> tuple[str, ...]:
    value = section.values.get(key)
    return (value,) if isinstance(value, str) else section.strings(key)


def _is_range(key: str) -> bool:
    return key.startswith(("<", ">", "=", "!", "~"))


def _holds(versions: str, version: str, unreleased: bool) -> bool:
    from packaging.version import InvalidVersion, Version

    from docstrata.core.version_ranges import UNRELEASED, meets_pep_440

    try:
        number = UNRELEASED if unreleased else Version(version)
    except InvalidVersion:
        return False
    return meets_pep_440(number, versions)
