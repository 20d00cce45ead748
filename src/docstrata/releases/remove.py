"""Remove a release from the sources, and record that the next publish is to take it down."""

import os
import shutil
from pathlib import Path

from docstrata.core import git
from docstrata.core.cache import Cache
from docstrata.core.edits import write_changes
from docstrata.core.findings import Failure, Finding, UsageError
from docstrata.core.settings import Settings, is_safe_name, load_settings
from docstrata.releases.branch import branch_of, fetch, open_branch
from docstrata.releases.config_edit import set_options
from docstrata.releases.published import known_versions
from docstrata.releases.sources import (
    list_change,
    listed_names,
    release_paths,
    sole_editor,
    uncommitted,
)
from docstrata.sources.versions import (
    list_versions,
    release_folder,
    removed_versions,
    version_facts,
)


def remove_version(settings: Settings, cache: Cache, name: str) -> list[str]:
    """Remove a release, and return the files and folders that were changed or deleted."""
    with sole_editor(cache):
        settings = load_settings(settings.file)
        _check_name(settings, name)
        paths = (
            [path for path in release_paths(settings, name) if path.exists()] if is_safe_name(name) else []
        )
        refuse_uncommitted(settings, paths, is_resumed=name in removed_versions(settings))
        edits = set_options(settings, {("versions", name, "removed"): True})
        if name in (names := listed_names(settings) or []):
            edits.append(list_change(settings, [other for other in names if other != name]))
        # Once the removal is recorded nothing reads the sources, so a kill among the deletions does no harm.
        write_changes(edits)
        for path in paths:
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()
    return [*(change.name for change in edits), *map(settings.name_of, paths)]


def _check_name(settings: Settings, name: str) -> None:
    if name == settings.unreleased:
        raise UsageError(
            f"{name} is the unreleased version, whose sources stay; to unpublish it, set `removed: true`"
        )
    if name == settings.options.get("latest", str, ""):
        raise settings.options.error("latest", f"names {name}; change it before you remove that version")
    if name in (listed_names(settings) or ()) or (
        name in version_facts(settings) and _has_ref_or_is_removed(settings, name)
    ):
        return
    if is_safe_name(name) and release_folder(settings, name).is_dir():
        return
    if name not in {entry.name for entry in known_versions(settings)} and settings.has_git:
        fetch(open_branch(settings, branch_of(settings), None, needs_remote=False))
    listed = list_versions(settings, known_versions(settings))
    if owner := next((entry.name for entry in listed if name in entry.aliases), None):
        raise UsageError(f"{name} is an alias of version {owner}, not a version")
    if name not in {entry.name for entry in listed}:
        raise UsageError(f"there is no version {name}; there are {', '.join(entry.name for entry in listed)}")


def _has_ref_or_is_removed(settings: Settings, name: str) -> bool:
    return bool(version_facts(settings)[name].get("ref", str, "")) or name in removed_versions(settings)


def refuse_uncommitted(settings: Settings, paths: list[Path], is_resumed: bool) -> None:
    """Stop unless git can bring all these files back. Ignored files are in no commit either."""
    if not paths:
        return
    if not settings.has_git or not git.commit_of(settings.project, "HEAD"):
        raise Failure(f"{settings.name_of(paths[0])} is in no git commit, so it would be lost for good")
    changed = [settings.project / path for path in uncommitted(settings.project, *paths, ignored=True)]
    changed += [path for path in _hidden_edits(settings, paths) if path not in changed]
    at_risk = [path for path in changed if path.name != ".DS_Store" and (path.exists() or not is_resumed)]
    if at_risk:
        cause = "this has uncommitted changes, which removing the version would lose"
        raise Failure(
            *(
                Finding(settings.name_of(path), 1, cause, mend="commit or discard them")
                for path in at_risk[:10]
            )
        )


def _hidden_edits(settings: Settings, paths: list[Path]) -> list[Path]:
    """Return the edited files, also those that git was told to assume unchanged or to skip.

    Those marks are kept in the index, so a scratch index has none.
    """
    with git.scratch_index(settings.project) as env:
        options = "--porcelain", "-z", "--no-renames", "--untracked-files=no", "--ignore-submodules=none"
        status = git.run(settings.project, "status", *options, "--", *map(str, paths), env=env)
    files = (settings.project / os.fsdecode(row[3:]) for row in status.split(b"\0") if row)
    return [file for file in files if file.exists()]
