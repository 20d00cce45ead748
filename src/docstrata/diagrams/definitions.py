"""The definitions in diagrams/: where each machine's code is for each version, and how it is shown."""

import posixpath
import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, ClassVar, TypedDict

import yaml

from docstrata.core import data, disk, limits
from docstrata.core.findings import Failure, Finding, Severity, UsageError, line_of
from docstrata.core.settings import Section, Settings, is_safe_name
from docstrata.core.version_ranges import changed_meaning, holds, is_range
from docstrata.diagrams.limits import COMMAND_SECONDS
from docstrata.diagrams.model import Transition
from docstrata.diagrams.selection import Selection, SelectionError, parse_selection
from docstrata.sources.model import Listed
from docstrata.sources.versions import list_versions

FOLDER = "diagrams"
_ORIGIN_KEYS = {
    "source",
    "file",
    "machine",
    "ref",
    "initial",
    "table",
    "columns",
    "call",
    "command",
    "timeout",
}


class _Loader(yaml.CSafeLoader):
    """Keeps `1.10` and `off` as text: they are a version and an event."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]


_Loader.add_implicit_resolver("tag:yaml.org,2002:bool", re.compile("(?i)(true|false)$"), list("tTfF"))
_Loader.add_implicit_resolver("tag:yaml.org,2002:null", re.compile("(~|null)?$"), ["~", "n", ""])


@dataclass(frozen=True)
class Look:
    """How a machine is drawn."""

    hide_self_loops: bool = False
    hide_events: tuple[str, ...] = ()
    direction: str = "down"

    def shows(self, transition: Transition) -> bool:
        is_loop = transition.source == transition.target
        return transition.event not in self.hide_events and not (self.hide_self_loops and is_loop)


@dataclass(frozen=True)
class Origin:
    """Where one version's machine is defined, and how it is read."""

    source: str = "."
    files: tuple[str, ...] = ()
    """The first of these that has the machine is read."""
    machine: str = ""
    ref: str = ""
    initial: str = ""
    selection: Selection | None = None
    command: tuple[str, ...] = ()
    timeout: float = COMMAND_SECONDS


class _Fields(TypedDict, total=False):
    """The fields of an origin that a part of a definition sets."""

    source: str
    files: tuple[str, ...]
    machine: str
    ref: str
    initial: str
    selection: Selection | None
    command: tuple[str, ...]
    timeout: float


@dataclass(frozen=True)
class Definition:
    name: str
    file: str
    text: str
    title: str
    origin: Origin
    overrides: tuple[tuple[str, _Fields | None], ...]
    """Each version or range with the fields that differ there, or with None if it has no such machine."""
    replaces: tuple[str, ...]
    look: Look
    versions: tuple[Listed, ...] = ()
    """The site's versions, which a range may name by alias or as `supported`."""

    def origin_for(self, version: str, unreleased: bool) -> Origin | None:
        """Return a version's origin. Ranges apply in their order, and the version's own entry last."""
        listed = [entry for entry in self.versions if entry.name == version]
        entry = listed[0] if listed else Listed(version, version, unreleased=unreleased)
        applying = [
            fields for key, fields in self.overrides if is_range(key) and holds(key, entry, self.versions)
        ]
        applying += [fields for key, fields in self.overrides if key == version]
        if applying and applying[-1] is None:
            return None
        origin = replace(self.origin, ref="") if unreleased else self.origin
        for fields in applying:
            origin = replace(origin, **fields) if fields else origin
        if unreleased and "{version}" in origin.ref:
            return replace(origin, ref="")
        return replace(origin, ref=origin.ref.replace("{version}", version))

    def finding(
        self, key: str, cause: str, rule: str, severity: Severity = "warning", mend: str = ""
    ) -> Finding:
        """Return a finding at the line of one of the definition's keys."""
        return Finding(self.file, line_of(self.text, key), cause, severity=severity, rule=rule, mend=mend)


def read_definitions(settings: Settings) -> dict[str, Definition]:
    """Return the definitions by name. Other YAML files in the folder, such as plain tables, are left out."""
    folder = settings.root / FOLDER
    found: dict[str, Definition] = {}
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        if path.suffix.lower() not in (".yml", ".yaml") or path.name[0] == "." or not path.is_file():
            continue
        file = f"{FOLDER}/{path.name}"
        try:
            definition = _parse(path.stem, file, disk.read_text(path, file, limits.DATA_BYTES))
        except Failure as failure:
            raise UsageError(*failure.findings) from None
        if not definition:
            continue
        for other in found.values():
            if other.name.lower() == definition.name.lower():
                raise UsageError(Finding(file, 1, f"{other.file} defines a diagram of this name too"))
        found[definition.name] = definition
    if not any(is_range(key) for definition in found.values() for key, _ in definition.overrides):
        return found
    versions = list_versions(settings)
    return {name: _with_versions(definition, versions) for name, definition in found.items()}


def _with_versions(definition: Definition, versions: tuple[Listed, ...]) -> Definition:
    """Check the definition's ranges against the site's versions, and keep those for `origin_for`."""
    for key, _ in definition.overrides:
        cause = _range_fault(key, versions) if is_range(key) else ""
        if cause:
            raise UsageError(definition.finding(key, f"versions.{key} {cause}", rule="settings"))
    return replace(definition, versions=versions)


