"""Options that many commands share."""

from pathlib import Path

import click

from docstrata.cli import report
from docstrata.core.settings import Settings, load_settings


def _settings(context: click.Context, _option: click.Parameter, value: str | None) -> Settings:
    file = value or context.find_root().params.get("config_file")
    report.site_folder = Path(file or "").parent
    return load_settings(Path(file) if file else None)


def _format(_context: click.Context, _option: click.Parameter, value: str) -> str:
    report.chosen_format = value
    return value


config_option = click.option(
    "-f",
    "--config-file",
    "settings",
    metavar="FILE",
    callback=_settings,
    help="The config file.  [default: mkdocs.yml]",
)
format_option = click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "json", "github"]),
    default="text",
    callback=_format,
    is_eager=True,
    help="How to report findings.",
)
cache_option = click.option("--no-cache", is_flag=True, help="Neither read nor keep the cache.")
write_option = click.option("--write", is_flag=True, help="Write the changes, instead of only showing them.")
