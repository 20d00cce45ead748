"""Reports every key of a config that nothing has asked for, so that none is dropped silently."""

from collections.abc import Iterator

from docstrata.core.findings import Finding
from docstrata.dialects.docusaurus.javascript.values import Place, Record
from docstrata.migrate.option import Option, Reading

_GROUPS = {
    "these settings are not needed, as they only steer Docusaurus' own build": """
        baseUrlIssueBanner customFields debug future githubHost githubPort organizationName projectName
        storage svgr webpack anonymizeIP additionalLanguages mdx1Compat onInlineAuthors onInlineTags
        onUntruncatedBlogPosts""",
    "these settings give way to `docstrata links check` and to the errors of `docstrata build`": """
        hooks onBrokenAnchors onBrokenLinks onBrokenMarkdownLinks onDuplicateRoutes""",
    "these settings give way to the built-in search": "algolia typesense",
    "these settings give way to `edit_uri`, from which the edit links of all pages follow": "editUrl",
    "these settings give way to Material's layout and looks": """
        activeBasePath activeBaseRegex alt aria-label autoCollapseSidebarCategories badge blog
        blogSidebarCount blogSidebarTitle className darkTheme docs dropdownActiveClassDisabled height
        hideableSidebar id position rel sidebar style target theme titleDelimiter versionPersistence width""",
}
_GROUP_OF = {key: cause for cause, keys in _GROUPS.items() for key in keys.split()}
_SAME_HERE = {
    "mermaid": True,
    "emoji": True,
    "admonitions": True,
    "isCloseable": True,
    "sidebarCollapsible": True,
    "translate": True,
    "direction": "ltr",
    "calendar": "gregory",
    "sortPosts": "descending",
    "tagsBasePath": "tags",
    "archiveBasePath": "archive",
    "pageBasePath": "page",
    "authorsMapPath": "authors.yml",
    "routeBasePath": "/",
    "id": "default",
    "editCurrentVersion": False,
    "editLocalizedFiles": False,
    "noIndex": False,
    "prependBaseUrlToHref": False,
    "showLastUpdateAuthor": False,
    "showLastUpdateTime": False,
    "showReadingTime": False,
    "xslt": False,
}
"""Values that say what docstrata does in any case."""
_MENDS = {
    "clientModules": "put the script in `static`, and name it in `extra_javascript`",
    "direction": "Material takes the direction from the language, or from `theme.direction`",
    "dropdownItemsAfter": "add the links to `navbar`",
    "dropdownItemsBefore": "add the links to `navbar`",
    "noIndex": "give the version `hidden: true`, or its pages `unlisted: true`",
    "sidebarItemsGenerator": "list the entries in the sidebars file",
    "ssrTemplate": "override Material's templates in `theme.custom_dir`",
}


def leftovers(config: Option) -> list[Finding]:
    """Return one finding for each key whose loss readers may notice, and one for each group of the others."""
    own: dict[str, tuple[Place, list[str]]] = {}
    grouped: dict[str, tuple[Place, list[str]]] = {}
    for path, place, value in _unasked(config.value, (), config.reading, set()):
        key = path[-1]
        is_stock_component = (
            isinstance(value, str) and value.startswith("@theme/") and key.endswith("Component")
        )
        if value in (None, "", [], {}) or is_stock_component or _SAME_HERE.get(key, ...) == value:
            continue
        table, label = (grouped, _GROUP_OF[key]) if key in _GROUP_OF else (own, ".".join(path))
        table.setdefault(label, (place, []))[1].append(".".join(path[-2:]))
    findings = [
        place.finding(f"{name} was not carried over", "left", _MENDS.get(name.rpartition(".")[2], ""))
        for name, (place, _) in own.items()
    ]
    for cause, (place, names) in grouped.items():
        findings.append(place.finding(f"{cause}: {', '.join(dict.fromkeys(names))}", "left", severity="note"))
    return findings


def _unasked(
    value: object, path: tuple[str, ...], reading: Reading, seen: set[int]
) -> Iterator[tuple[tuple[str, ...], Place, object]]:
    if id(value) in reading.settled or id(value) in seen or not isinstance(value, list | Record):
        return
    seen.add(id(value))
    if isinstance(value, list):
        # A preset's options go by their own names, and a plugin's by the plugin's.
        if path == ("presets",):
            path = ()
        elif path in (("plugins",), ("themes",)) and value and isinstance(value[0], str) and len(value) == 2:
            path = (value[0].rpartition("/")[2],) if isinstance(value[1], dict) else path
        for item in value:
            yield from _unasked(item, path, reading, seen)
        return
    for key, item in value.items():
        if (id(value), key) in reading.asked:
            yield from _unasked(item, (*path, key), reading, seen)
        else:
            yield (*path, key), value.places.get(key, value.place), item
