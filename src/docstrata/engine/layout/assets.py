"""The theme's styles and scripts, stored once for all versions."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import material

from docstrata import theme
from docstrata.core import disk
from docstrata.core.blobs import SHARED, Blob
from docstrata.core.cache import Cache
from docstrata.engine.pack import are_whole, packed, packs_of
from docstrata.sources.scan import Digests

MATERIAL = Path(material.__file__).parent / "templates"
OWN = Path(theme.__file__).parent
_FOR_TYPE_CHECKS = (".d.ts", "jsconfig.json")
_SOURCE_MAP = re.compile(rb"\s*(?://|/\*)# sourceMappingURL=\S+?\.map(?: ?\*/)?\s*\Z")


class Assets(NamedTuple):
    folder: str
    """Within the site. Its name changes with its content, so a version that is kept keeps its theme."""
    files: Mapping[str, Blob]
    """By the path that templates use."""

    def shared(self) -> dict[str, Blob]:
        return {self.folder + path: blob for path, blob in self.files.items()}


def theme_assets(cache: Cache, prefix: str) -> Assets:
    files: dict[str, Blob] | None = cache.load("theme assets", str(cache.folder))
    if files is None or not are_whole(packs_of(cache, files.values()), Digests(cache, "theme")):
        files = packed(cache, dict(sorted(_contents().items())))
        cache.save("theme assets", str(cache.folder), files)
    digest = disk.digest("".join(path + blob.digest for path, blob in files.items()))
    return Assets(f"{prefix}{SHARED}theme-{digest[:8]}/", files)


def _contents() -> dict[str, bytes]:
    return _material_files() | _own_files()


def _material_files() -> dict[str, bytes]:
    """Return Material's assets, without the source maps and the last lines that name them."""
    contents = {}
    for path in (MATERIAL / "assets").rglob("*"):
        if path.is_file() and path.suffix != ".map":
            content = path.read_bytes()
            start, end = content[:-200], content[-200:]
            contents[path.relative_to(MATERIAL).as_posix()] = start + _SOURCE_MAP.sub(b"", end)
    return contents


def _own_files() -> dict[str, bytes]:
    """Return the style sheets at the top of the folder joined into one, and the other files as they are."""
    folder = OWN / "assets"
    styles = sorted(folder.glob("*.css"))
    contents = {"assets/docstrata.css": b"\n".join(path.read_bytes() for path in styles)}
    for path in folder.rglob("*"):
        if path.is_file() and path not in styles and not path.name.endswith(_FOR_TYPE_CHECKS):
            contents[f"assets/docstrata/{path.relative_to(folder).as_posix()}"] = path.read_bytes()
    return contents
