"""Which folders may be replaced by the site."""

import json
import os
from collections.abc import Collection
from pathlib import Path

from docstrata.core import disk
from docstrata.core.findings import UsageError
from docstrata.core.settings import Settings
from docstrata.engine.overrides import custom_dir
from docstrata.sources.versions import VERSIONED_DOCS, VERSIONED_SIDEBARS

MANIFEST = ".docstrata-site.json"
"""In the output folder: the files that docstrata wrote there."""
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}
_BY_MKDOCS = ("assets/", "search/", "sitemap.xml", "css/", "js/", "img/", "webfonts/", "objects.inv")


def check_place(settings: Settings, folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"the output folder {folder} is a file")
    inner = (VERSIONED_DOCS, VERSIONED_SIDEBARS, "diagrams", "i18n", ".cache/docstrata")
    named = (settings.options.get(key, str, "") for key in ("components",))
    # With `docs_dir: .` any folder in the project lies among the pages, and `site_dir` is left out of them.
    is_spared = disk.is_inside(settings.root, settings.docs_dir) and disk.is_inside(folder, settings.site_dir)
    is_spared &= not disk.is_inside(settings.root, folder)
    sources = [
        None if is_spared else settings.docs_dir,
        settings.pages_dir,
        settings.static_dir,
        custom_dir(settings),
    ]
    sources += [settings.project / ".git", *(settings.root / name for name in (*inner, *named) if name)]
    for source in filter(None, sources):
        if disk.is_inside(folder, source) or disk.is_inside(source, folder):
            raise UsageError(f"the output folder {folder} overlaps the sources in {settings.name_of(source)}")


def check_contents(settings: Settings, folder: Path, present: Collection[str]) -> None:
    """Refuse a folder with a file that neither docstrata nor MkDocs wrote."""
    if MANIFEST in present:
        try:
            ours = {MANIFEST, *json.loads((folder / MANIFEST).read_bytes())}
        except (ValueError, TypeError):
            raise UsageError(f"{folder / MANIFEST} is damaged; delete {folder} and build again") from None
        foreign = [path for path in present if path not in ours]
    elif "sitemap.xml.gz" in present:
        foreign = [path for path in present if not _is_by_mkdocs(settings, folder, path)]
    else:
        foreign = list(present)
    if foreign := sorted(path for path in foreign if os.path.basename(path) not in _LITTER):
        raise UsageError(
            f"the output folder {folder} holds {foreign[0]}, which docstrata did not write and would delete;"
            " move it away (the `static` folder is copied into the site), or choose another folder with -d"
        )


def _is_by_mkdocs(settings: Settings, folder: Path, path: str) -> bool:
    sources = filter(None, (settings.docs_dir, settings.static_dir, custom_dir(settings)))
    if any((source / path).is_file() for source in sources):
        return True
    if path.endswith(".html"):
        content = (folder / path).read_bytes()
        return b"mkdocs" in content.lower() or b"<title>Redirecting...</title>" in content
    # MkDocs writes all of a site within moments; a file that somebody added came later.
    is_as_old = (folder / path).lstat().st_mtime <= (folder / "sitemap.xml.gz").stat().st_mtime + 1
    return path.startswith(("search/", "sitemap.xml", "_shared/")) or (
        path.startswith(_BY_MKDOCS) and is_as_old
    )
