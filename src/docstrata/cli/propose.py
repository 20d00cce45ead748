"""`docstrata propose`: how the scheduled workflows open their pull requests."""

from pathlib import Path

import click

from docstrata.cli.options import config_option
from docstrata.cli.report import count, printable, say
from docstrata.core import disk, limits
from docstrata.core.settings import Settings
from docstrata.publish.pull_request import own_changes, propose
from docstrata.releases.branch import open_branch


@click.command("propose")
@click.option(
    "--branch", metavar="NAME", required=True, help="The pull request's branch, which each run replaces."
)
@click.option("--title", required=True, help="Of the pull request and of its commit.")
@click.option("--body-file", metavar="FILE", type=Path, help="The description, in Markdown.")
@click.option("--remote", metavar="NAME", help="The remote to push to.  [default: origin]")
@config_option
def command(settings: Settings, branch: str, title: str, body_file: Path | None, remote: str | None) -> None:
    """Open or update a pull request with the site's uncommitted changes, or close it if there are none."""
    body = disk.read_text(body_file, str(body_file), limits.DATA_BYTES) if body_file else ""
    target = open_branch(settings, branch, remote or "origin", needs_remote=True)
    own, others = own_changes(settings)
    if others:
        say(f"Left out {count(len(others), 'file')} outside the site, such as {printable(others[0])}.")
    say(propose(target, own, title, body))