@lru_cache(maxsize=256)
def _range_fault(key: str, versions: tuple[Listed, ...]) -> str:
    try:
        return changed_meaning(key, versions)
    except UsageError as error:
        return f"is no range of versions, such as `>=1.2,<1.5`: {error}"


@lru_cache(maxsize=256)
def _parse(name: str, file: str, text: str) -> Definition | None:
    """Parse a definition. This is remembered, because a build asks once for each version."""
    values = data.parse_yaml(text, file, loader=_Loader)
    own_keys = {*_ORIGIN_KEYS, "versions", "replaces", "hide"} - {"initial", "columns", "timeout"}
    if not isinstance(values, dict) or "transitions" in values or not own_keys & set(values):
        return None
    if not is_safe_name(name):
        cause = "a diagram's name must be fit for a folder and a URL; rename the file"
        raise Failure(Finding(file, 1, cause))
    section = Section(values, (), file, text)
    section.allow_only({*_ORIGIN_KEYS, "title", "versions", "replaces", "hide", "direction"})
    origin = Origin(**_origin_fields(section, None))
    if not origin.files and not origin.command:
        raise section.error("file", "is missing: it names the file that defines the machine")
    if origin.ref and "{version}" not in origin.ref:
        raise section.error("ref", "must hold {version}; give the ref of a single version under `versions`")
    hide = section.section("hide")
    hide.allow_only({"self_loops", "events"})
    direction = section.get("direction", str, "down")
    if direction not in ("down", "right"):
        raise section.error("direction", f"must be down or right, not {direction!r}")
    versions = section.section("versions")
    return Definition(
        name=name,
        file=file,
        text=text,
        title=section.get("title", str, name),
        origin=origin,
        overrides=tuple((str(key), _override(versions, key, origin)) for key in versions.values),
        replaces=_paths(section, "replaces"),
        look=Look(hide.get("self_loops", bool, False), _one_or_more(hide, "events"), direction),
    )


def _override(versions: Section, key: str, base: Origin) -> _Fields | None:
    if versions.values[key] is False:
        return None
    if isinstance(versions.values[key], str):
        return {"ref": _ref(versions, key)}
    section = versions.section(key)
    section.allow_only(_ORIGIN_KEYS)
    fields = _origin_fields(section, base.selection)
    if fields.get("selection") and not (base.files or fields.get("files")):
        raise section.error("file", "is missing: it names the file that has the table or the calls")
    return fields


def _origin_fields(section: Section, inherited: Selection | None) -> _Fields:
    """Return the fields that a section sets. Each way of reading a machine turns the others off."""
    fields: _Fields = {}
    if source := section.get("source", str, ""):
        fields["source"] = source
    if ref := _ref(section, "ref"):
        fields["ref"] = ref
    if initial := section.get("initial", str, ""):
        fields["initial"] = initial
    if machine := section.get("machine", str, ""):
        fields |= {"machine": machine, "selection": None}
    if files := _paths(section, "file"):
        fields |= {"files": files, "command": ()}
    if selection := _selection(section, inherited):
        if machine:
            raise section.error("machine", "cannot be used together with `table` or `call`")
        fields |= {"selection": selection, "machine": "", "command": ()}
    if section.values.get("command") is not None:
        if files or selection:
            raise section.error("command", "cannot be used together with `file`, `table` or `call`")
        fields |= {"command": _command(section), "selection": None, "machine": machine}
    if timeout := section.get("timeout", str, ""):
        if not re.fullmatch(r"\d{1,6}(\.\d+)?", timeout) or not float(timeout):
            raise section.error("timeout", f"must be a number of seconds, not {timeout!r}")
        fields["timeout"] = float(timeout)
    return fields


def _selection(section: Section, inherited: Selection | None) -> Selection | None:
    """Read `table`, `columns` and `call`. A version may change one of the first two and keep the other."""
    table, columns = section.get("table", str, ""), section.strings("columns")
    if inherited and (table or columns):
        table, columns = table or inherited.table, columns or inherited.columns
    try:
        return parse_selection(table, columns, section.get("call", str, ""))
    except SelectionError as error:
        raise section.error(error.key, str(error)) from None


def _command(section: Section) -> tuple[str, ...]:
    is_list = isinstance(section.values["command"], list)
    words = section.strings("command") if is_list else ()
    if not words or not words[0] or "\0" in "".join(words):
        raise section.error("command", "must be a list such as [go, run, ./hack/fsm], as no shell runs it")
    return words


def _ref(section: Section, key: str) -> str:
    ref = section.get(key, str, "")
    if re.search(r"^[-+]|[\s:*]", ref):
        raise section.error(key, f"is no tag, branch or commit: {ref!r}")
    return ref


def _paths(section: Section, key: str) -> tuple[str, ...]:
    paths = tuple(posixpath.normpath(p.replace("\\", "/")).lstrip("/") for p in _one_or_more(section, key))
    for path in paths:
        if path.split("/")[0] in ("..", ".", "") or "\0" in path:
            where = "the source" if key == "file" else "a version's folder"
            raise section.error(key, f"must be a path within {where}, not {path!r}")
    return paths


def _one_or_more(section: Section, key: str) -> tuple[str, ...]:
    value = section.values.get(key)
    return (value,) if isinstance(value, str) else section.strings(key)
