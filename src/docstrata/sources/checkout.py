"""A version that names a git ref: that commit's pages, navigation and includes, as a folder in the cache."""

import posixpath
import re
from dataclasses import replace
from pathlib import Path

from docstrata.core import disk, git, limits
from docstrata.core.cache import Cache
from docstrata.core.config_file import extensions_of, is_pure_extension, plugins_of, read_config
from docstrata.core.findings import Failure, Finding, line_of
from docstrata.core.settings import Settings
from docstrata.sources.commit_files import SUBMODULE, SYMLINK, Tree, below, extracted
from docstrata.sources.model import Version
from docstrata.sources.refs import commit_for
from docstrata.sources.snippets import included_files
from docstrata.sources.versions import SIDEBARS_FILES

_CONFIGS = ("mkdocs.yml", "mkdocs.yaml")
_PLAIN_PLUGINS = {"search", "docstrata", "mike", "tags", "meta", "redirects", "minify", "glightbox"}
_FRAMEWORK_FOLDERS = re.compile(r"(^|/)(versioned_docs|versioned_sidebars|node_modules)/|^i18n/.*/version-")


def checkout(settings: Settings, cache: Cache, version: Version) -> Version:
    commit = commit_of_version(settings, version.name, version.ref)
    key = disk.digest(repr((_from_top(settings, settings.file), _what_matters(settings))))
    top = extracted(settings.project, cache, commit, key, lambda tree: _choose(settings, version, tree))
    config = _config_in(settings, [p.relative_to(top).as_posix() for p in top.rglob("*.y*ml")])
    base = top / (posixpath.dirname(config) if config else _from_top(settings, settings.root))
    docs_dir = settings.name_of(settings.docs_dir)
    if config:
        docs_dir = str(read_config(top / config)[0].get("docs_dir") or "docs")
    folder = (base / docs_dir).resolve()
    if not folder.is_dir() or not disk.is_inside(folder, top):
        raise _failure(settings, version.name, f"{version.ref} has no folder {docs_dir}")
    if settings.dialect == "docusaurus":
        names = filter(None, (settings.options.get("sidebars", str, ""), *SIDEBARS_FILES))
        nav_file = next((base / name for name in names if (base / name).is_file()), None)
    elif config:
        nav_file = top / config
    else:
        nav_file = top.parent / "automatic-nav.yml"
        disk.write_atomic(nav_file, b"nav: null\n")
    label = f"{version.ref}:{folder.relative_to(top.resolve()).as_posix()}"
    return replace(version, folder=folder, label=label, base=base, nav_file=nav_file)


def commit_of_version(settings: Settings, name: str, ref: str) -> str:
    try:
        commit = commit_for(settings, ref)
    except git.GitError as error:
        raise _failure(settings, name, f"cannot get {ref}: {error}") from None
    if commit is None:
        raise _failure(settings, name, f"there is no tag, branch or commit {ref}, here or on the remote")
    return commit


def _choose(settings: Settings, version: Version, tree: Tree) -> set[str]:
    def read(path: str) -> bytes | None:
        mode, oid = tree.get(posixpath.normpath(posixpath.join(base, path)), (SUBMODULE, ""))
        return None if mode in (SUBMODULE, SYMLINK) else git.read_objects(settings.project, [oid])[0]

    config = _config_in(settings, list(tree))
    base = posixpath.dirname(config or _from_top(settings, settings.file))
    configs, docs_dir = [posixpath.basename(config)] if config else [], ""
    for file in configs:
        text = disk.clean((read(file) or b"").decode(errors="replace"))
        docs_dir = docs_dir or _top_level_value(text, "docs_dir")
        if (parent := _top_level_value(text, "INHERIT")) and len(configs) < limits.INCLUDE_DEPTH:
            configs.append(posixpath.join(posixpath.dirname(file), parent))
    docs_dir = posixpath.normpath(docs_dir or ("docs" if config else settings.name_of(settings.docs_dir)))
    docs = below(tree, posixpath.normpath(posixpath.join(base, docs_dir)))
    for path in docs:
        if tree[path][0] in (SUBMODULE, SYMLINK):
            kind = "a submodule" if tree[path][0] == SUBMODULE else "a symlink that leads out of that commit"
            raise _failure(settings, version.name, f"{path} in {version.ref} is {kind}")
    chosen = {*docs, *(posixpath.normpath(posixpath.join(base, file)) for file in configs)}
    if settings.dialect == "docusaurus":
        return chosen | {
            p for p in below(tree, base) if not _FRAMEWORK_FOLDERS.search(p[len(base) :].strip("/"))
        }
    if not docs or _may_read_anything(settings):
        return chosen | {path for path in tree if not _FRAMEWORK_FOLDERS.search(path)}
    pages = [path for path in docs if path.endswith((".md", ".markdown"))]
    texts = git.read_objects(settings.project, [tree[path][1] for path in pages])
    sources = {
        posixpath.relpath(path, base or "."): text or b"" for path, text in zip(pages, texts, strict=True)
    }
    snippets = included_files(settings, docs_dir, sources, read)
    return chosen | {posixpath.normpath(posixpath.join(base, path)) for path in snippets}


def _may_read_anything(settings: Settings) -> bool:
    """Whether a hook, plugin or extension that we do not know could want any file of the commit."""
    values = settings.config.values
    plugins = set(plugins_of(values)) - _PLAIN_PLUGINS
    extensions = extensions_of(values)
    return bool(values.get("hooks") or plugins or not all(map(is_pure_extension, extensions)))


def _what_matters(settings: Settings) -> object:
    snippets = extensions_of(settings.config.values).get("pymdownx.snippets", False)
    return settings.dialect, settings.name_of(settings.docs_dir), _may_read_anything(settings), snippets


def _config_in(settings: Settings, paths: list[str]) -> str | None:
    """Where today's config file is, else the topmost one: sites move within their repositories."""
    if (today := _from_top(settings, settings.file)) in paths:
        return today
    if settings.dialect == "docusaurus":
        return None
    configs = [path for path in paths if posixpath.basename(path) in _CONFIGS]
    return min(configs, key=lambda path: (path.count("/"), path), default=None)


def _top_level_value(text: str, key: str) -> str:
    match = re.search(rf"""^{key}:[ \t]*["']?(.+?)["']?[ \t]*(?: #.*)?$""", text, re.MULTILINE)
    return match[1] if match else ""


def _from_top(settings: Settings, path: Path) -> str:
    return path.relative_to(settings.project).as_posix()


def _failure(settings: Settings, name: str, cause: str) -> Failure:
    line = line_of(settings.config.text, "docstrata", "versions", name, "ref")
    return Failure(Finding(settings.file.name, line, cause, rule="ref", versions=(name,)))
