"""`docstrata diff`."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import NamedTuple

import click

from docstrata.backport.word_diff import Passage, Piece, word_diff
from docstrata.cli import report
from docstrata.cli.history import read_history
from docstrata.cli.options import config_option
from docstrata.core.cache import Cache, open_cache
from docstrata.core.findings import Finding, UsageError
from docstrata.core.settings import Settings
from docstrata.core.version_ranges import version_named
from docstrata.history.lookup import page_named
from docstrata.history.model import History
from docstrata.history.page_changes import changes_between
from docstrata.history.record import Page, Record
from docstrata.history.sections.release_notes import release_notes
from docstrata.history.sections.timeline import timeline_of
from docstrata.history.sections.upgrade import upgrade_between
from docstrata.sources.model import Catalog, Listed

_MARKS = {"same": ("", "", None), "removed": ("[-", "-]", "red"), "added": ("{+", "+}", "green")}


class _Row(NamedTuple):
    change: str
    file: str
    message: str
    facts: Mapping[str, object]
    """What `--format json` adds to the finding."""


class _Side(NamedTuple):
    """A page in one version, as text."""

    file: str | None
    lines: list[tuple[str, str]]
    """Each line of its Markdown, with the title of its section."""

    @property
    def text(self) -> str:
        return "\n".join(line for line, _ in self.lines)


@click.command("diff")
@config_option
@click.argument("old")
@click.argument("new")
@click.argument("page", required=False)
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "markdown", "json", "github"]),
    default="text",
    help="How to report the changes. markdown lists them by section, for release notes.",
)
def command(settings: Settings, old: str, new: str, page: str | None, output_format: str) -> None:
    """Show the pages and state machines that differ between two versions, or one page's changes by word.

    PAGE is a page's file, id or URL in any version.
    """
    if output_format != "markdown":
        report.chosen_format = output_format
    elif page is not None:
        raise UsageError("--format markdown describes whole versions; leave out the page")
    with open_cache(settings.root) as cache:
        site = read_history(settings, cache)
        history, catalog = site.history, site.catalog
        versions = [version for version in history.versions if version.name in history.records]
        before, after = (version_named(versions, name) for name in (old, new))
        if output_format == "markdown":
            click.echo(_markdown(settings, cache, history, before, after))
            return
        if page is None:
            rows = [*_pages(history, catalog, before.name, after.name)]
            rows += [row for _, _, row in _machines(settings, before.name, after.name)]
        else:
            earlier, later = _sides(history, catalog, before.name, after.name, page)
            rows = _words(earlier, later, is_shown=output_format == "text")
    if output_format == "json":
        click.echo(
            json.dumps([{**asdict(_finding(r)), "change": r.change, **r.facts} for r in rows], indent=2)
        )
    elif output_format == "github":
        report.show(map(_finding, rows), output_format, settings.root)
    elif page is None:
        _show_list(rows)
    else:
        _show_words(rows)
    if not rows:
        report.say(f"No difference between {before.name} and {after.name}.")


def _markdown(settings: Settings, cache: Cache, history: History, old: Listed, new: Listed) -> str:
    if history.versions.index(old) < history.versions.index(new):
        raise UsageError(f"{old.name} is newer than {new.name}; name the older version first")
    upgrade = upgrade_between(timeline_of(history, cache, settings.language), old.name, new.name)
    machines = {title: lines for title, lines, _ in _machines(settings, old.name, new.name)}
    return release_notes(settings, old, new, upgrade, machines)


def _file_of(catalog: Catalog, version: str, page: Page) -> str:
    """Return the page's source file. A page that has none, as mike's do, is named by version and URL."""
    sources = catalog.editions[version].pages if version in catalog.editions else {}
    return sources[page.source].source.name if page.source in sources else f"{version}:/{page.url}"


def _name_of(page: Page) -> str:
    return page.source or f"/{page.url}"


def _pages(history: History, catalog: Catalog, old: str, new: str) -> Iterator[_Row]:
    changes = changes_between(history, old, new)
    for change, version, pages in (("added", new, changes.added), ("removed", old, changes.removed)):
        for page in pages:
            yield _Row(change, _file_of(catalog, version, page), _name_of(page), {"page": _name_of(page)})
    for change, pairs in (("moved", changes.moved), ("changed", changes.changed)):
        for earlier, later in pairs:
            start, end = _name_of(earlier), _name_of(later)
            message = end
            if change == "moved":
                message = f"{start} -> {end}" if start != end else f"{end} (/{earlier.url} -> /{later.url})"
            yield _Row(change, _file_of(catalog, new, later), message, {"page": end, "old_page": start})


def _machines(settings: Settings, old: str, new: str) -> Iterator[tuple[str, list[str], _Row]]:
    """Give the title, the changes in words and the row of each state machine that differs."""
    if not settings.has_diagrams:
        return
    from docstrata.diagrams.compare import compare
    from docstrata.diagrams.definitions import read_definitions
    from docstrata.diagrams.store import stored, table_path

    for name, definition in sorted(read_definitions(settings).items()):
        before, after = (stored(settings, definition, version) for version in (old, new))
        difference = compare(before, after)
        if difference:
            change = "added" if not before else "removed" if not after else "changed"
            file = settings.name_of(table_path(settings, name, new if after else old))
            message = "\n".join([f"state machine {name}", *(difference.lines() if before and after else ())])
            row = _Row(change, file, message, {"machine": name} | asdict(difference))
            yield definition.title, difference.lines(), row


def _sides(history: History, catalog: Catalog, old: str, new: str, name: str) -> list[_Side]:
    found = page_named(history, name, (new, old))
    sides = []
    for version in (old, new):
        page = history.counterpart(found.version, found.page.url, version)
        lines = _lines_of(history.records[version], page) if page else []
        sides.append(_Side(_file_of(catalog, version, page) if page else None, lines))
    if not any(side.file for side in sides):
        raise UsageError(f"neither {old} nor {new} has the page {name}; {found.version} has it")
    return sides


def _lines_of(record: Record, page: Page) -> list[tuple[str, str]]:
    _, texts = next(record.read_texts([page]))
    lines = []
    for section, text in zip(record.outline_of(page), texts, strict=True):
        heading = section.title and f"{'#' * section.level} {section.title}"
        block = "".join(f"{part}\n\n" for part in (heading, text) if part)
        lines += [(line, section.title) for line in block.split("\n")[:-1]]
    return lines[:-1]


def _words(old: _Side, new: _Side, is_shown: bool) -> list[_Row]:
    rows = []
    for passage in word_diff(old.text, new.text):
        facts = {
            "old_file": old.file,
            "new_file": new.file,
            "section": _section_of(passage, old, new),
            "pieces": [piece._asdict() for piece in passage.pieces],
        }
        text = "".join(_marked(piece, is_shown) for piece in passage.pieces).removesuffix("\n")
        rows.append(_Row("words", new.file or old.file or "", text, facts))
    return rows


def _section_of(passage: Passage, old: _Side, new: _Side) -> str:
    """Return the title of the section in which a passage first differs."""
    first = passage.pieces[0]
    context = first.text.count("\n") if first.kind == "same" else 0
    lines, start = (new.lines, passage.new_line) if new.lines else (old.lines, passage.old_line)
    return lines[min(start + context, len(lines)) - 1][1]


def _finding(row: _Row) -> Finding:
    message = row.message if row.change == "words" else f"{row.change}: {row.message}"
    return Finding(row.file, 1, message, severity="note", rule="diff")


def _marked(piece: Piece, is_shown: bool) -> str:
    opening, closing, colour = _MARKS[piece.kind]
    if piece.kind != "same" and not piece.text.strip("\n"):
        lines = [opening + closing] * len(piece.text) + [""]
    else:
        lines = [line and f"{opening}{line}{closing}" for line in piece.text.split("\n")]
    return "\n".join(click.style(report.printable(line), fg=colour) if is_shown else line for line in lines)


def _show_list(rows: list[_Row]) -> None:
    for row in rows:
        label = click.style(f"{row.change:8}", fg={"added": "green", "removed": "red"}.get(row.change))
        click.echo(f"{label} {report.printable(row.message)}")


def _show_words(rows: list[_Row]) -> None:
    for mark, side in (("---", "old_file"), ("+++", "new_file")) if rows else ():
        click.secho(report.printable(f"{mark} {rows[0].facts[side] or '/dev/null'}"), bold=True)
    for row in rows:
        click.secho(report.printable(f"@@ {row.facts['section']} @@"), fg="cyan")
        click.echo(row.message)
