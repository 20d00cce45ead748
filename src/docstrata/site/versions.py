"""The site's versions.json, in mike's format."""

import json
from collections.abc import Sequence

from docstrata.sources.model import Listed


def versions_json(versions: Sequence[Listed]) -> str:
    """Return versions.json.

    `until` is passed on as it is: the browser compares it, so that a build is the same on any day.
    """
    entries = []
    for version in versions:
        facts = {
            "hidden": version.hidden,
            "unreleased": version.unreleased,
            "status": version.status,
            "until": version.until,
        }
        entry = {"version": version.name, "title": version.title, "aliases": sorted(version.aliases)}
        properties = {key: value for key, value in facts.items() if value}
        entries.append(entry | {"properties": properties} if properties else entry)
    return json.dumps(entries, indent=2) + "\n"
