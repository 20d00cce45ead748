"""The files and folders that a site is made from. Its repository may hold much else."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from docstrata.core import disk, limits
from docstrata.core.findings import Failure
from docstrata.core.settings import Settings
from docstrata.engine.overrides import custom_dir
from docstrata.sources.versions import SIDEBARS_FILES, VERSIONED_DOCS, VERSIONED_SIDEBARS

_BY_CONVENTION = (VERSIONED_DOCS, VERSIONED_SIDEBARS, "versions.json", "diagrams", "i18n", "blog")
_SCRIPTS = (".json", ".js", ".ts", ".cjs", ".mjs")
_NAMED_FILE = re.compile(r"""^INHERIT:\s*["']?([^"'\n#]*[^"'\s#])|["'](\.\.?/[^"'\n]+)["']""", re.MULTILINE)


def watched_paths(settings: Settings, reads: Iterable[str]) -> set[str]:
    """Return the paths to watch, some of which may not exist yet. `reads` are those that builds have read."""
    root, values, options = settings.root, settings.config.values, settings.options.values
    sidebars = [root / name for name in SIDEBARS_FILES]
    sidebars += [root / name for name in _texts(options.get("sidebars"))]
    # Not every option of other plugins: one that names their output would make each build start the next.
    named: list[Any] = [
        options,
        list(extra) if isinstance(extra := options.get("extra_docs"), dict) else None,
    ]
    named += [values.get("hooks"), values.get("markdown_extensions")]
    paths = {
        *(settings.docs_dir, settings.pages_dir, settings.static_dir, custom_dir(settings)),
        *(root / name for name in _BY_CONVENTION),
        *_with_imports([settings.file, *sidebars]),
        *(root / name for name in _texts(values.get("watch"))),
        *(root / name for name in _texts(named) if _is_part_of_project(settings, name)),
        *(Path(path) for path in reads if not root.is_relative_to(path)),
    }
    return {form(path) for path in paths if path for form in (os.path.abspath, os.path.realpath)}


def _is_part_of_project(settings: Settings, name: str) -> bool:
    path = settings.root / name
    return (
        os.path.exists(path)
        and disk.is_source(path, settings.project)
        and not disk.is_inside(settings.root, path)
    )


def _with_imports(files: list[Path]) -> list[Path]:
    """Return the files, with those that they inherit or import, under each name that such a file may have."""
    for file in files:
        with suppress(Failure, ValueError):
            for parent, module in _NAMED_FILE.findall(disk.read_text(file, file.name, limits.DATA_BYTES)):
                suffixes = [""] if parent else ["", *_SCRIPTS, *(f"/index{suffix}" for suffix in _SCRIPTS)]
                found = (Path(os.path.normpath(file.parent / f"{parent or module}{s}")) for s in suffixes)
                files += [path for path in found if path not in files and os.path.isfile(path)]
    return files


def _texts(value: Any) -> list[str]:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [value] if isinstance(value, str) else [text for child in inner for text in _texts(child)]
