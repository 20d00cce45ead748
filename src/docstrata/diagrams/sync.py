"""Reads each version's machines from its code, and sets them beside the stored tables."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

from docstrata.core import disk
from docstrata.core.cache import Cache
from docstrata.core.findings import Failure, Finding
from docstrata.core.settings import Settings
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
    """None where no table could be read."""


def find_drift(
    settings: Settings,
    cache: Cache,
    definitions: Iterable[Definition],
    wanted: Callable[[Origin], bool] = lambda origin: True,
) -> tuple[list[Drift], list[Finding]]:
    """A fault in one version or source does not hold up the others."""
    versions = source_versions(settings, list_versions(settings))
    jobs: dict[str, list[tuple[Definition, str, Origin]]] = {}
    for definition in definitions:
        for version in versions:
            if (origin := origin_of(settings, definition, version)) and wanted(origin):
                jobs.setdefault(origin.source, []).append((definition, version.name, origin))
    drifts, findings = [], []
    for source, group in jobs.items():
        try:
            trees = open_source(source, (origin.ref for *_, origin in group), settings.root, cache)
        except Failure as failure:
            cause = f"cannot read the source: {failure}"
            findings += [d.finding("source", cause, severity="error", rule="source") for d, *_ in group]
            continue
        for definition, name, origin in group:
            if origin.ref not in trees:
                findings.append(_no_ref(settings, definition, name, origin))
                continue
            try:
                machine = _read(trees[origin.ref], definition, origin)
            except Failure as failure:
                findings += [replace(finding, versions=(name,)) for finding in failure.findings]
                continue
            difference = None
            with suppress(Failure):
                difference = compare(old, machine) if (old := stored(settings, definition, name)) else None
            if difference is None or difference:
                drifts.append(Drift(definition, name, machine, difference))
    return drifts, findings


def origin_of(settings: Settings, definition: Definition, version: Version) -> Origin | None:
    """None where the version has no such machine, or is a release with no ref, whose table stays frozen."""
    origin = definition.origin_for(version.name, version.unreleased)
    if origin and not origin.ref and is_own(settings, origin):
        origin = replace(origin, ref=version.ref)
    return origin if origin and (origin.ref or version.unreleased) else None


def is_own(settings: Settings, origin: Origin) -> bool:
    """Whether the code is in the same repository as the site."""
    folder = settings.root / origin.source
    if is_remote(origin.source) or not folder.is_dir() or not disk.is_inside(folder, settings.project):
        return False
    return folder.resolve() == settings.project or not (
        (folder / ".git").exists() or (folder / "HEAD").exists()
    )


def read_own_code(settings: Settings, definition: Definition) -> Machine | None:
    """The unreleased version's machine, if the project's own work tree defines it."""
    origin = definition.origin_for(settings.unreleased, unreleased=True)
    if not origin or origin.ref or not is_own(settings, origin):
        return None
    return _read(Folder(settings.root / origin.source, settings.root), definition, origin)


def _read(tree: Tree, definition: Definition, origin: Origin) -> Machine:
    """From the first file that has the machine: a file may stay when its table moves out."""
    paths = [path for path in map(tree.locate, origin.files) if exists(tree, path)]
    if not paths:
        cause = f"the source has no file {' or '.join(origin.files)}"
        mend = "add this version's path to `file`, or set the version to false under `versions`"
        raise Failure(definition.finding("file", cause, rule="source", mend=mend))
    others = []
    for path in paths:
        readings = extract(tree, path)
        if any(origin.machine in ("", reading.name) for reading in readings):
            return choose(readings, origin.machine).machine(origin.initial)
        others += readings
    if not others:
        raise no_machine(tree, paths[0])
    return choose(others, origin.machine).machine(origin.initial)


def _no_ref(settings: Settings, definition: Definition, version: str, origin: Origin) -> Finding:
    """Docs are often frozen just before the code is tagged, so with a table this is only a warning."""
    is_kept = table_path(settings, definition.name, version).is_file()
    return definition.finding(
        "ref",
        f"the source has no tag, branch or commit {origin.ref or 'HEAD'}"
        + "; the stored table stays" * is_kept,
        severity="warning" if is_kept else "error",
        rule="source",
        versions=(version,),
        mend="fetch it, or give this version's ref under `versions`",
    )
