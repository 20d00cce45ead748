"""`docstrata diff`."""

import json
import os
import posixpath
import re
from collections.abc import Iterator
from dataclasses import asdict
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

import click

from docstrata.backport.targets import version_named
from docstrata.backport.word_diff import Piece, word_diff
from docstrata.cli import report
from docstrata.cli.options import config_option, format_option
from docstrata.core.cache import Cache, open_cache
from docstrata.core.findings import Finding, UsageError
from docstrata.core.settings import Settings
from docstrata.dialects.catalog import read_catalog
from docstrata.history.changes import changes_between, fingerprints
from docstrata.sources.includes import Includes
from docstrata.sources.model import Catalog, Edition, Page, Source

_MARKS = {"same": ("", "", None), "removed": ("[-", "-]", "red"), "added": ("{+", "+}", "green")}


class _Row(NamedTuple):
    change: str
    file: str
    line: int
    message: str
    facts: dict[str, Any]


@click.command("diff")
@config_option
@click.argument("old")
@click.argument("new")
@click.argument("page", required=False)
@format_option
def command(settings: Settings, old: str, new: str, page: str | None, output_format: str) -> None:
    """Show the pages and state machines that differ between two versions, or one page's changes by word.

    PAGE is a page's file, id or URL in either version.
    """
    with open_cache(settings.root) as cache:
        catalog = read_catalog(settings, cache)
        versions = [edition.version for edition in catalog.editions.values()]
        before, after = (catalog.editions[version_named(versions, name).name] for name in (old, new))
        if page is None:
            rows = [*_pages(settings, cache, catalog, before, after), *_machines(settings, before, after)]
        else:
            rows = list(
                _words(Includes(settings, cache), before, after, *_pair(catalog, before, after, page))
            )
    if output_format == "text":
        _show_list(rows) if page is None else _show_words(rows)
    elif output_format == "json":
        click.echo(json.dumps([asdict(_finding(r)) | {"change": r.change} | r.facts for r in rows], indent=2))
    else:
        report.show(map(_finding, rows), output_format, settings.root)
    if not rows:
        report.say(f"No difference between {before.version.name} and {after.version.name}.")


def _pages(settings: Settings, cache: Cache, catalog: Catalog, old: Edition, new: Edition) -> Iterator[_Row]:
    changes = changes_between(
        catalog, fingerprints(settings, cache, catalog), old.version.name, new.version.name
    )
    for change, pages in (("added", changes.added), ("removed", changes.removed)):
        for page in pages:
            yield _Row(change, page.source.name, 1, page.source.path, {"page": page.source.path})
    for change, pairs in (("moved", changes.moved), ("changed", changes.changed)):
        for earlier, later in pairs:
            start, end = earlier.source.path, later.source.path
            message = f"{start} -> {end}" if start != end else f"{end} (/{earlier.url} -> /{later.url})"
            facts = {"page": end, "old_page": start}
            yield _Row(change, later.source.name, 1, message if change == "moved" else end, facts)


def _machines(settings: Settings, old: Edition, new: Edition) -> Iterator[_Row]:
    if not settings.has_diagrams:
        return
    from docstrata.diagrams.compare import compare
    from docstrata.diagrams.store import machines_of, table_path

    before, after = (machines_of(settings, edition.version.name) for edition in (old, new))
    for name in sorted({*before, *after}):
        if difference := compare(before.get(name), after.get(name)):
            change = "added" if name not in before else "removed" if name not in after else "changed"
            file = settings.name_of(table_path(settings, name, (new if name in after else old).version.name))
            lines = [f"state machine {name}", *(difference.lines() if change == "changed" else ())]
            yield _Row(change, file, 1, "\n".join(lines), {"machine": name} | asdict(difference))


