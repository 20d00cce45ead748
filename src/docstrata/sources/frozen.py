"""What a release keeps beside its pages, in the folder `.frozen`.

`nav.yml` holds the format's number, the navigation and the commit. From format 2 on, `settings.yml` holds
the release's other settings. All other files there are copies of what the pages include.
"""

from pathlib import Path
from typing import NamedTuple

from docstrata.core import data, disk, limits
from docstrata.core.findings import Failure, Finding
from docstrata.core.settings import Section, Settings

FOLDER = ".frozen"
NAV_FILE = "nav.yml"
SETTINGS_FILE = "settings.yml"
NAV_KEYS = ("nav", "exclude_docs", "draft_docs", "not_in_nav")
"""The settings that say which pages a version has, and in what order."""
FORMAT = 2


class Frozen(NamedTuple):
    base: Path
    """The folder that stands for that of mkdocs.yml, among the copies of included files."""
    nav_file: Path
    settings_file: Path | None
    """The frozen settings. A release in format 1 has none, as it froze only its navigation."""
    commit: str
    """The commit at which the release was cut, if it runs foreign code."""

    def included_files(self) -> list[Path]:
        own = self.nav_file, self.settings_file
        return sorted(path for path in self.nav_file.parent.rglob("*") if path.is_file() and path not in own)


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
    number = facts.get("format", int, 1)
    if number > FORMAT:
        raise facts.error("format", "is that of a newer docstrata; upgrade to build this release")
    if "INHERIT" in values:
        raise facts.error("INHERIT", "cannot be used here, as a release must not change with other files")
    if not disk.is_inside(base := file.parent / facts.get("base", str, ""), file.parent):
        raise facts.error("base", f"must be a folder within {FOLDER}")
    settings_file = file.with_name(SETTINGS_FILE) if number > 1 else None
    if settings_file and not (settings_file.is_file() and disk.is_source(settings_file, settings.project)):
        raise facts.error("format", f"needs {SETTINGS_FILE} beside this file; restore it from git")
    return Frozen(base, file, settings_file, facts.get("commit", str, ""))
