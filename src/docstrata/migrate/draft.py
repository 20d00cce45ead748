"""A mkdocs.yml that is not written yet, and the site as it would read with it."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from docstrata.core.cache import open_cache
from docstrata.core.findings import Failure
from docstrata.core.settings import Settings, settings_from
from docstrata.dialects.catalog import read_catalog
from docstrata.sources.model import LATEST, Catalog
from docstrata.sources.versions import list_versions


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def ignore_aliases(self, data: Any) -> bool:
        return True


def _write_text(dumper: _Dumper, text: str) -> yaml.Node:
    # Without quotes, other YAML readers take a version such as 1e3 or 08 for a number.
    style = "|" if "\n" in text else '"' if re.fullmatch(r"[0-9]\S*", text) else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", str.__str__(text), style)


_Dumper.add_representer(str, _write_text)
_Dumper.add_multi_representer(str, _write_text)


@dataclass
class Draft:
    file: Path
    config: dict[str, Any]
    options: dict[str, Any]
    """Those of the docstrata plugin. Empty ones are not written."""

    def text(self) -> str:
        options = {key: value for key, value in self.options.items() if value or value is False}
        values = self.config | {"plugins": ["search", {"docstrata": options}]}
        return yaml.dump(values, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=1 << 20)

    def unpin_latest(self, is_chosen: bool) -> None:
        """Unless the site chose its latest version, the next release should take that place by itself."""
        latest = self.options.pop("latest")
        try:
            listed = list_versions(self._settings())
        except Failure:
            listed = ()
        if is_chosen or not any(entry.name == latest and LATEST in entry.aliases for entry in listed):
            self.options["latest"] = latest

    def catalog(self) -> Catalog:
        settings = self._settings()
        with open_cache(settings.root, keep=False) as cache:
            return read_catalog(settings, cache)

    def _settings(self) -> Settings:
        return settings_from(self.file, yaml.safe_load(text := self.text()), text)
