"""`docstrata check`."""

from collections.abc import Iterable

import click

from docstrata.check.run import check_site
from docstrata.cli import report
from docstrata.cli.options import config_option, format_option
from docstrata.cli.progress import show_progress
from docstrata.core.cache import open_cache
from docstrata.core.findings import Finding, merged
from docstrata.core.settings import Settings


@click.command("check")
@config_option
@click.option("--since", metavar="REF", help="Report only what has gone wrong since this commit or branch.")
@format_option
def command(settings: Settings, since: str | None, output_format: str) -> None:
    """Report the build's findings, broken internal links and stale diagrams. Writes no site."""
    with open_cache(settings.root) as cache, show_progress() as progress:
        checked = check_site(settings, cache, since, progress)
    report.show(checked.findings, output_format, settings.root)
    faults, old = _count_faults(checked.findings), _count_faults(checked.old)
    summary = (
        f"{report.count(faults, 'new finding')} since {since}" if since else report.count(faults, "finding")
    )
    hidden = f" {report.count(old, 'older one')} not shown; leave out --since to see all." if old else ""
    report.say(f"Checked: {summary}.{hidden}")
    if faults:
        raise click.exceptions.Exit(1)


def _count_faults(findings: Iterable[Finding]) -> int:
    """Count the errors and warnings as the report shows them, with each one's copies as one."""
    return len(report.grouped(finding for finding in merged(findings) if finding.severity != "note"))
