"""Where a commit has its docs, if it has any. A project's first tags often have none."""

import posixpath
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from docstrata.core import disk, git
from docstrata.core.config_file import parse_config
from docstrata.core.findings import Failure
from docstrata.core.settings import Settings
from docstrata.sources.model import ANY_MARKDOWN

_CONFIGS = ("mkdocs.yml", "mkdocs.yaml")
_has_docs: dict[tuple[Path, Path, str], bool] = {}
"""The answers so far, by config file, docs folder and commit. Every listing of the versions asks."""


def config_in(settings: Settings, paths: Collection[str]) -> str | None:
    """Find a commit's config file: where today's is, else the topmost one, as sites move in a repository."""
    today = disk.relative(settings.file, settings.project)
    if today in paths:
        return today
    if settings.dialect == "docusaurus":
        return None
    configs = [path for path in paths if posixpath.basename(path) in _CONFIGS]
    return min(configs, key=lambda path: (path.count("/"), path), default=None)


def commits_with_docs(settings: Settings, commits: Sequence[str]) -> set[str]:
    """Keep the commits that have a page in today's docs folder, or in the one that their settings name."""
    keys = {commit: (settings.file, settings.docs_dir, commit) for commit in commits}
    unknown = [commit for commit in commits if keys[commit] not in _has_docs]
    docs = disk.relative(settings.docs_dir, settings.project)
    # Most commits have a page right in today's folder, and one call of git shows that for all of them.
    folders = git.read_objects(settings.project, [f"{commit}:{docs}" for commit in unknown])
    for commit, listing in zip(unknown, folders, strict=True):
        _has_docs[keys[commit]] = b".md\0" in (listing or b"") or _has_pages(settings, commit, docs)
    return {commit for commit in commits if _has_docs[keys[commit]]}


def _has_pages(settings: Settings, commit: str, docs: str) -> bool:
    def read(path: str) -> str:
        (content,) = git.read_objects(settings.project, [f"{commit}:{posixpath.normpath(path)}"])
        return disk.clean(disk.decode(content or b"", path))

    tree = git.list_tree(settings.project, commit)
    if config := config_in(settings, tree):
        with suppress(Failure):  # Building the version reports what is wrong with the file.
            named = parse_config(config, read)[0].get("docs_dir") or "docs"
            docs = posixpath.join(posixpath.dirname(config), str(named))
    start = f"{posixpath.normpath(docs)}/".removeprefix("./")
    return any(path.startswith(start) and path.endswith(ANY_MARKDOWN) for path in tree)
