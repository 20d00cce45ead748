"""`docstrata version`: add, remove and list versions."""

import json
import os
from dataclasses import asdict

import click

from docstrata.cli.options import config_option, format_option
from docstrata.cli.report import printable, say
from docstrata.core.settings import Settings
from docstrata.releases.published import branch_of, known_versions
from docstrata.sources.versions import list_versions, source_versions


@click.group("version")
def command() -> None:
    """Add, remove and list versions."""


@command.command("add")
@click.argument("name")
@click.option("--title", help="What the selector calls it.  [default: NAME]")
@click.option("--alias", "aliases", metavar="NAME", multiple=True, help="Publish it under this name too.")
@click.option("--hidden", is_flag=True, help="Publish it, but leave it out of the selector.")
@click.option("--ref", help="Build it from this git tag or branch, instead of copying the pages.")
@config_option
def add(
    settings: Settings, name: str, title: str | None, aliases: tuple[str, ...], hidden: bool, ref: str | None
) -> None:
    """Cut a release from today's pages, with their navigation and snippets."""
    from docstrata.core.cache import open_cache
    from docstrata.releases.add import add_version

    # Where the locale is ASCII, Python passes other bytes on undecoded.
    title = title and os.fsencode(title).decode(errors="replace")
    facts = {"ref": ref, "title": title, "aliases": list(dict.fromkeys(aliases)), "hidden": hidden}
    with open_cache(settings.root) as cache:
        written = add_version(settings, cache, name, {key: value for key, value in facts.items() if value})
    _show(written, f"Added version {name}. Commit these changes; the next publish puts it up.")


@command.command("remove")
@click.argument("name")
@config_option
def remove(settings: Settings, name: str) -> None:
    """Delete a release's sources, and have the next publish take it down."""
    from docstrata.core.cache import open_cache
    from docstrata.releases.remove import remove_version

    with open_cache(settings.root) as cache:
        changed = remove_version(settings, cache, name)
    _show(changed, f"Removed version {name}. Commit these changes; the next publish takes it down.")


@command.command("list")
@config_option
@format_option
def list_all(settings: Settings, output_format: str) -> None:
    """List the versions, newest first, with those that this clone last saw on the published branch."""
    published = known_versions(settings)
    listed = list_versions(settings, published)
    sources = {v.name: f"git {v.ref}" if v.ref else v.label for v in source_versions(settings, listed)}
    if output_format == "json":
        click.echo(
            json.dumps([asdict(entry) | {"source": sources.get(entry.name)} for entry in listed], indent=2)
        )
        return
    labels = [
        entry.name
        + f' "{entry.title}"' * (entry.title != entry.name)
        + f" [{', '.join(entry.aliases)}]" * bool(entry.aliases)
        + " (hidden)" * entry.hidden
        for entry in listed
    ]
    width = max(map(len, labels))
    for entry, label in zip(listed, labels, strict=True):
        click.echo(printable(f"{label:{width}}  {sources.get(entry.name, f'only on {branch_of(settings)}')}"))


def _show(paths: list[str], summary: str) -> None:
    for path in paths:
        click.echo(path)
    say(summary)
