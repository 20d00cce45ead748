"""Settings for what stands around the pages: top bar, footer, announcement, logo and edit links."""

import posixpath
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from html import unescape
from typing import Any

from docstrata.core import urls
from docstrata.dialects.docusaurus.javascript.values import Function, Unknown
from docstrata.dialects.docusaurus.layout.html_items import words_and_link
from docstrata.migrate.option import Option
from docstrata.sources.model import Edition, first_page

_REPOSITORY = re.compile(r"https://(?:github\.com|gitlab\.com|bitbucket\.org|codeberg\.org)/[^/]+/[^/?#]+")
# Every page has these, or the theme places them itself.
_BUILT_IN = ("docsVersionDropdown", "localeDropdown", "search")
_PAGE = "\0"


@dataclass(frozen=True)
class Targets:
    """What links can name."""

    base_path: str
    prefix: str
    editions: tuple[Edition, ...]
    """The latest first."""
    unversioned: Edition | None


def navbar_links(items: Iterable[Option], targets: Targets) -> list[dict[str, Any]]:
    links = []
    for item in items:
        if not item.keys("navbar") or item["type"].value in _BUILT_IN:
            for key in ("dropdownItemsBefore", "dropdownItemsAfter"):
                if item[key].value:
                    item[key].leave(
                        f"the extra links of {item['type'].value} were not carried over",
                        "add them to `navbar`",
                    )
        elif item["items"].value is not None:
            children = navbar_links(item["items"].items("navbar"), targets)
            own = (
                [link]
                if (item["to"].value or item["href"].value) and (link := _link(item, targets, "navbar"))
                else []
            )
            if children:
                links.append({"label": item["label"].text("navbar") or "More", "items": [*own, *children]})
        elif not _is_repository_icon(item) and (link := _link(item, targets, "navbar")):
            links.append(link)
    return links


def footer_columns(footer: Option, targets: Targets) -> list[dict[str, Any]]:
    """A footer is a list of columns, or one row of links."""
    entries = [entry for entry in footer["links"].items("footer") if entry.keys("footer")]
    groups = [(e["title"].text("footer"), e["items"].items("footer")) for e in entries if "items" in e.value]
    groups.append(("", [entry for entry in entries if "items" not in entry.value]))
    columns = []
    for title, items in groups:
        if links := [
            link for item in items if item.keys("footer") and (link := _link(item, targets, "footer"))
        ]:
            columns.append({"title": title, "items": links})
    return columns


def _link(item: Option, targets: Targets, setting: str) -> dict[str, Any] | None:
    before = len(item.findings)
    html = item["html"].text(setting) or item["value"].text(setting)
    words, link = words_and_link(html)
    label = item["label"].text(setting) or words
    if not label and (alt := re.search(r"""\balt=(["'])([^<>]*?)\1""", html)):
        label = unescape(alt[2])
    label = label or item["aria-label"].text(setting) or item["title"].text(setting)
    href = item["href"].text(setting) or item["to"].text(setting) or link
    if not href:
        href, title = _docs_link(item, targets)
        label = label or title
    if href and label:
        return {"label": label, "href": site_link(href, targets.base_path)}
    if len(item.findings) == before:
        what = repr(label) if label else f"of the type {item['type'].value or 'html'}"
        item.leave(f"the {setting} item {what} was not carried over", f"add a label and href to `{setting}`")
    return None


def _docs_link(item: Option, targets: Targets) -> tuple[str, str]:
    """An item that names a page or a sidebar, which the latest version has if any does."""
    kind = item["type"].text("navbar")
    if kind == "docsVersion":
        return f"/{targets.prefix}", "Docs"
    page_id, sidebar = item["docId"].text("navbar"), item["sidebarId"].text("navbar")
    places = [(e.version.url if index else targets.prefix, e) for index, e in enumerate(targets.editions)]
    mount = item["docsPluginId"].text("navbar") + "/"
    if targets.unversioned and mount in targets.unversioned.mounts:
        places, page_id, sidebar = [("", targets.unversioned)], mount + page_id, mount + sidebar
    for folder, edition in places:
        by_id = [path for path, page in edition.pages.items() if page.id == page_id]
        if path := next(iter(by_id), None) or first_page(edition.sidebars.get(sidebar, ())):
            page = edition.pages[path]
            return f"/{folder}{page.url}", str(page.meta.get("title") or page.id)
    return "", ""


def site_link(href: str, base_path: str) -> str:
    """A full URL, or a path from the site's root."""
    href = href.removeprefix("pathname://")
    if not urls.is_local(href) or href.startswith("#"):
        return href
    return "/" + (href[len(base_path) :] if href.startswith(base_path) else href.lstrip("/"))


