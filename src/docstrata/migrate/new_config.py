"""Holds a mkdocs.yml that is not written yet, and the site as it would read with it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import yaml

from docstrata.core import disk
from docstrata.core.cache import Cache
from docstrata.core.config_file import parse_config, read_config
from docstrata.core.findings import Failure, Finding, UsageError
from docstrata.core.settings import Settings, settings_from
from docstrata.dialects.catalog import read_catalog, read_editions
from docstrata.migrate.previous_run import PreviousRun
from docstrata.migrate.settings_merge import Merge, as_yaml
from docstrata.sources.model import LATEST, Catalog, Edition, Listed
from docstrata.sources.versions import list_versions, source_versions


@dataclass
class NewConfig:
    file: Path
    previous: PreviousRun
    config: dict[str, Any]
    options: dict[str, Any]
    """The options of the docstrata plugin."""

    def values(self) -> tuple[dict[str, object], dict[str, object]]:
        """Return MkDocs' settings and the plugin's, without those that are empty."""
        config = {key: value for key, value in self.config.items() if value or key == "edit_uri"}
        return config, {key: value for key, value in self.options.items() if value or value is False}

    def merged(self) -> tuple[str, list[tuple[str, int]]]:
        """Return the file's new text, and the name and line of each setting where an edit by hand has won."""
        config, options = self.values()
        if not self.file.exists():
            return as_yaml(config | {"plugins": ["search", {"docstrata": options}]}), []
        text = disk.decode(disk.read_bytes(self.file, self.file.name), self.file.name)
        read_config(self.file)  # Reports broken YAML with its line.
        merge = Merge(text if text.endswith("\n") else f"{text}\n")
        top = yaml.compose(merge.text, yaml.SafeLoader)
        entry = _plugin_entry(top)
        if entry is None or getattr(_child(entry, "dialect"), "value", None) != "docusaurus":
            cause = "the file exists but is not that of a Docusaurus site, and is left as it is"
            raise UsageError(
                Finding(self.file.name, 1, cause, mend="move it away, or name another file with -f")
            )
        assert isinstance(top, yaml.MappingNode)
        merge.update(entry, self.previous.options, options)
        merge.update(top, self.previous.config, config)
        return merge.result(), merge.conflicts

    def settings(self) -> Settings:
        return settings_from(self.file, *self.parsed())

    def parsed(self) -> tuple[dict[str, object], str]:
        """Return the values and the text of the file as it would now be written."""
        text = disk.clean(self.merged()[0])

        def read(path: str) -> str:
            return text if path == self.file.name else disk.read_text(self.file.parent / path, path)

        return parse_config(self.file.name, read)

    def unpin_latest(self, missing: Sequence[Listed], is_chosen: bool) -> None:
        """Drop `latest` unless the site chose that version, so that the next release takes its place."""
        latest = self.options.pop("latest")
        listed: Sequence[Listed] = ()
        with suppress(Failure):
            listed = list_versions(self.settings(), missing)
        if is_chosen or not any(entry.name == latest and LATEST in entry.aliases for entry in listed):
            self.options["latest"] = latest


def _plugin_entry(top: yaml.Node | None) -> yaml.MappingNode | None:
    plugins = _child(top, "plugins")
    holders = plugins.value if isinstance(plugins, yaml.SequenceNode) else [plugins]
    entries = (_child(holder, "docstrata") for holder in holders)
    return next((entry for entry in entries if isinstance(entry, yaml.MappingNode)), None)


def _child(node: yaml.Node | None, name: str) -> yaml.Node | None:
    entries = node.value if isinstance(node, yaml.MappingNode) else []
    return next((value for key, value in entries if key.value == name), None)


def readable_catalog(
    settings: Settings, cache: Cache, missing: Sequence[Listed]
) -> tuple[Catalog, list[Finding]]:
    """Return as much of the site as can be read, and the faults, so that one fault hides no other.

    `missing` are the releases that have no folder.
    """
    try:
        return read_catalog(settings, cache, missing), []
    except Failure as failure:
        faults = list(failure.findings)
    catalog = Catalog({}, None, {}, {})
    editions: dict[str, Edition] = {}
    with suppress(Failure):
        # No version has the empty name, which leaves the unversioned pages.
        catalog = read_catalog(settings, cache, missing, only=[""])
    with suppress(Failure):
        for version in source_versions(settings, list_versions(settings, missing)):
            for attempt in (replace(version, nav_file=None), version):
                with suppress(Failure):
                    editions |= read_editions(settings, cache, [attempt])
    return replace(catalog, editions=editions), faults
