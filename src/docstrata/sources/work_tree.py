"""A git work tree of a release's commit, in which its hooks and plugins run as they did at the time."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from docstrata.core import disk, git
from docstrata.core.findings import Failure, Finding, line_of
from docstrata.core.locks import locked
from docstrata.core.settings import Settings
from docstrata.sources import frozen
from docstrata.sources.commit_docs import config_in
from docstrata.sources.model import MARKDOWN, Edition, Version
from docstrata.sources.refs import commit_for, default_remote
from docstrata.sources.versions import VERSIONED_DOCS, VERSIONED_SIDEBARS

_CHECKED_OUT = f"/*\n!{VERSIONED_DOCS}/\n!{VERSIONED_SIDEBARS}/\n"
"""A sparse checkout without the earlier releases, which would make each one slower than the last."""
_ALL_COMMITS = f"--depth={2**31 - 2}"
"""One more, like `--unshallow`, would fetch the history of every ref, the published branch's included."""
_AS_STORED = (
    *("-c", "core.sparseCheckout=true", "-c", "core.sparseCheckoutCone=false", "-c", "index.sparse=false"),
    *("-c", "core.autocrlf=false", "-c", "core.eol=lf", "-c", "core.splitIndex=false"),
    *("-c", "core.fsmonitor=", "-c", "submodule.recurse=false"),
)


class WorkTree(NamedTuple):
    top: Path
    config_file: Path
    docs_dir: Path


@contextmanager
def release_work_tree(settings: Settings, edition: Edition, commit: str) -> Iterator[WorkTree]:
    """Check a commit out into a temporary folder. A release's folder takes the place of the pages there.

    `settings` are the version's own. The work tree is made anew each time, as plugins write into it.
    """
    version = edition.version
    with tempfile.TemporaryDirectory(prefix="docstrata-", ignore_cleanup_errors=True) as temporary:
        scratch = Path(temporary).resolve()
        top = scratch / "tree" / settings.project.name
        paths = _check_out(settings.project, commit, top, scratch / "git")
        config_file = top / (config_in(settings, paths) or disk.relative(settings.file, settings.project))
        docs_dir = Path(os.path.normpath(config_file.parent / settings.name_of(settings.docs_dir)))
        if not disk.is_inside(docs_dir, top):
            cause = f"the `docs_dir` of {version.name} leads outside the project"
            raise Failure(Finding(settings.file.name, 1, cause, rule="outside"))
        tree = WorkTree(top, config_file, docs_dir)
        if not version.ref:
            _replace_pages(settings, edition, tree)
        yield tree


def commit_of_folder(settings: Settings, version: Version) -> str:
    """Return the commit that a release's folder records, or, if that is lost, the one that added the folder.

    A squash merge loses the commit on which `version add` ran.
    """
    file = version.folder / frozen.FOLDER / frozen.NAV_FILE
    if settings.has_git:
        try:
            found = commit_for(settings, version.commit)
        except git.GitError:
            found = None  # The remote does not have it either.
        if not found:
            fetch_history(settings, "HEAD")
            search = "--format=%H", "--reverse", f"-S{version.commit}", "HEAD"
            commits = git.text(settings.project, "log", *search, "--", str(settings.root / VERSIONED_DOCS))
            found = commits.partition("\n")[0]
        if found:
            return found
    name = settings.name_of(file)
    cause = f"the release runs plugins or hooks in commit {version.commit[:12]}, which git does not have"
    mend = f'build in a git clone, or name its tag: versions: {{"{version.name}": {{ref: TAG}}}}'
    line = line_of(disk.read_text(file, name), "commit:")
    raise Failure(Finding(name, line, cause, rule="release-code", mend=mend))


def fetch_history(settings: Settings, revision: str) -> None:
    """In a shallow clone, fetch all commits before this one. Plugins read dates and authors from them."""
    repository = settings.project
    if not git.is_shallow(repository):
        return
    shallow_file = _common_dir(repository) / "shallow"
    with locked(shallow_file.with_name("docstrata-history.lock")):
        roots = git.text(repository, "rev-list", "--max-parents=0", revision, "--").split()
        cut_off = [root for root in roots if shallow_file.is_file() and root in shallow_file.read_text()]
        remote = default_remote(repository)
        if cut_off and remote:
            quietly = (
                "--quiet",
                "--no-tags",
                "--no-recurse-submodules",
                "--no-write-fetch-head",
                "--no-auto-gc",
            )
            git.run(repository, "fetch", *quietly, _ALL_COMMITS, "--", remote, *cut_off)


def _check_out(repository: Path, commit: str, top: Path, git_dir: Path) -> list[str]:
    """Make a linked work tree that the repository does not list, so a killed run leaves nothing there."""
    top.mkdir(parents=True, exist_ok=True)
    (git_dir / "info").mkdir(parents=True)
    (git_dir / "commondir").write_bytes(os.fsencode(_common_dir(repository)) + b"\n")
    (git_dir / "gitdir").write_bytes(os.fsencode(top / ".git") + b"\n")
    (git_dir / "HEAD").write_bytes(f"{commit}\n".encode())
    (git_dir / "info" / "sparse-checkout").write_bytes(_CHECKED_OUT.encode())
    (top / ".git").write_bytes(b"gitdir: " + os.fsencode(git_dir) + b"\n")
    # A git hook runs docstrata with variables that name the user's own work tree and index.
    own = {"GIT_DIR": str(git_dir), "GIT_WORK_TREE": str(top), "GIT_INDEX_FILE": str(git_dir / "index")}
    git.run(top, *_AS_STORED, "read-tree", "-m", "-u", commit, env=own)
    tree = git.list_tree(repository, commit)
    for path, (mode, oid) in tree.items():
        submodule = repository / path
        if mode == git.SUBMODULE and (submodule / ".git").exists() and git.commit_of(submodule, oid):
            _check_out(submodule, oid, top / path, git_dir / "modules" / disk.digest(path))
    return list(tree)


def _common_dir(repository: Path) -> Path:
    return (repository / git.text(repository, "rev-parse", "--git-common-dir")).resolve()


def _replace_pages(settings: Settings, edition: Edition, tree: WorkTree) -> None:
    if tree.config_file.is_relative_to(tree.docs_dir):
        # With `docs_dir: .` the release's folder holds only the pages, and the rest is the project.
        for page in [path for path in tree.docs_dir.rglob("*") if path.name.endswith(MARKDOWN)]:
            page.unlink()
    elif tree.docs_dir.is_symlink():
        tree.docs_dir.unlink()
    else:
        shutil.rmtree(tree.docs_dir, ignore_errors=True)
    if kept := frozen.read_frozen(settings, edition.version.folder):
        for file in kept.included_files():
            _copy(settings, file, tree.config_file.parent / os.path.relpath(file, kept.base), tree)
    for path, source in {**edition.unpublished, **edition.files}.items():
        _copy(settings, Path(source.location), tree.docs_dir / path, tree)
    tree.docs_dir.mkdir(parents=True, exist_ok=True)


def _copy(settings: Settings, file: Path, place: Path, tree: WorkTree) -> None:
    """Copy a file into the work tree, but never through a symlink that leads out of either."""
    if file.is_file() and disk.is_source(file, settings.project) and disk.is_source(place.parent, tree.top):
        place.parent.mkdir(parents=True, exist_ok=True)
        place.unlink(missing_ok=True)
        shutil.copy(file, place)
