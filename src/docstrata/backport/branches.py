"""The git command that carries edits to a version which is built from a branch."""

import os
import shlex
from collections.abc import Sequence

from docstrata.backport.history import History
from docstrata.backport.navigation import file_of
from docstrata.backport.sources import Edit
from docstrata.core import disk, git
from docstrata.core.settings import Settings
from docstrata.sources.model import Version


def advice_for(
    settings: Settings, history: History, edits: Sequence[Edit], version: Version
) -> tuple[str, str]:
    """Say how the edits can reach a version from git, and give the command if its ref is a branch."""
    top = settings.project
    if git.is_object_id(version.ref) or git.commit_of(top, f"refs/tags/{version.ref}"):
        return f"{version.ref} is fixed; make the edit on its branch, and tag a new release", ""
    if not edits or not all(edit.version.unreleased for edit in edits):
        return f"edit it on {version.ref}", ""
    files = {file for edit in edits for file in edit.files}
    nav_file = file_of(settings, edits[0].version)
    if nav_file and any(edit.old is None or edit.new is None or edit.is_rename for edit in edits):
        files.add(nav_file)
    folder = disk.relative(edits[0].version.folder, top)
    added = set(history.changed([folder])) - set(git.list_tree(top, history.start, folder))
    names = set(history.changed([disk.relative(file, top) for file in files]))
    names |= {name for name in added if _is_used(name, edits)}
    switch = shlex.join(["git", "switch", version.ref])
    if history.end and names == set(history.changed(["."])) and not git.commit_of(top, f"{history.end}^2"):
        return f"it is built from {version.ref}", f"{switch} && git cherry-pick -x {history.end[:12]}"
    # After the switch, `@{-1}` is the branch that was checked out before.
    compared = [history.start[:12], history.end[:12] if history.end else "@{-1}"]
    paths = [os.path.relpath(top / name).replace(os.sep, "/") for name in sorted(names)]
    diff = shlex.join(["git", "diff", "--binary", *compared, "--", *paths])
    remark = f"it is built from {version.ref}" + ("" if history.end else "; commit your edits first")
    return remark, f"{switch} && {diff} | git apply --3way"


def _is_used(name: str, edits: Sequence[Edit]) -> bool:
    """Tell whether an edit names the file.

    New images and partials are no edits of their own, but an edit that names one needs it.
    """
    file_name = os.fsencode(name.rpartition("/")[2])
    return any(file_name in (edit.new or b"").replace(b"%20", b" ") for edit in edits)
