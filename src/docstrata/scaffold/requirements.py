"""What the workflows install. docstrata is on no package index, and its name there is anybody's to take."""

import base64
import hashlib
import io
import json
import zipfile
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import docstrata
from docstrata.core.config_file import extensions_of, plugins_of, read_config

FOLDER = "docstrata"
_HEADER = "# What the docs' workflows install. Add the site's plugins, and any code that they import.\n"
_WHEEL = b"Wheel-Version: 1.0\nGenerator: docstrata\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def requirements(config: Path) -> dict[str, bytes]:
    """Return the files below `.github/`: the list, and a wheel if docstrata has no public source."""
    own = metadata.distribution("docstrata")
    wheels = {}
    if not (source := _public_source(own)):
        name = f"{FOLDER}/docstrata-{own.version}-py3-none-any.whl"
        source, wheels = f"./.github/{name}", {name: _wheel(own)}
    lines = [source, *(_plugins(own, config) if config.exists() else ())]
    # Without this, a site that has moved to MaterialX would be published with Material.
    lines += [f"mkdocs-materialx=={fork.version}" for fork in metadata.distributions(name="mkdocs-materialx")]
    listing = _HEADER + "".join(f"{line}\n" for line in dict.fromkeys(lines))
    return {f"{FOLDER}/requirements.txt": listing.encode()} | wheels


def _public_source(own: metadata.Distribution) -> str | None:
    """Return a requirement for the installed commit, if that came over HTTPS with no credentials."""
    origin = json.loads(own.read_text("direct_url.json") or "{}")
    url, vcs = urlsplit(origin.get("url", "")), origin.get("vcs_info")
    if not vcs or url.scheme != "https" or "@" in url.netloc or url.query or "subdirectory" in origin:
        return None
    return f"docstrata @ {vcs['vcs']}+{url.geturl()}@{vcs['commit_id']}"


def _plugins(own: metadata.Distribution, config: Path) -> list[str]:
    """Pin the installed packages that hold the site's plugins and extensions, except our dependencies."""
    values = read_config(config)[0]
    used = {
        "mkdocs.plugins": plugins_of(values),
        "markdown.extensions": extensions_of(values),
    }
    points = [
        point
        for group, names in used.items()
        for point in metadata.entry_points(group=group)
        if point.name in names
    ]
    packages = {canonicalize_name(point.dist.name): point.dist for point in points if point.dist}
    for name in ("docstrata", *_dependencies(own)):
        packages.pop(canonicalize_name(name), None)
    # Such as mkdocstrings-python, which has no entry point of its own.
    families = tuple(f"{name}-" for name in packages)
    installed = {canonicalize_name(package.name): package for package in metadata.distributions()}
    packages |= {name: package for name, package in installed.items() if name.startswith(families)}
    return [
        f"# {name} was not installed from an index; add its path or URL"
        if package.read_text("direct_url.json")
        else f"{name}=={package.version}"
        for name, package in sorted(packages.items())
    ]


def _dependencies(own: metadata.Distribution) -> list[str]:
    """Name what a plain install brings. Our extras, which hold plugins for the tests, are no part of that."""
    declared = map(Requirement, own.requires or ())
    return [each.name for each in declared if not each.marker or each.marker.evaluate({"extra": ""})]


def _wheel(own: metadata.Distribution) -> bytes:
    """Pack this installation of docstrata into a wheel."""
    package, info = Path(docstrata.__file__).parent, f"docstrata-{own.version}.dist-info"
    sources = (
        path for path in sorted(package.rglob("*")) if path.is_file() and "__pycache__" not in path.parts
    )
    files = {path.relative_to(package.parent).as_posix(): path.read_bytes() for path in sources}
    for name in ("METADATA", "entry_points.txt", "licenses/LICENSE"):
        files[f"{info}/{name}"] = (own.read_text(name) or "").encode()
    files[f"{info}/WHEEL"] = _WHEEL
    record = [f"{name},sha256={_digest(content)},{len(content)}\n" for name, content in files.items()]
    files[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
