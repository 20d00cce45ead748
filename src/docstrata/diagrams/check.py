"""Checks that the stored tables are what the code says, and the pages what the tables say."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from docstrata.core import disk
from docstrata.core.cache import Cache
from docstrata.core.findings import Finding, line_of
from docstrata.core.settings import Settings
from docstrata.diagrams.embed import Diagrams, for_edition
from docstrata.sources.model import MDX, Catalog, Edition

if TYPE_CHECKING:
    from docstrata.diagrams.definitions import Definition, Origin
    from docstrata.diagrams.model import Machine
    from docstrata.diagrams.state_lists import Outline

_SYNC = "run `docstrata diagrams sync`"


def check(settings: Settings, cache: Cache, catalog: Catalog, *, against_code: bool) -> list[Finding]:
    """Check tables and pages. Without `against_code`, only the project's own work tree is read."""
    if not settings.has_diagrams:
        return []
    editions = catalog.all_editions
    shown = [for_edition(settings, cache, edition) for edition in editions]
    definitions = [diagram.definition for diagram in shown[0].diagrams.values()]
    if not definitions:
        return []
    all_states = {
        definition.name: {state for machine in _machines(definition, shown) for state in machine.states}
        for definition in definitions
    }
    findings = list(_stale_tables(settings, cache, definitions, against_code))
    stale = {finding.file for finding in findings}
    outlines: dict[str, Outline | None] = {}
    for edition, diagrams in zip(editions, shown, strict=True):
        name = edition.version.name
        own = (
            [finding for finding in _table_findings(settings, diagrams) if finding.file not in stale]
            if name
            else []
        )
        own += _page_findings(edition, diagrams, all_states, outlines)
        findings += [replace(finding, versions=(name,) if name else ()) for finding in own]
    for definition in definitions:
        findings += _unused_settings(definition, shown, outlines)
    return findings


def _machines(definition: "Definition", shown: list[Diagrams]) -> list["Machine"]:
    """Return a definition's machine in each version that has one."""
    machines = (diagrams.diagrams[definition.name].machine for diagrams in shown)
    return [machine for machine in machines if machine]


def _unused_settings(
    definition: "Definition", shown: list[Diagrams], outlines: Mapping[str, "Outline | None"]
) -> Iterator[Finding]:
    """Report images and hidden events that no version has, as they are most likely misspelt."""
    machines = _machines(definition, shown)
    events = {transition.event for machine in machines for transition in machine.transitions}
    for event in definition.look.hide_events if machines else ():
        if event not in events:
            yield definition.finding(
                "hide", f"no version of {definition.name} has the event {event}", "diagram"
            )
    if definition.replaces and definition.name not in _names_shown(shown, outlines):
        yield definition.finding("replaces", f"no page shows {' or '.join(definition.replaces)}", "diagram")


def _names_shown(shown: list[Diagrams], outlines: Mapping[str, "Outline | None"]) -> Iterator[str | None]:
    """Yield the diagram that each image of each page stands for."""
    for diagrams in shown:
        for path, source in diagrams.sources.items():
            page = outlines.get(source.digest)
            for image, _, _ in page.images if page else ():
                yield diagrams.named_by(image, path)


def _stale_tables(
    settings: Settings, cache: Cache, definitions: list["Definition"], against_code: bool
) -> Iterator[Finding]:
    from docstrata.diagrams.store import table_path
    from docstrata.diagrams.sync import find_drift, is_own

    def is_wanted(origin: "Origin") -> bool:
        # A check runs on other people's pull requests, so it never runs a command.
        return not origin.command and (against_code or (not origin.ref and is_own(settings, origin)))

    drifts, findings = find_drift(settings, cache, definitions, is_wanted)
    yield from findings
    for drift in drifts:
        name = drift.definition.name
        cause = f"the diagram {name} has no stored table"
        if drift.difference:
            cause = f"the code of {name} differs from this table: {'; '.join(drift.difference.lines())}"
        file = settings.name_of(table_path(settings, name, drift.version))
        yield Finding(
            file, 1, cause, severity="error", rule="stale-table", versions=(drift.version,), mend=_SYNC
        )


def _table_findings(settings: Settings, diagrams: Diagrams) -> Iterator[Finding]:
    """Report a version's missing tables, and the states that cannot be reached."""
    from docstrata.diagrams.store import table_path

    for name, (definition, machine, is_expected, *_) in diagrams.diagrams.items():
        path = table_path(settings, name, diagrams.version.name)
        if is_expected and not machine:
            mend = f"{_SYNC}; a release needs a `ref` in {definition.file}, or false under `versions`"
            cause = f"the diagram {name} has no stored table"
            yield Finding(settings.name_of(path), 1, cause, rule="stale-table", mend=mend)
        elif machine and machine.initial:
            for state in sorted(set(machine.states) - set(machine.reachable)):
                cause = f"in {name}, no transitions lead from the initial state {machine.initial} to {state}"
                line = line_of(disk.read_text(path, path.name), "initial:", "\n", state)
                yield Finding(settings.name_of(path), line, cause, rule="unreachable-state")


def _page_findings(
    edition: Edition,
    diagrams: Diagrams,
    all_states: Mapping[str, set[str]],
    outlines: dict[str, "Outline | None"],
) -> Iterator[Finding]:
    """Report the lists of states that differ from the diagram on their page."""
    from docstrata.diagrams.state_lists import Listing, mismatches, outline, owners

    machines = {name: diagram.machine for name, diagram in diagrams.diagrams.items() if diagram.machine}
    for path, source in edition.files.items():
        if path not in edition.pages and not path.lower().endswith(MDX):
            continue
        if source.digest not in outlines:
            text = source.digested_text()
            outlines[source.digest] = outline(text) if diagrams.may_show(text) else None
        page = outlines[source.digest]
        if not page:
            continue
        images = [(diagrams.named_by(image, path), line, section) for image, line, section in page.images]
        places = {name: (line, section) for name, line, section in images if name and name in machines}
        lists: dict[str, list[Listing]] = {}
        for name, listing in owners(page, places, all_states):
            lists.setdefault(name, []).append(listing)
        for name, listings in lists.items():
            for line, state, is_lost in mismatches(listings, machines[name], all_states[name]):
                cause = (
                    f"names {state}, which {name} does not have"
                    if is_lost
                    else f"omits {state}, which {name} has"
                )
                yield Finding(source.name, line, f"the list of states {cause}", rule="state-list")
