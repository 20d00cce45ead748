"""An upgrade as Markdown, for release notes."""

from collections.abc import Mapping, Sequence
from urllib.parse import quote

from docstrata.core.settings import Settings
from docstrata.history.markdown import destination, escaped
from docstrata.history.sections.upgrade import PageChanges, Upgrade
from docstrata.sources.model import Listed


def release_notes(
    settings: Settings, old: Listed, new: Listed, upgrade: Upgrade, machines: Mapping[str, Sequence[str]]
) -> str:
    """Write what the upgrade page lists. `machines` has the lines about each state machine, by its title."""
    docs = (settings.site_url or "/") + quote(settings.prefix)
    before, after = (f"{docs}{quote(version.name)}/" for version in (old, new))
    comparison = f"?compare={quote(old.name, safe='')}"
    groups = {
        "Removed": [_page(changes, before, "") for changes in upgrade.removed],
        "Changed": [_page(changes, after, comparison) for changes in upgrade.changed],
        "New": [_page(changes, after, "") for changes in upgrade.added],
        "State machines": [
            _item(escaped(title), [*map(escaped, lines)]) for title, lines in machines.items()
        ],
    }
    blocks = [f"## {title}\n\n" + "\n".join(items) for title, items in groups.items() if items]
    heading = f"# From {escaped(old.title)} to {escaped(new.title)}"
    return "\n\n".join([heading, *(blocks or ["Nothing differs."])])


def _page(changes: PageChanges, folder: str, query: str) -> str:
    url = folder + quote(changes.page.url) + query
    rows = []
    for part in changes.parts:
        title = "Top of the page" if part.owner is None else part.label
        rows.append(_link(title, f"{url}#{quote(part.anchor)}" if part.anchor else url))
    link = _link(changes.page.title or changes.page.url, url)
    return _item(f"{link} (the whole page)" if changes.is_whole else link, rows)


def _link(text: str, url: str) -> str:
    return f"[{escaped(text)}]({destination(url)})"


def _item(text: str, children: Sequence[str]) -> str:
    return "\n    - ".join([f"- {text}", *children])
