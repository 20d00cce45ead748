"""`docstrata history`."""

import json

import click

from docstrata.cli import report
from docstrata.cli.options import config_option
from docstrata.core.cache import Cache, open_cache
from docstrata.core.settings import Settings
from docstrata.history.lookup import page_named
from docstrata.history.sections.ages import Age, Ages
from docstrata.history.sections.timeline import Part, timeline_of
from docstrata.releases.published import known_versions, published_files
from docstrata.site.build import build_history
from docstrata.site.result import Site


@click.command("history")
@config_option
@click.argument("page")
@click.option("--format", "output_format", type=click.Choice(["text", "json"]), default="text")
def command(settings: Settings, page: str, output_format: str) -> None:
    """Show in which version each section of a page was added, last changed and removed.

    PAGE is a page's file, id or URL in any version.
    """
    report.chosen_format = output_format
    with open_cache(settings.root) as cache:
        history = read_history(settings, cache).history
        found = page_named(history, page)
        timeline = timeline_of(history, cache, settings.language)
    ages = Ages(settings, history, timeline)
    parts = timeline.parts_of(history.identity[found.version][found.page.url])
    rows = [(part, ages.of(part.life)) for part in parts]
    if output_format == "json":
        click.echo(json.dumps([_as_json(part, age) for part, age in rows if not part.is_entry], indent=2))
    else:
        _show_table([(part, age) for part, age in rows if not part.is_entry or age.is_marked])


def read_history(settings: Settings, cache: Cache) -> Site:
    """Build what the cache lacks, and read every version, the published ones included."""
    return build_history(settings, cache, known_versions(settings), published_files(settings))


def _as_json(part: Part, age: Age) -> dict[str, str | None]:
    versions = {"added": age.added, "changed": age.changed, "removed": age.removed}
    return {"anchor": part.anchor, "title": part.title, **versions}


def _show_table(rows: list[tuple[Part, Age]]) -> None:
    table = [("Added", "Changed", "Removed", "Section")]
    depths: dict[int | None, int] = {}
    for part, age in rows:
        is_beneath_owner = part.owner in depths and not part.is_entry and not age.removed
        depths[part.life] = depth = depths[part.owner] + 1 if is_beneath_owner else 0
        title = "  " * depth + (part.title if is_beneath_owner else part.label)
        changed = None if part.is_entry else age.changed
        table.append((age.added or "-", changed or "-", age.removed or "-", title or "(top of the page)"))
    width = max(len(cell) for row in table for cell in row[:3])
    for *versions, title in table:
        click.echo(report.printable("".join(name.ljust(width + 2) for name in versions) + title))
