"""`docstrata version`: add, rename, remove and list versions."""

import json
import os
from dataclasses import asdict

import click

from docstrata.cli.options import config_option, format_option
from docstrata.cli.report import printable, say
from docstrata.core.findings import UsageError
from docstrata.core.settings import Settings
from docstrata.core.version_ranges import has_ended
from docstrata.releases.branch import branch_of
from docstrata.releases.published import known_versions
from docstrata.sources.model import Listed
from docstrata.sources.versions import list_versions, source_versions


@click.group("version")
def command() -> None:
    """Add, rename, remove and list versions."""


@command.command("add")
@click.argument("name")
@click.option("--title", help="What the selector calls it.  [default: NAME]")
@click.option("--alias", "aliases", metavar="NAME", multiple=True, help="Publish it under this name too.")
@click.option("--hidden", is_flag=True, help="Publish it, but leave it out of the selector.")
@click.option("--ref", help="Build it from this git tag or branch, instead of copying the pages.")
@click.option("--from", "start", metavar="VERSION", help="Start from this release, instead of today's pages.")
@click.option("--replace", is_flag=True, help="Take that release's place and aliases, and redirect its URLs.")
@config_option
def add(
    settings: Settings,
    name: str,
    title: str | None,
    aliases: tuple[str, ...],
    hidden: bool,
    ref: str | None,
    start: str | None,
    replace: bool,
) -> None:
    """Cut a release from today's pages, from another release, or from git."""
    from docstrata.core.cache import open_cache
    from docstrata.releases.add import add_version
    from docstrata.releases.entries import NewVersion

    if replace and not start:
        raise UsageError("--replace needs --from VERSION, the release to replace")
    # Where the locale is ASCII, Python passes other bytes on undecoded.
    title = os.fsencode(title or "").decode(errors="replace")
    new = NewVersion(name, title, tuple(dict.fromkeys(aliases)), hidden, ref or "")
    with open_cache(settings.root) as cache:
        added = add_version(settings, cache, new, start or "", "replace" if replace else "add")
    done = f"Replaced version {start} with {name}" if replace else f"Added version {name}"
    if added.plugins_for_all:
        names = ", ".join(added.plugins_for_all)
        say(printable(f"{ref} lacks {names}, so `plugins_for_all` now runs that in every release."))
    _show(added.paths, f"{done}. Commit these changes; the next publish puts it up.")


@command.command("rename")
@click.argument("old")
@click.argument("new")
@config_option
def rename(settings: Settings, old: str, new: str) -> None:
    """Give a version another name. Its old URLs redirect."""
    from docstrata.core.cache import open_cache
    from docstrata.releases.add import add_version
    from docstrata.releases.entries import NewVersion

    with open_cache(settings.root) as cache:
        added = add_version(settings, cache, NewVersion(new), old, "rename")
    _show(added.paths, f"Renamed version {old} to {new}. Commit these changes; the next publish moves it.")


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
    labels = [_label(entry) for entry in listed]
    width = max(map(len, labels))
    for entry, label in zip(listed, labels, strict=True):
        click.echo(printable(f"{label:{width}}  {sources.get(entry.name, f'only on {branch_of(settings)}')}"))


def _label(entry: Listed) -> str:
    parts = [entry.name]
    if entry.title != entry.name:
        parts.append(f'"{entry.title}"')
    if entry.aliases:
        parts.append(f"[{', '.join(entry.aliases)}]")
    if entry.hidden:
        parts.append("(hidden)")
    if has_ended(entry):
        parts.append("(ended)")
    elif entry.status:
        parts.append(f"(supported until {entry.until})" if entry.until else "(supported)")
    return " ".join(parts)


def _show(paths: list[str], summary: str) -> None:
    for path in paths:
        click.echo(path)
    say(summary)
