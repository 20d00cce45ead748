"""Where a release's sources lie, beside its folder of pages."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from docstrata.core import data, git
from docstrata.core.cache import Cache
from docstrata.core.edits import Change
from docstrata.core.locks import locked
from docstrata.core.settings import Settings
from docstrata.dialects.docusaurus.layout.translations import DOCS


def translation_folders(settings: Settings) -> list[Path]:
    """Each holds `current/` and `version-NAME/`, and a JSON file of sidebar labels beside either."""
    return sorted(settings.root.glob(f"i18n/*/{DOCS}"))


def listed_names(settings: Settings) -> list[str] | None:
    """versions.json, or None where the folders decide."""
    file = settings.root / "versions.json"
    if not file.exists():
        return None
    return list(data.read_json(file, file.name))


def list_change(settings: Settings, names: list[str]) -> Change:
    file = settings.root / "versions.json"
    text = json.dumps(names, indent=2, ensure_ascii=False) + "\n"
    is_crlf = file.exists() and b"\r\n" in file.read_bytes()
    return change_to(settings, file, text.replace("\n", "\r\n" if is_crlf else "\n").encode())


def change_to(settings: Settings, file: Path, content: bytes) -> Change:
    return Change(settings.name_of(file), file, file.read_bytes() if file.exists() else None, content)


@contextmanager
def sole_editor(cache: Cache) -> Iterator[None]:
    with locked(cache.folder / "versions.lock"):
        yield


def uncommitted(repository: Path, *paths: Path, ignored: bool = False) -> list[str]:
    """The files whose present state no commit holds, by their path from the top of the repository."""
    options = "--porcelain", "-z", "--no-renames", "--untracked-files=all", *["--ignored"] * ignored
    status = git.run(repository, "status", *options, "--", *map(str, paths), env={"GIT_OPTIONAL_LOCKS": "0"})
    return [os.fsdecode(row[3:]) for row in status.split(b"\0") if row]
