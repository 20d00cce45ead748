"""`docstrata check`."""

import click

from docstrata.cache import open_cache
from docstrata.check.run import check_site
from docstrata.cli import report
from docstrata.cli.options import config_option, format_option
from docstrata.cli.progress import show_progress
from docstrata.findings import merged
from docstrata.settings import Settings


@click.command("check")
@config_option
@click.option("--since", metavar="REF", help="Report only what has gone wrong since this commit or branch.")
@format_option
def command(settings: Settings, since: str | None, output_format: str) -> None:
    """Report the build's findings, broken internal links and stale diagrams. Writes no site."""
    with open_cache(settings.root) as cache, show_progress() as progress:
        checked = check_site(settings, cache, since, progress)
    report.show(checked.findings, output_format, settings.root)
    faults = report.grouped(finding for finding in merged(checked.findings) if finding.severity != "note")
    summary = report.count(len(faults), "new finding" if since else "finding")
    old = f" {report.count(checked.old, 'older one')} not shown; leave out --since to see all."
    report.say(f"Checked: {summary}{f' since {since}' if since else ''}.{old if checked.old else ''}")
    if faults:
        raise click.exceptions.Exit(1)
