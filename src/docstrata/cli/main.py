"""The `docstrata` command. A subcommand's module is imported only when it runs."""

import atexit
import gc
import importlib
import io
import sys

import click

from docstrata import __version__
from docstrata.core.findings import Failure, UsageError

_COMMANDS = {
    "init": "Write a new site, with its workflows.",
    "migrate": "Move a Docusaurus site, or one published with mike, over.",
    "build": "Build every version into one site.",
    "serve": "Preview the whole site, and reload it on each save.",
    "check": "Report the build's findings, broken links and stale diagrams.",
    "publish": "Build, and commit what changed to the published branch.",
    "version": "Add, remove and list versions.",
    "backport": "Carry an edit to other versions.",
    "diff": "Show what changed between two versions.",
    "history": "Show since when each section of a page exists.",
    "links": "Check, fix and replace links in all versions.",
    "propose": "Open or update a pull request with the uncommitted changes.",
    "diagrams": "Read state machines from code, and keep them current.",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"docstrata.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="docstrata")
@click.option("-f", "--config-file", metavar="FILE", help="The config file.  [default: mkdocs.yml]")
def docstrata(config_file: str | None) -> None:
    """Build the Markdown of every release into one documentation site."""


def main() -> None:
    # A run makes many small objects and few cycles; the default threshold spends a tenth of it collecting.
    gc.set_threshold(700_000, 10, 100)
    atexit.register(gc.freeze)
    # Into a pipe or a CI log, Windows would write its local code page, which lacks most letters.
    # It would also add a carriage return to each line, and `git apply` would refuse a printed diff.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            if not stream.isatty():
                stream.reconfigure(encoding="utf-8", newline="\n")
            stream.reconfigure(errors="backslashreplace")
    try:
        docstrata(prog_name="docstrata")
    except (Failure, OSError) as error:
        from docstrata.cli.report import show_failure

        show_failure(error)
        sys.exit(2 if isinstance(error, UsageError) else 1)
