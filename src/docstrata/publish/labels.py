"""The title, aliases and `hidden` mark that somebody gave a release with mike outlast its rebuilds."""

from collections.abc import Mapping
from dataclasses import replace

from docstrata.core.settings import Settings
from docstrata.publish.manifest import Labels, Release
from docstrata.publish.snapshot import Snapshot
from docstrata.sources.model import LATEST, Listed
from docstrata.sources.versions import removed_versions, version_facts


def labels_of(entry: Listed) -> Labels:
    return Labels(entry.title, tuple(alias for alias in entry.aliases if alias != LATEST), entry.hidden)


def with_published_labels(settings: Settings, old: Snapshot, releases: Mapping[str, Release]) -> Settings:
    """Return the settings, completed by the labels on the branch that did not come from them.

    What did come from them goes when it is deleted there.
    """
    facts = version_facts(settings)
    taken = {LATEST, settings.unreleased, *releases, *removed_versions(settings)}
    taken |= {alias for own in facts.values() for alias in own.strings("aliases")}
    completed = {}
    for entry in old.served:
        before = old.manifest.releases.get(entry.name)
        if entry.name not in releases or (entry.name in old.manifest.versions and not before):
            continue  # It has no sources and keeps all it has, or format 1 took all from the settings.
        ours = before.labels if before else Labels(entry.name, (), False)
        theirs = {
            "title": entry.title != ours.title and entry.title,
            "aliases": [alias for alias in entry.aliases if alias not in (*ours.aliases, *taken)],
            "hidden": entry.hidden and not ours.hidden,
        }
        if theirs := {key: value for key, value in theirs.items() if value}:
            completed[entry.name] = theirs | dict(facts[entry.name].values if entry.name in facts else {})
    if not completed:
        return settings
    versions = settings.options.get("versions", dict, {}) | completed
    options = replace(settings.options, values={**settings.options.values, "versions": versions})
    return replace(settings, options=options)
