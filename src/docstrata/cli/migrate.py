"""`docstrata migrate`."""

import sys
from pathlib import Path

import click

from docstrata.cli import report
from docstrata.cli.options import format_option
from docstrata.cli.progress import show_progress
from docstrata.core.edits import write_changes
from docstrata.core.findings import UsageError
from docstrata.migrate.model import Migration


@click.command()
@click.option(
    "-f", "--config-file", metavar="FILE", help="The config file to write or edit.  [default: mkdocs.yml]"
)
@format_option
@click.pass_context
def command(context: click.Context, config_file: str | None, output_format: str) -> None:
    """Move a Docusaurus site, or one published with mike, over.

    Writes mkdocs.yml, changes no page, and lists what could not be carried over. It can be run again,
    and keeps what was edited by hand.
    """
    given = config_file or context.find_root().params.get("config_file")
    file = Path(given or ("mkdocs.yaml" if Path("mkdocs.yaml").exists() else "mkdocs.yml"))
    file = file.parent.resolve() / file.name
    migration = _migrate(file)
    write_changes(migration.changes)
    for change in migration.changes:
        is_edit = change.old is not None and change.path == file
        report.say(change.diff().rstrip("\n") if is_edit else f"Wrote {change.name}")
    report.say(f"{migration.summary}.")
    if migration.findings and output_format == "text":
        are_notes = all(finding.severity == "note" for finding in migration.findings)
        report.say("\nNotes:" if are_notes else "\nNot carried over:")
    report.show(migration.findings, output_format, file.parent)
    sys.exit(any(finding.severity == "error" for finding in migration.findings))


def _migrate(file: Path) -> Migration:
    from docstrata.core.settings import load_settings
    from docstrata.migrate.docusaurus import find_config, migrate_docusaurus
    from docstrata.migrate.mike import migrate_mike

    if config := find_config(file.parent):
        return migrate_docusaurus(config, file)
    if file.is_file():
        with show_progress() as progress:
            return migrate_mike(load_settings(file), progress)
    below = [path.parent.name for path in sorted(file.parent.glob("*/docusaurus.config.*"))]
    hint = f"run it in {below[0]}" if below else "run it in the site's folder"
    raise UsageError(f"there is no docusaurus.config.js or .ts here, and no {file.name}; {hint}")
