"""Notes on edits whose old text still stands in released versions."""

import os
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from docstrata.backport.align import hunks
from docstrata.backport.plan import plan_backport
from docstrata.backport.sources import Edit, History
from docstrata.core import disk, git
from docstrata.core.edits import lines_of
from docstrata.core.findings import Failure, Finding
from docstrata.core.settings import Settings
from docstrata.sources.model import Catalog


def reminders(
    settings: Settings, catalog: Catalog, history: History, edits: Sequence[Edit]
) -> Iterator[Finding]:
    releases = [e.version for e in catalog.editions.values() if not (e.version.unreleased or e.version.ref)]
    is_uncommitted = history.start == git.commit_of(settings.project, "HEAD")
    config = os.path.relpath(settings.file)
    options = [] if config == "mkdocs.yml" else ["-f", config]
    options += [] if is_uncommitted else ["--since", history.start[:12]]
    noted: set[str] = set()
    for edit in edits:
        if edit.old is None or edit.new is None:
            continue
        try:
            outcomes = plan_backport(settings, catalog, history, [edit], releases).outcomes
        except Failure:
            continue  # Such as a file that was not UTF-8 before this change.
        open_ = [outcome for outcome in outcomes if outcome.status == "applied" and outcome.file not in noted]
        noted.update(outcome.file for outcome in open_)
        if names := list(dict.fromkeys(outcome.version for outcome in open_)):
            paths = [edit.path, *([edit.old_path] if edit.old_path != edit.path else [])]
            files = [Path(os.path.relpath(edit.version.folder / path)).as_posix() for path in paths]
            command = ["docstrata", "backport", *files, "--to", ",".join(names), *options, "--write"]
            message = f"the text that this edit changes still stands in {', '.join(names)}"
            line = _first_line(edit.old, edit.new)
            yield Finding(
                edit.name, line, message, severity="note", rule="backport", mend=shlex.join(command)
            )


def _first_line(old: bytes, new: bytes) -> int:
    before, after = (lines_of(disk.clean(content.decode(errors="replace"))) for content in (old, new))
    return next((min(hunk.new_start + 1, len(after)) or 1 for hunk in hunks(before, after)), 1)
