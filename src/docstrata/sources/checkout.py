"""Find what a release is built from: its commit, its own settings and, for a `ref`, its pages."""

import posixpath
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from docstrata.core import disk, git
from docstrata.core.cache import Cache
from docstrata.core.config_file import parse_config
from docstrata.core.findings import Failure, Finding, line_of
from docstrata.core.git import SUBMODULE, SYMLINK
from docstrata.core.settings import Settings
from docstrata.sources.commit_docs import config_in
from docstrata.sources.commit_files import Tree, below, extracted
from docstrata.sources.frozen import read_frozen
from docstrata.sources.model import MARKDOWN, Version
from docstrata.sources.refs import commit_for
from docstrata.sources.release_settings import override_of, with_config
from docstrata.sources.snippets import included_files
from docstrata.sources.versions import SIDEBARS_FILES
from docstrata.sources.work_tree import commit_of_folder

_OTHER_VERSIONS = re.compile(r"(^|/)(versioned_docs|versioned_sidebars|node_modules)/|^i18n/.*/version-")


def with_sources(settings: Settings, cache: Cache, version: Version) -> Version:
    """Complete a version with its commit and the file of its own settings, where those are known."""
    if version.ref:
        return checkout(settings, cache, version)
    frozen = read_frozen(settings, version.folder) if version.name and not version.unreleased else None
    if not frozen:
        return version
    version = replace(version, commit=frozen.commit, settings_file=frozen.settings_file)
    if frozen.commit and not frozen.settings_file:
        # Format 1 recorded the commit, but not the settings.
        then = checkout(settings, cache, replace(version, ref=commit_of_folder(settings, version)))
        return replace(version, settings_file=then.settings_file)
    return version


def checkout(settings: Settings, cache: Cache, version: Version) -> Version:
    """Put the pages, settings and includes of a version's `ref` in the cache, and point it there."""
    commit = commit_of_version(settings, version.name, version.ref)
    override = override_of(settings, version.name)
    chosen_by = (
        _from_top(settings, settings.file),
        settings.dialect,
        settings.name_of(settings.docs_dir),
        override,
    )
    key = disk.digest(repr((chosen_by, settings.config.values.get("markdown_extensions"))))
    top = extracted(settings.project, cache, commit, key, lambda tree: _choose(settings, version, tree))
    config = config_in(settings, [path.relative_to(top).as_posix() for path in top.rglob("*.y*ml")])
    base = top / (posixpath.dirname(config) if config else _from_top(settings, settings.root))
    docs_dir = settings.name_of(settings.docs_dir)
    if config:
        values, _ = parse_config(config, lambda path: disk.read_text(top / path, path))
        docs_dir = str(values.get("docs_dir") or "docs")
    docs_dir = str(override.get("docs_dir", docs_dir))
    folder = (base / docs_dir).resolve()
    if not folder.is_dir() or not disk.is_inside(folder, top):
        raise _failure(settings, version.name, f"{version.ref} has no folder {docs_dir}")
    return replace(
        version,
        folder=folder,
        label=f"{version.ref}:{folder.relative_to(top.resolve()).as_posix()}",
        base=base,
        nav_file=_nav_file(settings, top, base, config),
        commit=commit,
        settings_file=top / config if config else None,
    )


def config_at(settings: Settings, commit: str) -> dict[str, Any] | None:
    """Return a commit's settings with `!ENV` unresolved, without a checkout. None says that it has none."""

    def read(path: str) -> str:
        (content,) = git.read_objects(settings.project, [f"{commit}:{posixpath.normpath(path)}"])
        if content is None:
            raise Failure(f"commit {commit[:12]} has no file {path}")
        return disk.clean(disk.decode(content, path))

    with suppress(Failure):
        return parse_config(_from_top(settings, settings.file), read, resolve_env=False)[0]
    with suppress(Failure):  # The checkout reports what is wrong with the file.
        if path := config_in(settings, list(git.list_tree(settings.project, commit))):
            return parse_config(path, read, resolve_env=False)[0]
    return None


def commit_of_version(settings: Settings, name: str, ref: str) -> str:
    try:
        commit = commit_for(settings, ref)
    except git.GitError as error:
        raise _failure(settings, name, f"cannot get {ref}: {error}") from None
    if commit is None:
        raise _failure(settings, name, f"there is no tag, branch or commit {ref}, here or on the remote")
    return commit


def _nav_file(settings: Settings, top: Path, base: Path, config: str | None) -> Path | None:
    if settings.dialect == "docusaurus":
        names = filter(None, (settings.options.get("sidebars", str, ""), *SIDEBARS_FILES))
        return next((base / name for name in names if (base / name).is_file()), None)
    if config:
        return top / config
    automatic = top.parent / "automatic-nav.yml"
    disk.write_atomic(automatic, b"nav: null\n")
    return automatic


def _choose(settings: Settings, version: Version, tree: Tree) -> set[str]:
    """Choose the commit's files that the catalog needs. Foreign code gets a whole work tree later."""
    config = config_in(settings, list(tree))
    base = posixpath.dirname(config or _from_top(settings, settings.file))
    chosen: set[str] = set()

    def read(path: str) -> bytes | None:
        path = posixpath.normpath(posixpath.join(base, path))
        mode, oid = tree.get(path, (SUBMODULE, ""))
        if mode in (SUBMODULE, SYMLINK):
            return None
        chosen.add(path)
        return git.read_objects(settings.project, [oid])[0]

    def read_text(path: str) -> str:
        if (content := read(path)) is None:
            raise _failure(settings, version.name, f"{version.ref} has no file {path}")
        return disk.clean(disk.decode(content, f"{version.ref}:{path}"))

    values = {**settings.config.values, "docs_dir": settings.name_of(settings.docs_dir)}
    if config:
        values, _ = parse_config(posixpath.basename(config), read_text)
    values |= override_of(settings, version.name)
    docs_dir = posixpath.normpath(str(values.get("docs_dir") or "docs"))
    own = [path for path in tree if not _OTHER_VERSIONS.search(path.removeprefix(f"{base}/"))]
    docs = below(own, posixpath.normpath(posixpath.join(base, docs_dir)))
    _refuse_gaps(settings, version, tree, docs)
    if settings.dialect == "docusaurus":
        return chosen | {*docs, *below(own, base)}

    pages = [path for path in docs if path.endswith(MARKDOWN)]
    texts = git.read_objects(settings.project, [tree[path][1] for path in pages])
    by_path = {
        posixpath.relpath(path, base or "."): text or b"" for path, text in zip(pages, texts, strict=True)
    }
    included_files(with_config(settings, values), docs_dir, by_path, read)
    return chosen | set(docs)


def _refuse_gaps(settings: Settings, version: Version, tree: Tree, docs: list[str]) -> None:
    for path in docs:
        if tree[path][0] in (SUBMODULE, SYMLINK) and "/." not in f"/{path}":
            kind = "a submodule" if tree[path][0] == SUBMODULE else "a symlink that leads out of that commit"
            raise _failure(settings, version.name, f"{path} in {version.ref} is {kind}")


def _from_top(settings: Settings, path: Path) -> str:
    return path.relative_to(settings.project).as_posix()


def _failure(settings: Settings, name: str, cause: str) -> Failure:
    line = line_of(settings.config.text, "docstrata", "versions", name, "ref")
    return Failure(Finding(settings.file.name, line, cause, rule="ref", versions=(name,)))
