"""Writes `<Tabs>` and `<TabItem>` as pymdownx.tabbed does in its alternate style."""

from html import escape
from typing import NamedTuple

from docstrata.dialects.docusaurus.mdx.context import Page
from docstrata.dialects.docusaurus.mdx.element import Element, Written, join
from docstrata.dialects.docusaurus.mdx.html import as_blocks
from docstrata.dialects.docusaurus.mdx.values import as_html, as_text

_MOST_TABS = 20
"""The number of tabs in a set for which Material's style sheet has rules."""


class Tab(NamedTuple):
    label: str
    """The tab's label, as HTML."""
    content: str
    value: str = ""
    is_default: bool = False


def write_tabs(element: Element) -> str:
    props = element.props
    items = [c.element for c in element.children if isinstance(c, Written) and c.component == "TabItem"]
    others = join(c for c in element.children if isinstance(c, str) or c.component != "TabItem").strip()
    values = props.get("values")
    entries = [entry for entry in values if isinstance(entry, dict)] if isinstance(values, list) else []
    labels = {as_text(entry.get("value")): entry.get("label") for entry in entries}
    default = as_text(props.get("defaultValue"))
    tabs = []
    for item in items:
        value = as_text(item.props.get("value"))
        label = as_html(labels.get(value) or item.props.get("label") or value)
        is_default = value == default if default else bool(item.props.get("default"))
        tabs.append(Tab(label, as_blocks(item.inner), value, is_default))
    positions = {value: position for position, value in enumerate(labels)}
    tabs.sort(key=lambda tab: positions.get(tab.value, len(positions)))
    group = as_text(props.get("groupId"))
    query = group if props.get("queryString") is True else as_text(props.get("queryString"))
    return others + tab_sets(element.file.page, tabs, group, query)


def tab_sets(page: Page, tabs: list[Tab], group: str = "", query: str = "") -> str:
    """Write a group of tabs.

    `query` is the parameter in the page's URL that holds the value of the chosen tab.
    """
    starts = range(0, len(tabs), _MOST_TABS)
    return "".join(_tab_set(page, tabs[start : start + _MOST_TABS], group, query) for start in starts)


def _tab_set(page: Page, tabs: list[Tab], group: str, query: str) -> str:
    number = page.count("tabs")
    chosen = next((tab for tab in tabs if tab.is_default), tabs[0])
    inputs = labels = blocks = ""
    for position, tab in enumerate(tabs, 1):
        anchor = f"__tabbed_{number}_{position}"
        page.anchors.add(anchor)
        value = query and f' value="{escape(tab.value)}"'
        checked = "checked " if tab is chosen else ""
        inputs += f'<input {checked}id="{anchor}" name="__tabbed_{number}" type="radio"{value}>'
        labels += f'<label for="{anchor}">{tab.label}</label>'
        blocks += f'<div class="tabbed-block">\n{tab.content}</div>\n'
    facts = (group and f' data-group="{escape(group)}"') + (query and f' data-query="{escape(query)}"')
    return (
        f'<div class="tabbed-set tabbed-alternate" data-tabs="{number}:{len(tabs)}"{facts}>{inputs}'
        f'<div class="tabbed-labels">{labels}</div>\n<div class="tabbed-content">\n{blocks}</div>\n</div>\n'
    )
