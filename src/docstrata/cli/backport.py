"""`docstrata backport`."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path

import click

from docstrata.backport import overlay, pending
from docstrata.backport.history import History, history_of
from docstrata.backport.outcomes import Outcome
from docstrata.backport.plan import Plan, carried_edits
from docstrata.backport.sources import Edit, find_edits
from docstrata.backport.trial import checked_plan
from docstrata.cli import report
from docstrata.cli.options import config_option, format_option, write_option
from docstrata.core import disk, git
from docstrata.core.cache import open_cache
from docstrata.core.findings import Finding, UsageError
from docstrata.core.settings import Settings
from docstrata.core.version_ranges import chosen_versions
from docstrata.dialects.catalog import read_catalog
from docstrata.releases.sources import sole_editor
from docstrata.sources.versions import list_versions

_QUOTED_LINES = 8
_COLOURS = {"applied": "green", "conflict": "red"}


@click.command("backport")
@config_option
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("--to", metavar="VERSIONS", help="all, supported, a comma list, or a range such as '>=1.4'.")
@click.option("--commit", metavar="REV", help="Carry this commit's edits, instead of the uncommitted ones.")
@click.option("--since", metavar="REF", help="Carry all edits since REF, committed or not.")
@click.option("--pending", "lists_pending", is_flag=True, help="List the fixes that supported releases lack.")
@write_option
@format_option
def command(
    settings: Settings,
    paths: tuple[str, ...],
    to: str | None,
    commit: str | None,
    since: str | None,
    lists_pending: bool,
    write: bool,
    output_format: str,
) -> None:
    """Carry a change to other versions: edits, new pages, renames, deletions and translations.

    With no PATH, the edits are those of the newest version that has any.
    """
    if lists_pending:
        if paths or commit or since or write:
            raise UsageError("--pending only lists fixes, and takes no PATH, --commit, --since or --write")
        _list_pending(settings, to, output_format)
        return
    if not to:
        raise UsageError("name the versions with --to, as in --to supported")
    if commit and since:
        raise UsageError("give either --commit or --since")
    history = history_of(settings, commit, since)
    with open_cache(settings.root) as cache, sole_editor(cache) if write else nullcontext():
        catalog = read_catalog(settings, cache)
        versions = {name: edition.version for name, edition in catalog.editions.items()}
        targets = [versions[entry.name] for entry in chosen_versions(list_versions(settings), to)]
        named = [_located(settings, history, path) for path in paths]
        edits = carried_edits(
            settings, catalog, history, find_edits(settings, history, [*versions.values()], named)
        )
        plan = checked_plan(settings, cache, catalog, history, edits if paths else _newest(edits), targets)
        if write:
            overlay.write(settings, plan.changes)
    _show(plan, write, output_format, settings.root)
    if plan.outcomes:
        _sum_up(plan, write)
    else:
        where = f"in {commit}" if commit else f"since {since}" if since else "that is not committed yet"
        report.say(f"There is no edit {where} to carry to {to}.")


def _list_pending(settings: Settings, to: str | None, output_format: str) -> None:
    listed = list_versions(settings)
    chosen = chosen_versions(listed, to) if to else pending.maintained(listed)
    with open_cache(settings.root) as cache:
        catalog = read_catalog(settings, cache)
        releases = [catalog.editions[entry.name].version for entry in chosen if not entry.unreleased]
        notes = pending.pending_fixes(settings, catalog, releases)
    if output_format == "text":
        # One at a time, so that they stay in the order in which their commands must run.
        for note in notes:
            report.show([note], "text")
    else:
        report.show(notes, output_format, settings.root)
    names = ", ".join(version.name for version in releases)
    report.say(
        f"{report.count(len(notes), 'edit')} to backport to {names}." if names else "No release is supported."
    )
    if git.is_shallow(settings.project):
        report.say("This clone is shallow, so older fixes are missing; run `git fetch --unshallow`.")


def _sum_up(plan: Plan, is_written: bool) -> None:
    files = report.count(len(plan.changes), "file")
    action = f"Wrote {files}." if is_written else f"Would write {files}; add --write to do so."
    summary = action if plan.changes else "Nothing to write."
    conflicts = sum(outcome.status == "conflict" for outcome in plan.outcomes)
    report.say(f"{summary} {report.count(conflicts, 'conflict')} left untouched." if conflicts else summary)
    if conflicts:
        raise click.exceptions.Exit(1)


def _located(settings: Settings, history: History, path: str) -> Path:
    """Find a path from the working directory, or from mkdocs.yml as findings name it. It may be deleted."""
    for start in (Path.cwd(), settings.root):
        file = Path(os.path.realpath(start / path))
        if disk.is_source(file, settings.project) and (file.exists() or history.changed([str(file)])):
            return file
    raise UsageError(f"there is no file or folder {path} in the project")


def _newest(edits: Sequence[Edit]) -> list[Edit]:
    """Keep the newest version's edits. Those in older versions mostly come from an earlier run."""
    taken = [edit for edit in edits if edit.version is edits[0].version]
    if len(taken) < len(edits):
        others = report.count(len(edits) - len(taken), "edited file")
        report.say(
            f"Taking the edits in {edits[0].version.label}."
            f" Not taken: {others} in other versions; a PATH would name them."
        )
    return taken