def site_html(html: str, base_path: str) -> str:
    """Docusaurus leaves such HTML alone, so its links hold the base path, which the theme would add again."""
    html = re.sub(rf"""(\b(?:href|src)=["']){re.escape(base_path)}""", r"\1/", html)
    return "\n".join(line.strip() for line in html.strip().splitlines())


def footer_html(html: str, base_path: str) -> str:
    """Colours and sizes chosen for the old footer can be unreadable in Material's, which is dark."""

    def plain(style: re.Match[str]) -> str:
        kept = (rule for rule in style[2].split(";") if not re.match(r"\s*(color|font-size)\s*:", rule))
        return f"style={style[1]}{';'.join(kept).strip()}{style[1]}"

    return re.sub(r"""\bstyle=(["'])([^<>]*?)\1""", plain, site_html(html, base_path))


def _is_repository_icon(item: Option) -> bool:
    is_bare = not item["label"].value and not item["html"].value
    return (
        is_bare
        and isinstance(href := item["href"].value, str)
        and bool(_REPOSITORY.fullmatch(href.rstrip("/")))
    )


def repository_settings(navbar_items: list[Option], edit_url: str) -> dict[str, Any]:
    icons = [item["href"].text("repo_url").rstrip("/") for item in navbar_items if _is_repository_icon(item)]
    edited = _REPOSITORY.match(edit_url)
    if not (repo_url := icons[0] if icons else edited[0] if edited else ""):
        return {"edit_uri": edit_url} if edit_url else {}
    # Without `edit_uri`, MkDocs would make up edit links.
    return {"repo_url": repo_url, "edit_uri": edit_url.removeprefix(repo_url + "/")}


def edit_url(docs: Option, docs_dir: str, locale: str, call: Callable[..., Any]) -> str:
    """The URL of the unreleased docs' folder."""
    option = docs["editUrl"]
    if not isinstance(option.value, Function):
        base = option.text("edit_uri")
        start, slashes, path = base.partition("//")
        return base and f"{start}{slashes}{posixpath.normpath(f'{path}/{docs_dir}')}/"
    page = {"version": "current", "versionDocsDirPath": docs_dir, "docPath": _PAGE, "locale": locale}
    url = call(option.value, page | {"permalink": option.value.unknown})
    if isinstance(url, str) and url.endswith(_PAGE) and url.count(_PAGE) == 1:
        return url.removesuffix(_PAGE)
    if url is not None:
        option.report_unknown(url if isinstance(url, Unknown) else option.value.unknown, "edit_uri")
    return ""


def theme_settings(config: Option, has_edit_links: bool) -> dict[str, Any]:
    """Material, set to behave as the classic theme does: a plain top bar, system fonts, two colour modes."""
    theme = config["themeConfig"]
    mode, logo = theme["colorMode"], theme["navbar"]["logo"]
    mode.keys("theme.palette")
    logo.keys("theme.logo")
    palettes = [
        _palette("light", "default", "white", "dark", 7),
        _palette("dark", "slate", "black", "light", 4),
    ]
    if mode["defaultMode"].text("theme.palette") == "dark":
        palettes.reverse()
    unused = [] if mode["respectPrefersColorScheme"].read(bool, "theme.palette") else ["media"]
    if mode["disableSwitch"].read(bool, "theme.palette"):
        palettes, unused = palettes[: 1 if unused else 2], [*unused, "toggle"]
    features = ["navigation.footer", "navigation.indexes", "content.code.copy", "content.tabs.link"]
    values = {
        "name": "material",
        "logo": logo["src"].text("theme.logo").removeprefix("/"),
        "favicon": (config["favicon"].text("theme.favicon") or _icon_tag(config)).removeprefix("/"),
        "font": False,
        "features": features + ["content.action.edit"] * has_edit_links,
        "palette": [
            {key: value for key, value in palette.items() if key not in unused} for palette in palettes
        ],
    }
    return {key: value for key, value in values.items() if value != ""}


def _palette(mode: str, scheme: str, primary: str, other: str, icon: int) -> dict[str, Any]:
    toggle = {"icon": f"material/brightness-{icon}", "name": f"Switch to {other} mode"}
    return {
        "media": f"(prefers-color-scheme: {mode})",
        "scheme": scheme,
        "primary": primary,
        "toggle": toggle,
    }


def _icon_tag(config: Option) -> str:
    """Read around the option, so that the other tags are still reported."""
    tags = config.value.get("headTags")
    for tag in tags if isinstance(tags, list) else ():
        match tag:
            case {"attributes": {"rel": "icon" | "shortcut icon", "href": str(href)}}:
                return str(href)
    return ""
