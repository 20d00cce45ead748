"""`docstrata backport`."""

import json
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path

import click

from docstrata.backport.plan import Outcome, Plan, is_carried, plan_backport
from docstrata.backport.sources import Edit, History, find_edits, history_of
from docstrata.cli import report
from docstrata.cli.options import config_option, format_option, write_option
from docstrata.core import disk
from docstrata.core.cache import open_cache
from docstrata.core.edits import write_changes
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
@click.option(
    "--to", required=True, metavar="VERSIONS", help="all, a comma list, or a range such as '>=1.4'."
)
@click.option("--commit", metavar="REV", help="Carry this commit's edits, instead of the uncommitted ones.")
@click.option("--since", metavar="REF", help="Carry all edits since REF, committed or not.")
@write_option
@format_option
def command(
    settings: Settings,
    paths: tuple[str, ...],
    to: str,
    commit: str | None,
    since: str | None,
    write: bool,
    output_format: str,
) -> None:
    """Carry an edit to other versions.

    With no PATH, the edits are those of the newest version that has any.
    """
    if commit and since:
        raise UsageError("give either --commit or --since")
    history = history_of(settings, commit, since)
    with (
        open_cache(settings.root) as cache,
        sole_editor(cache) if write else nullcontext(),
    ):
        catalog = read_catalog(settings, cache)
        versions = [edition.version for edition in catalog.editions.values()]
        targets = [catalog.editions[e.name].version for e in chosen_versions(list_versions(settings), to)]
        edits = find_edits(history, versions, [_located(settings, history, path) for path in paths])
        plan = plan_backport(settings, catalog, history, _taken(edits, bool(paths)), targets)
        if write:
            write_changes(plan.changes)
    _show(plan, write, output_format, settings.root)
    if not plan.outcomes:
        where = f"in {commit}" if commit else f"since {since}" if since else "that is not committed yet"
        report.say(f"There is no edit {where} to carry to {to}.")
        return
    counts = Counter(outcome.status for outcome in plan.outcomes)
    files = report.count(len(plan.changes), "file")
    action = f"Wrote {files}" if write else f"Would write {files}; add --write to do so"
    conflicts = (
        f" {report.count(counts['conflict'], 'conflict')} left untouched." if counts["conflict"] else ""
    )
    report.say((action if plan.changes else "Nothing to write") + "." + conflicts)
    if counts["conflict"]:
        raise click.exceptions.Exit(1)


def _located(settings: Settings, history: History, path: str) -> Path:
    """From the working directory, or from mkdocs.yml as findings name files. It may be gone by now."""
    for start in (Path.cwd(), settings.root):
        file = Path(os.path.realpath(start / path))
        if disk.is_source(file, settings.project) and (file.exists() or history.changed([str(file)])):
            return file
    raise UsageError(f"there is no file or folder {path} in the project")


def _taken(edits: Sequence[Edit], are_named: bool) -> list[Edit]:
    """Unless named, the edits in older versions stay where they are: most come from an earlier run."""
    carried = [edit for edit in edits if is_carried(edit)]
    taken = [edit for edit in edits if are_named or not carried or edit.version is carried[0].version]
    if others := len(carried) - sum(map(is_carried, taken)):
        report.say(
            f"Taking the edits in {carried[0].version.label}."
            f" Not taken: {report.count(others, 'edited file')} in other versions; a PATH would name them."
        )
    for edit in taken:
        if edit.new is None or edit.old_path != edit.path:
            kind = "deletion" if edit.new is None else "renaming"
            report.say(
                report.printable(f"The {kind} of {edit.version.label}/{edit.old_path} is not carried.")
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
        rest = f"  {outcome.file}" * (outcome.file != outcome.edit.name)
        rest += f" ({outcome.remark})" * bool(outcome.remark and not outcome.conflicts)
        click.echo(f"  {outcome.version:{width}}  {status}{report.printable(rest)}")
        for finding in _findings(outcome, is_written) if outcome.conflicts else ():
            click.echo(f"    {report.printable(f'{finding.file}:{finding.line}: {finding.message}')}")


def _status(outcome: Outcome, is_written: bool) -> str:
    return "would be applied" if outcome.status == "applied" and not is_written else outcome.status


def _findings(outcome: Outcome, is_written: bool) -> Iterator[Finding]:
    message = ": ".join(filter(None, [_status(outcome, is_written), outcome.remark]))
    details = [
        (
            c.line,
            _quoted("before the edit", c.before) + _quoted("after it", c.after) + _quoted("here", c.found),
        )
        for c in outcome.conflicts
    ]
    for line, detail in details or [(1, "")]:
        yield Finding(
            outcome.file,
            line,
            message + detail,
            severity="error" if outcome.status == "conflict" else "note",
            rule="backport",
            versions=(outcome.version,),
        )


def _quoted(label: str, text: str) -> str:
    lines = text.strip("\n").split("\n") if text.strip() else ["(nothing)"]
    if len(lines) > _QUOTED_LINES + 1:
        lines[_QUOTED_LINES:] = [f"({len(lines) - _QUOTED_LINES} more lines)"]
    return f"\n{label}:" + "".join(f"\n    {line}" for line in lines)
