"""Whether a commit has any docs to build. A project's first tags often have none."""

import posixpath
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from docstrata.core import disk, git
from docstrata.core.settings import Settings
from docstrata.sources.model import ANY_MARKDOWN

_CONFIGS = ("mkdocs.yml", "mkdocs.yaml")


def commits_with_docs(settings: Settings, commits: Sequence[str]) -> set[str]:
    config, docs = (disk.relative(path, settings.project) for path in (settings.file, settings.docs_dir))
    return _with_docs(settings.project, config, docs, tuple(commits))


@cache
def _with_docs(repository: Path, config: str, docs: str, commits: tuple[str, ...]) -> set[str]:
    """Most commits have a page right in today's folder, and one call of git shows that for all of them."""
    folders = git.read_objects(repository, [f"{commit}:{docs}" for commit in commits])
    return {
        commit
        for commit, listing in zip(commits, folders, strict=True)
        if b".md\0" in (listing or b"") or _has_pages(repository, commit, config, docs)
    }


def _has_pages(repository: Path, commit: str, config: str, docs: str) -> bool:
    """Look in today's folder, and in the one that the commit's own settings name."""
    tree = git.list_tree(repository, commit)
    folders = [docs]
    configs = [path for path in tree if posixpath.basename(path) in _CONFIGS]
    if config not in tree:
        config = min(configs, key=lambda path: (path.count("/"), path), default="")
    if config:
        text = disk.clean(
            (git.read_objects(repository, [tree[config][1]])[0] or b"").decode(errors="replace")
        )
        named = re.search(r"""^docs_dir:[ \t]*["']?(.+?)["']?[ \t]*(?: #.*)?$""", text, re.MULTILINE)
        folders.append(posixpath.join(posixpath.dirname(config), named[1] if named else "docs"))
    starts = tuple(f"{posixpath.normpath(folder)}/".removeprefix("./") for folder in folders)
    return any(path.startswith(starts) and path.endswith(ANY_MARKDOWN) for path in tree)
