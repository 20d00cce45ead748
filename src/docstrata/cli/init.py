"""`docstrata init`: a working site, with its workflows."""

import os
from pathlib import Path

import click

from docstrata.cli.report import say
from docstrata.scaffold.files import site_files, write_new


@click.command("init")
@click.argument("folder", metavar="[DIR]", type=click.Path(file_okay=False, path_type=Path), default=".")
def command(folder: Path) -> None:
    """Write a new site, with its workflows. A site that exists gets only what it lacks."""
    for path, content in site_files(folder.resolve()).items():
        click.echo(f"{'wrote' if write_new(path, content) else 'kept '} {os.path.relpath(path)}")
    say("Preview the site with `docstrata serve`. Commit these files and push to publish it.")
