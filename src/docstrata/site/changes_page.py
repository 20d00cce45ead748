"""A version's "what changed" page. It is compared with the one before only, so the work stays linear."""

from collections.abc import Sequence
from html import escape
from urllib.parse import quote

from docstrata.core.blobs import Blob
from docstrata.diagrams.embed import Diagrams
from docstrata.engine.result import BuiltEdition
from docstrata.history.changes import Pair, changes_between
from docstrata.site.summaries import Summaries
from docstrata.sources.model import Catalog, Listed, Page
from docstrata.theme.paths import CHANGES, CHANGES_FILE, CHANGES_PLACE
from docstrata.theme.words import Words


def changes_page(
    words: Words, catalog: Catalog, versions: Sequence[Listed], summaries: Summaries, built: BuiltEdition
) -> Blob:
    version, names = built.version, [entry.name for entry in versions]
    previous = next((entry for entry in versions[names.index(version.name) + 1 :] if not entry.hidden), None)
    parts = [f"<h1>{escape(words('What changed in {0}', version.title))}</h1>"]
    if previous is None:
        parts.append(_note(words("This is the oldest version here, so there is nothing to compare it with.")))
    elif previous.name not in catalog.editions:
        parts.append(_note(words("The changes cannot be listed without the sources of {0}.", previous.title)))
    else:
        lists = _page_lists(words, catalog, summaries, built, previous.name)
        lists["State machines"] = _machine_rows(
            words, *(summaries.diagrams[v.name] for v in (previous, version))
        )
        lists = {title: rows for title, rows in lists.items() if rows}
        parts.append(
            _note(words("Compared with {0}." if lists else "Nothing differs from {0}.", previous.title))
        )
        parts.append(_sections(words, lists))
        before = escape(words("What changed in {0}", previous.title))
        parts.append(f'<p><a href="../../{quote(previous.name)}/{CHANGES}">{before}</a></p>')
    content = f'<div class="ds-changes">{"".join(parts)}</div>'
    return Blob.of(built.files[CHANGES_FILE].read().replace(CHANGES_PLACE.encode(), content.encode()))


def _page_lists(
    words: Words, catalog: Catalog, summaries: Summaries, built: BuiltEdition, old: str
) -> dict[str, list[str]]:
    new = built.version.name
    changes = changes_between(catalog, summaries.prints, old, new)
    # A plugin may give a page another URL than the catalog does, or leave it out.
    placed = {page.path: quote(page.url) for page in built.pages}

    def row(name: str, page: Page, detail: str) -> list[str]:
        title = summaries.titles[name].get(path := page.source.path)
        if title is None or (name == new and path not in placed):
            return []
        href = f"../{placed[path]}" if name == new else f"../../{quote(name)}/{quote(page.url)}"
        return [f'<a href="{href}">{escape(title)}</a> {detail}']

    def place(page: Page) -> str:
        return f"<code>/{escape(page.url)}</code>"

    def comparison(pair: Pair) -> str:
        href = f"../{placed.get(pair.new.source.path)}?compare={quote(old, safe='')}"
        label = escape(words("Show changes"))
        return f'{place(pair.new)} <a class="ds-changes__compare" href="{href}">{label}</a>'

    moved = [pair for pair in changes.moved if pair.old.url != pair.new.url]
    return {
        "New pages": [r for page in changes.added for r in row(new, page, place(page))],
        "Moved pages": [r for p in moved for r in row(new, p.new, f"{place(p.old)} → {place(p.new)}")],
        "Removed pages": [r for page in changes.removed for r in row(old, page, place(page))],
        "Changed pages": [r for pair in changes.changed for r in row(new, pair.new, comparison(pair))],
    }


def _machine_rows(words: Words, before: Diagrams, after: Diagrams) -> list[str]:
    rows = []
    for old, new in zip(before.diagrams.values(), after.diagrams.values(), strict=True):
        from docstrata.diagrams.compare import compare

        if difference := compare(old.machine, new.machine):
            lines = (
                difference.lines()
                if old.machine and new.machine
                else [words("new" if new.machine else "removed")]
            )
            items = "".join(f"<li>{escape(line[0].upper() + line[1:])}</li>" for line in lines)
            rows.append(f"<strong>{escape(new.definition.title)}</strong><ul>{items}</ul>")
    return rows


def _sections(words: Words, lists: dict[str, list[str]]) -> str:
    totals, sections = "", ""
    for title, rows in lists.items():
        anchor, shown = title.lower().replace(" ", "-"), escape(words(title))
        totals += f'<a href="#{anchor}">{shown} <strong>{len(rows)}</strong></a>'
        items = "".join(f"<li>{row}</li>\n" for row in rows)
        sections += f'<h2 id="{anchor}">{shown}</h2>\n<ul>\n{items}</ul>\n'
    return f'<p class="ds-changes__totals">{totals}</p>\n{sections}' if lists else ""


def _note(text: str) -> str:
    return f"<p>{escape(text)}</p>\n"
