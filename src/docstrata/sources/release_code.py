"""Pages that a plugin makes from the project's code. A release must show its own code, never today's."""

import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from docstrata.core.cache import Cache
from docstrata.core.config_file import extensions_of, plugins_of
from docstrata.core.findings import Failure, Finding, line_of
from docstrata.core.settings import Settings
from docstrata.sources.checkout import commit_of_version
from docstrata.sources.commit_files import extracted
from docstrata.sources.frozen import read_frozen
from docstrata.sources.model import Version

_ANY_PAGE = rb""
_MARKS = {
    # Plugins and Markdown extensions, each with what shows that a page calls on it.
    "mkdocstrings": rb"(?m)^[ \t>#]*::: ?\S",
    "mkapi": rb"(?m)^[ \t]*::: ?\S",
    "mkautodoc": rb"(?m)^[ \t]*::: ?\S",
    "mkdocs-click": rb"::: ?mkdocs-click",
    "mkdocs-typer": rb"::: ?mkdocs-typer",
    "mkdocs-typer2": rb"::: ?mkdocs-typer2",
    "markdown-exec": rb"exec=",
    "macros": rb"\{\{|\{%",
    "include-markdown": rb"\{%-?\s*include",
    "markdown_include.include": rb"\{!",
    "mdx_include": rb"\{!",
    "codeinclude": rb"<!--codeinclude-->",
    "table-reader": rb"\{\{\s*(pd_)?read_",
    "gen-files": _ANY_PAGE,
    "api-autonav": _ANY_PAGE,
    "mkdocs-autoapi": _ANY_PAGE,
    "mkdocs-jupyter": _ANY_PAGE,
    "mkdoxy": _ANY_PAGE,
}
_NOT_THE_PRODUCT = re.compile(
    r"\..*|(tests?|testing|examples?|docs?|benchmarks?|_?vendor|third_party|versioned_docs)"
)


def code_readers(settings: Settings) -> dict[str, bytes]:
    """The site's plugins that read or run code. `reads_code` names further ones, and hooks."""
    values = settings.config.values
    names = [*plugins_of(values), *extensions_of(values)]
    declared = dict.fromkeys(settings.options.strings("reads_code"), _ANY_PAGE)
    return {name: _MARKS[name] for name in names if name in _MARKS} | declared


def reader_used_in(settings: Settings, folder: Path) -> str | None:
    """The first such plugin that a page in the folder calls on."""
    if readers := code_readers(settings):
        for page in folder.rglob("*.md"):
            content = page.read_bytes().removeprefix(b"\xef\xbb\xbf") if page.is_file() else b""
            if name := next((name for name, mark in readers.items() if re.search(mark, content)), None):
                return name
    return None


def code_folder(settings: Settings, cache: Cache, version: Version) -> Path | None:
    """For a release that needs it, the folder of mkdocs.yml in a checkout of that release's code."""
    if version.unreleased or not version.name or not (reader := reader_used_in(settings, version.folder)):
        return None
    if version.ref:
        return version.base
    frozen = read_frozen(settings, version.folder)
    if not (frozen and frozen.commit):
        cause = f"{reader} would put today's code into {version.label}, whose own code is not known"
        mend = f'name its tag in the docstrata settings: versions: {{"{version.name}": {{ref: TAG}}}}'
        line = line_of(settings.config.text, reader)
        raise Failure(Finding(settings.file.name, line, cause, rule="release-code", mend=mend))
    commit = commit_of_version(settings, version.name, frozen.commit)
    return extracted(settings.project, cache, commit, "code", list) / settings.root.relative_to(
        settings.project
    )


def enter(cache: Cache, folder: Path) -> None:
    """Make this process, and those it starts, find the code in `folder` first. There is no way back."""
    top = next(path for path in (folder, *folder.parents) if path.parent.parent == cache.folder)
    roots = [str(root) for root in dict.fromkeys([*_package_roots(top), folder, top])]
    os.chdir(folder)
    sys.path[:0] = roots
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [*roots, os.environ.get("PYTHONPATH")]))


def _package_roots(top: Path) -> Iterable[Path]:
    """The folders that hold top-level packages, such as `src` and `packages/client/src`."""
    for parent, folders, files in os.walk(top):
        if "__init__.py" in files and Path(parent) != top:
            folders.clear()
            yield Path(parent).parent
        elif os.path.basename(parent) == "src":
            folders.clear()
            yield Path(parent)
        folders[:] = sorted(name for name in folders if not _NOT_THE_PRODUCT.fullmatch(name))