def _show(plan: Plan, is_written: bool, output_format: str, root: Path) -> None:
    if output_format == "json":
        diffs = {change.name: change.diff() for change in plan.changes}
        rows = [
            asdict(finding) | {"status": o.status, "source": o.edit.name, "diff": diffs.get(o.file, "")}
            for o in plan.outcomes
            for finding in _findings(o, is_written)
        ]
        click.echo(json.dumps(rows, indent=2))
    elif output_format == "github":
        report.show((f for outcome in plan.outcomes for f in _findings(outcome, is_written)), "github", root)
    else:
        for change in plan.changes:
            click.echo(change.diff(), nl=False)
        _show_outcomes(plan.outcomes, is_written)


def _show_outcomes(outcomes: Sequence[Outcome], is_written: bool) -> None:
    width = max((len(outcome.version) for outcome in outcomes), default=0)
    for index, outcome in enumerate(outcomes):
        if not index or outcome.edit is not outcomes[index - 1].edit:
            click.secho(f"\n{report.printable(outcome.edit.name)}", bold=True)
        status = click.style(_status(outcome, is_written), fg=_COLOURS.get(outcome.status))
        rest = f"  {outcome.file}" if outcome.file != outcome.edit.name else ""
        if outcome.remark and not outcome.conflicts:
            rest += f" ({outcome.remark})"
        click.echo(f"  {outcome.version:{width}}  {status}{report.printable(rest)}")
        for finding in _findings(outcome, is_written) if outcome.conflicts else ():
            click.echo(f"    {report.printable(f'{finding.file}:{finding.line}: {finding.message}')}")
    for version, git_command in dict.fromkeys((o.version, o.command) for o in outcomes if o.command):
        click.echo(f"\nFor {version}, run:\n  {report.printable(git_command)}")


def _status(outcome: Outcome, is_written: bool) -> str:
    return "would be applied" if outcome.status == "applied" and not is_written else outcome.status


def _findings(outcome: Outcome, is_written: bool) -> Iterator[Finding]:
    message = ": ".join(filter(None, [_status(outcome, is_written), outcome.remark]))
    details = []
    for conflict in outcome.conflicts:
        texts = {"before the edit": conflict.before, "after it": conflict.after, "here": conflict.found}
        details.append((conflict.line, "".join(_quoted(label, text) for label, text in texts.items())))
    for line, detail in details or [(1, "")]:
        yield Finding(
            outcome.file,
            line,
            message + detail,
            severity="error" if outcome.status == "conflict" else "note",
            rule="backport",
            versions=(outcome.version,),
            mend=outcome.command,
        )


def _quoted(label: str, text: str) -> str:
    lines = text.strip("\n").split("\n") if text.strip() else ["(nothing)"]
    if len(lines) > _QUOTED_LINES + 1:
        lines[_QUOTED_LINES:] = [f"({len(lines) - _QUOTED_LINES} more lines)"]
    return f"\n{label}:" + "".join(f"\n    {line}" for line in lines)
