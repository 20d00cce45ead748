"""The stored tables, diagrams/NAME/VERSION.yml, which are all that a build needs."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from docstrata.core import disk, limits
from docstrata.core.edits import Change
from docstrata.core.findings import Failure
from docstrata.core.settings import Settings
from docstrata.diagrams.definitions import FOLDER, Definition
from docstrata.diagrams.formats.tables import read_yaml, write_table
from docstrata.diagrams.model import Machine


def table_path(settings: Settings, name: str, version: str) -> Path:
    return settings.root / FOLDER / name / f"{version}.yml"


def stored(settings: Settings, definition: Definition, version: str) -> Machine | None:
    """Return a version's machine, or None if it has no table or the definition says that it has none."""
    path = table_path(settings, definition.name, version)
    if not path.is_file() or not definition.origin_for(version, version == settings.unreleased):
        return None
    file = f"{FOLDER}/{definition.name}/{path.name}"
    text = disk.read_text(path, file, limits.DATA_BYTES)
    try:
        return _parse(definition.name, text)
    except Failure as failure:
        mend = "run `docstrata diagrams sync`, or restore the file"
        raise Failure(*(replace(f, file=file, mend=mend) for f in failure.findings)) from None


@lru_cache(maxsize=256)
def _parse(name: str, text: str) -> Machine:
    """Parse a table. This is remembered, because most releases leave a machine as it was."""
    return replace(read_yaml(text, name)[0], name=name).machine()


def table_change(settings: Settings, name: str, version: str, machine: Machine) -> Change:
    path = table_path(settings, name, version)
    file = settings.name_of(path)
    return Change(file, path, disk.read_bytes(path, file) if path.exists() else None, write_table(machine))
