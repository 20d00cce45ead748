"""Reads each version's machines from its code, and sets them beside the stored tables."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

from docstrata.core import disk
from docstrata.core.cache import Cache
from docstrata.core.findings import Failure, Finding
from docstrata.core.settings import Settings
from docstrata.diagrams.command import read_command
from docstrata.diagrams.compare import Difference, compare
from docstrata.diagrams.definitions import Definition, Origin
from docstrata.diagrams.extract import choose, extract, no_machine
from docstrata.diagrams.model import Machine
from docstrata.diagrams.sources import Folder, Tree, exists, is_remote, open_source
from docstrata.diagrams.store import stored, table_path
from docstrata.sources.model import Version
from docstrata.sources.versions import list_versions, source_versions


@dataclass(frozen=True)
class Drift:
    """A table that is missing, damaged, or not what the code says."""

    definition: Definition
    version: str
    machine: Machine
    difference: Difference | None
    """How the code differs, or None if no table could be read."""


def find_drift(
    settings: Settings,
    cache: Cache,
    definitions: Iterable[Definition],
    wanted: Callable[[Origin], bool],
) -> tuple[list[Drift], list[Finding]]:
    """Compare the tables with the code of the wanted origins, running their commands if they have any.

    A fault in one version or source does not hold up the others.
    """
    versions = source_versions(settings, list_versions(settings))
    jobs: dict[str, list[tuple[Definition, str, Origin]]] = {}
    for definition in definitions:
        for version in versions:
            origin = origin_of(settings, definition, version)
            if origin and wanted(origin):
                jobs.setdefault(origin.source, []).append((definition, version.name, origin))
    drifts, findings = [], []
    for source, group in jobs.items():
        try:
            trees = open_source(source, (origin.ref for *_, origin in group), settings.root, cache)
        except Failure as failure:
            cause = f"cannot read the source: {failure}"
            findings += [d.finding("source", cause, "source", "error") for d, *_ in group]
            continue
        for definition, name, origin in group:
            if origin.ref not in trees:
                findings.append(_no_ref(settings, definition, name, origin))
                continue
            try:
                if origin.command:
                    machine = read_command(trees[origin.ref], definition, origin, name, settings.root)
                else:
                    machine = _read_file(trees[origin.ref], definition, origin)
            except Failure as failure:
                findings += [replace(finding, versions=(name,)) for finding in failure.findings]
                continue
            difference = None
            with suppress(Failure):
                old = stored(settings, definition, name)
                difference = compare(old, machine) if old else None
            if difference is None or difference:
                drifts.append(Drift(definition, name, machine, difference))
    return drifts, findings


def origin_of(settings: Settings, definition: Definition, version: Version) -> Origin | None:
    """Return None if the version has no such machine, or is a release with no ref, whose table is frozen."""
    origin = definition.origin_for(version.name, version.unreleased)
    if origin and not origin.ref and is_own(settings, origin):
        origin = replace(origin, ref=version.ref)
    return origin if origin and (origin.ref or version.unreleased) else None


def is_own(settings: Settings, origin: Origin) -> bool:
    """Tell whether the code is in the same repository as the site."""
    folder = settings.root / origin.source
    if is_remote(origin.source) or not folder.is_dir() or not disk.is_inside(folder, settings.project):
        return False
    is_other_repository = (folder / ".git").exists() or (folder / "HEAD").exists()
    return folder.resolve() == settings.project or not is_other_repository


def read_own_code(settings: Settings, definition: Definition) -> Machine | None:
    """Return the unreleased version's machine, if a file in the project's own work tree defines it."""
    origin = definition.origin_for(settings.unreleased, unreleased=True)
    if not origin or origin.ref or origin.command or not is_own(settings, origin):
        return None
    return _read_file(Folder(settings.root / origin.source, settings.root), definition, origin)


def _read_file(tree: Tree, definition: Definition, origin: Origin) -> Machine:
    """Read the first file that has the machine, since a file may stay when its table moves out."""
    paths = [path for path in map(tree.locate, origin.files) if exists(tree, path)]
    if not paths:
        cause = f"the source has no file {' or '.join(origin.files)}"
        mend = "add this version's path to `file`, or set the version to false under `versions`"
        raise Failure(definition.finding("file", cause, rule="source", mend=mend))
    others = []
    for path in paths:
        readings = extract(tree, path, origin.selection)
        if any(origin.machine in ("", reading.name) for reading in readings):
            return choose(readings, origin.machine).machine(origin.initial)
        others += readings
    if not others:
        raise no_machine(tree, paths[0], origin.selection)
    return choose(others, origin.machine).machine(origin.initial)


def _no_ref(settings: Settings, definition: Definition, version: str, origin: Origin) -> Finding:
    """Report a missing ref. With a table this is a warning, as docs are often frozen just before the tag."""
    cause = f"the source has no tag, branch or commit {origin.ref or 'HEAD'}"
    mend = "fetch it, or give this version's ref under `versions`"
    if table_path(settings, definition.name, version).is_file():
        finding = definition.finding("ref", f"{cause}; the stored table stays", "source", "warning", mend)
    else:
        finding = definition.finding("ref", cause, "source", "error", mend)
    return replace(finding, versions=(version,))
