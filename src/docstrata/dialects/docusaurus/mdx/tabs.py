"""`<Tabs>` and `<TabItem>`, as pymdownx.tabbed writes them in its alternate style."""

from html import escape

from docstrata.dialects.docusaurus.mdx.element import Element, Written, join
from docstrata.dialects.docusaurus.mdx.html import as_blocks
from docstrata.dialects.docusaurus.mdx.values import as_html, as_text

_MOST_TABS = 20
"""Material's style sheet has a rule for each position, up to this one."""


def write_tabs(element: Element) -> str:
    items = [c.element for c in element.children if isinstance(c, Written) and c.component == "TabItem"]
    others = join(c for c in element.children if isinstance(c, str) or c.component != "TabItem").strip()
    values = element.props.get("values")
    entries = [entry for entry in values if isinstance(entry, dict)] if isinstance(values, list) else []
    listed = {as_text(entry.get("value")): (n, entry.get("label")) for n, entry in enumerate(entries)}
    items.sort(key=lambda item: listed.get(_value(item), (len(entries), None))[0])
    labels = [
        as_html(listed.get(_value(item), (0, None))[1] or item.props.get("label") or _value(item))
        for item in items
    ]
    sets = (
        _tab_set(element, items[first : first + _MOST_TABS], labels[first : first + _MOST_TABS])
        for first in range(0, len(items), _MOST_TABS)
    )
    return others + "".join(sets)


def _value(item: Element) -> str:
    return as_text(item.props.get("value"))


def _tab_set(tabs: Element, items: list[Element], labels: list[str]) -> str:
    page, default = tabs.file.page, as_text(tabs.props.get("defaultValue"))
    number = page.count("tabs")
    ids = [f"__tabbed_{number}_{position}" for position in range(1, len(items) + 1)]
    page.anchors.update(ids)
    chosen = next(
        (i for i in items if (_value(i) == default if default else i.props.get("default"))), items[0]
    )
    inputs = "".join(
        f'<input {"checked " * (item is chosen)}id="{anchor}" name="__tabbed_{number}" type="radio">'
        for item, anchor in zip(items, ids, strict=True)
    )
    titles = "".join(
        f'<label for="{anchor}">{label}</label>' for anchor, label in zip(ids, labels, strict=True)
    )
    blocks = "".join(f'<div class="tabbed-block">\n{as_blocks(item.inner)}</div>\n' for item in items)
    group = as_text(tabs.props.get("groupId"))
    group = group and f' data-group="{escape(group)}"'
    return (
        f'<div class="tabbed-set tabbed-alternate" data-tabs="{number}:{len(items)}"{group}>{inputs}'
        f'<div class="tabbed-labels">{titles}</div>\n<div class="tabbed-content">\n{blocks}</div>\n</div>\n'
    )
