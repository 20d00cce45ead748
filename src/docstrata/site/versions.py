"""versions.json, in mike's format."""

import json
from collections.abc import Sequence

from docstrata.sources.model import Listed


def versions_json(versions: Sequence[Listed]) -> str:
    entries = []
    for version in versions:
        facts = {"hidden": version.hidden, "unreleased": version.unreleased}
        entry = {"version": version.name, "title": version.title, "aliases": sorted(version.aliases)}
        properties = {key: True for key, value in facts.items() if value}
        entries.append(entry | {"properties": properties} if properties else entry)
    return json.dumps(entries, indent=2) + "\n"
