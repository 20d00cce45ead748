"""What a release in the mkdocs dialect keeps beside its pages, in the folder `.frozen`."""

from dataclasses import dataclass
from pathlib import Path

from docstrata.core import data, disk, limits
from docstrata.core.findings import Failure, Finding
from docstrata.core.settings import Section, Settings

FOLDER = ".frozen"
NAV_FILE = "nav.yml"
NAV_KEYS = ("nav", "exclude_docs", "draft_docs", "not_in_nav")
"""The settings that belong to a version's pages, and so are taken from its own time."""
FORMAT = 1


@dataclass(frozen=True)
class Frozen:
    base: Path
    """Stands for the folder of mkdocs.yml. It lies deeper than `.frozen` if a snippet came from above it."""
    nav_file: Path
    commit: str
    """Of the code that the pages describe, if a plugin reads or runs it."""


def read_frozen(settings: Settings, release_folder: Path) -> Frozen | None:
    file = release_folder / FOLDER / NAV_FILE
    if not file.is_file():
        return None
    name = settings.name_of(file)
    text = disk.read_text(file, name, limits.DATA_BYTES)
    values = data.parse_yaml(text, name) or {}
    if not isinstance(values, dict):
        raise Failure(Finding(name, 1, "the file must be a mapping with the key `nav`"))
    facts = Section(values, (), name, text)
    if facts.get("format", int, FORMAT) > FORMAT:
        raise facts.error("format", "is that of a newer docstrata; upgrade to build this release")
    if "INHERIT" in values:
        raise facts.error("INHERIT", "cannot be used here, as a release must not change with other files")
    if not disk.is_inside(base := file.parent / facts.get("base", str, ""), file.parent):
        raise facts.error("base", f"must be a folder within {FOLDER}")
    return Frozen(base, file, facts.get("commit", str, ""))