def _pair(catalog: Catalog, old: Edition, new: Edition, name: str) -> tuple[Page | None, Page | None]:
    editions = [new, old, *catalog.editions.values()]
    for edition in editions:
        if page := _page_named(edition, name):
            before, after = (
                catalog.counterpart(edition.version.name, page.source.path, other.version.name)
                for other in (old, new)
            )
            if before or after:
                return before, after
    close = get_close_matches(name, [*old.pages, *new.pages], 1)
    hint = f"; perhaps {close[0]}" if close else ""
    raise UsageError(f"neither {old.version.name} nor {new.version.name} has a page {name}{hint}")


def _page_named(edition: Edition, name: str) -> Page | None:
    version, file = edition.version, os.path.realpath(name)
    path = (
        unquote(urlsplit(name).path) if re.match(r"https?://[\w.:-]+/", name) else name.replace(os.sep, "/")
    )
    path = posixpath.normpath(path).strip("/")
    url = re.sub(f"^(.*/)?({'|'.join(map(re.escape, version.names))})(/|$)", "", path)
    pages = edition.pages.values()
    by_file = (p for p in pages if path in (p.source.path, p.source.name) or file == p.source.location)
    others = (p for p in pages if url in (p.id, p.url.strip("/"), posixpath.splitext(p.source.path)[0]))
    by_name = [p for p in pages if path in (Path(p.source.path).name, Path(p.source.path).stem)]
    return next(by_file, None) or next(others, None) or (by_name[0] if len(by_name) == 1 else None)


def _words(
    includes: Includes, old: Edition, new: Edition, earlier: Page | None, later: Page | None
) -> Iterator[_Row]:
    """The page, then what it includes."""

    def texts(edition: Edition, page: Page | None) -> dict[str, tuple[Source, str]]:
        found = {"": (page.source, edition.text_of(page))} if page else {}
        for source in includes.of(edition, page.source) if page else ():
            key = posixpath.basename(source.path)
            found[source.path if key in found else key] = source, source.text()
        return found

    before, after = texts(old, earlier), texts(new, later)
    for key in {**after, **before}:
        (start, old_text), (end, new_text) = (side.get(key, (None, "")) for side in (before, after))
        names = {"old_file": start and start.name, "new_file": end and end.name}
        for passage in word_diff(old_text, new_text):
            facts = names | {"old_line": passage.old_line, "pieces": [p._asdict() for p in passage.pieces]}
            text = "".join(_marked(piece, False) for piece in passage.pieces).removesuffix("\n")
            yield _Row("words", names["new_file"] or names["old_file"] or "", passage.new_line, text, facts)


def _finding(row: _Row) -> Finding:
    message = row.message if row.change == "words" else f"{row.change}: {row.message}"
    return Finding(row.file, row.line, message, severity="note", rule="diff")


def _marked(piece: Piece, is_shown: bool) -> str:
    opening, closing, colour = _MARKS[piece.kind]
    if piece.kind != "same" and not piece.text.strip("\n"):
        lines = [f"{opening}{closing}" if line else "" for line in [*"x" * len(piece.text), ""]]
    else:
        lines = [line and f"{opening}{line}{closing}" for line in piece.text.split("\n")]
    return "\n".join(click.style(report.printable(line), fg=colour) if is_shown else line for line in lines)


def _show_list(rows: list[_Row]) -> None:
    for row in rows:
        label = click.style(f"{row.change:8}", fg={"added": "green", "removed": "red"}.get(row.change))
        click.echo(f"{label} {report.printable(row.message)}")


def _show_words(rows: list[_Row]) -> None:
    for index, row in enumerate(rows):
        if not index or row.file != rows[index - 1].file:
            for mark, side in (("---", "old_file"), ("+++", "new_file")):
                click.secho(report.printable(f"{mark} {row.facts[side] or '/dev/null'}"), bold=True)
        click.secho(f"@@ -{row.facts['old_line']} +{row.line} @@", fg="cyan")
        click.echo("".join(_marked(Piece(**piece), True) for piece in row.facts["pieces"]), nl=False)
