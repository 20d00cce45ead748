"""The record on the branch of which files are ours. Each prefix has its own."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field

from docstrata.core import disk
from docstrata.core.findings import Failure, Finding

MANIFEST_FILE = ".docstrata.json"
FORMAT = 1


@dataclass(frozen=True)
class Manifest:
    versions: Mapping[str, list[str]] = field(default_factory=dict)
    """Each version that we built, with the shared files that it uses."""
    files: Mapping[str, str] = field(default_factory=dict)
    """Our files. Outside the versions, the start of its object id tells if somebody replaced one."""
    retired: Mapping[str, str] = field(default_factory=dict)
    """Pages of removed versions and of the site before ours, each with the URL to seek a successor near."""

    def dumps(self) -> bytes:
        values = {"format": FORMAT, "versions": self.versions, "files": self.files, "retired": self.retired}
        return json.dumps(values, indent=1, sort_keys=True).encode() + b"\n"


def parse_manifest(content: bytes | None, name: str) -> Manifest:
    if content is None:
        return Manifest()
    try:
        values = json.loads(disk.clean(disk.decode(content, name)))
        if values["format"] > FORMAT:
            raise Failure(
                Finding(name, 1, "a newer docstrata published this branch; upgrade to publish to it")
            )
        return Manifest(
            {version: [*map(str, shared)] for version, shared in values["versions"].items()},
            {path: str(oid) for path, oid in values["files"].items()},
            {path: str(url) for path, url in values["retired"].items()},
        )
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        mend = "restore it from the branch's history, or delete it to have the branch adopted afresh"
        raise Failure(Finding(name, 1, "the manifest is damaged", rule="published", mend=mend)) from None
