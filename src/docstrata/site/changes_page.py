"""The lists on each version's "what changed" page. Each compares with the version before only."""

from collections.abc import Collection, Mapping
from html import escape
from urllib.parse import quote

from docstrata.core.settings import Settings
from docstrata.diagrams.diagram import Diagram
from docstrata.diagrams.embed import diagrams_of
from docstrata.history.model import History
from docstrata.history.page_changes import changes_between
from docstrata.history.record import Page
from docstrata.sources.model import Listed
from docstrata.theme.paths import CHANGES
from docstrata.theme.words import Words, words_of


def changes_lists(settings: Settings, history: History, names: Collection[str]) -> dict[str, str]:
    """Return the HTML for each of the named versions, which are those that have such a page."""
    words, diagrams = words_of(settings), diagrams_of(settings, names)
    return {
        version.name: f'<div class="ds-changes">{_content(words, history, diagrams, version)}</div>'
        for version in history.versions
        if version.name in names
    }


def _content(
    words: Words, history: History, diagrams: Mapping[str, Mapping[str, Diagram]], version: Listed
) -> str:
    """Return the HTML of a version's list of changes.

    `diagrams` has an entry for each version that has a list of changes.
    """
    html = f"<h1>{escape(words('What changed in {0}', version.title))}</h1>"
    previous = history.previous(version.name)
    if previous is None:
        return html + _note(words("This is the oldest version here, so there is nothing to compare it with."))
    if previous.name not in history.records:
        return html + _note(words("The changes cannot be listed without the sources of {0}.", previous.title))
    lists = _page_lists(words, history, previous.name, version.name)
    if previous.name in diagrams:
        lists["State machines"] = _machine_rows(words, diagrams[previous.name], diagrams[version.name])
    lists = {title: rows for title, rows in lists.items() if rows}
    html += _note(words("Compared with {0}." if lists else "Nothing differs from {0}.", previous.title))
    html += _sections(words, lists)
    if previous.name in diagrams:
        label = escape(words("What changed in {0}", previous.title))
        html += f'<p><a href="../../{quote(previous.name)}/{CHANGES}">{label}</a></p>'
    return html


def _page_lists(words: Words, history: History, old: str, new: str) -> dict[str, list[str]]:
    changes = changes_between(history, old, new)
    label, query = escape(words("Show changes")), f"?compare={quote(old, safe='')}"

    def place(page: Page) -> str:
        return f"<code>/{escape(page.url)}</code>"

    def link(page: Page, folder: str = "../") -> str:
        return f'<a href="{folder}{quote(page.url)}">{escape(page.title)}</a>'

    def comparison(page: Page) -> str:
        return f'<a class="ds-changes__compare" href="../{quote(page.url)}{query}">{label}</a>'

    added = [page for page in changes.added if not page.unlisted]
    moved = [(before, page) for before, page in changes.moved if not page.unlisted]
    removed = [page for page in changes.removed if not page.unlisted]
    changed = [page for _, page in changes.changed if not page.unlisted]
    return {
        "New pages": [f"{link(page)} {place(page)}" for page in added],
        "Moved pages": [f"{link(page)} {place(before)} → {place(page)}" for before, page in moved],
        "Removed pages": [f"{link(page, f'../../{quote(old)}/')} {place(page)}" for page in removed],
        "Changed pages": [f"{link(page)} {place(page)} {comparison(page)}" for page in changed],
    }


def _machine_rows(words: Words, before: Mapping[str, Diagram], after: Mapping[str, Diagram]) -> list[str]:
    rows = []
    for name, new in after.items():
        from docstrata.diagrams.compare import compare

        old = before[name].machine
        difference = compare(old, new.machine)
        if not difference:
            continue
        lines = difference.lines() if old and new.machine else [words("new" if new.machine else "removed")]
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
