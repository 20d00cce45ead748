"""Works out the settings for what stands around the pages: top bar, footer, announcement and edit links."""

import posixpath
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from html import escape, unescape

from docstrata.core import urls
from docstrata.dialects.docusaurus.javascript.values import Function, Unknown
from docstrata.dialects.docusaurus.layout.html_items import words_and_link
from docstrata.migrate.option import Option
from docstrata.sources.model import Edition, first_page

_REPOSITORY = re.compile(r"https://(?:github\.com|gitlab\.com|bitbucket\.org|codeberg\.org)/[^/]+/[^/?#]+")
# Every page has these, or the theme places them itself.
_BUILT_IN = ("docsVersionDropdown", "localeDropdown", "search")
_ANCHOR = re.compile(r"<a\s(?>[^<]++|<(?!/?a\b))*+</a>")
_PAGE = "\0"


@dataclass(frozen=True)
class Targets:
    """This holds the pages and sidebars that links can name."""

    base_path: str
    prefix: str
    editions: tuple[Edition, ...]
    """The versions, with the latest first."""
    unversioned: Edition | None


def navbar_links(items: Iterable[Option], targets: Targets) -> list[dict[str, object]]:
    links: list[dict[str, object]] = []
    for item in items:
        if not item.keys("navbar") or item["type"].value in _BUILT_IN:
            continue
        if item["items"].value is not None:
            children = navbar_links(item["items"].items("navbar"), targets)
            own = _links(item, targets, "navbar") if item["to"].value or item["href"].value else []
            # A menu that only repeats the bar's links stood in for them on narrow screens.
            if any(child not in links for child in children):
                links.append({"label": item["label"].text("navbar") or "More", "items": [*own, *children]})
        elif not _is_repository_icon(item) and not _is_rule(item):
            links += _links(item, targets, "navbar")
    return links


def footer_columns(footer: Option, targets: Targets) -> list[dict[str, object]]:
    """Return the footer's columns. Docusaurus takes a list of columns, or one row of links."""
    entries = [entry for entry in footer["links"].items("footer") if entry.keys("footer")]
    groups = [(e["title"].text("footer"), e["items"].items("footer")) for e in entries if "items" in e.value]
    groups.append(("", [entry for entry in entries if "items" not in entry.value]))
    columns: list[dict[str, object]] = []
    for title, items in groups:
        links = [link for item in items if item.keys("footer") for link in _links(item, targets, "footer")]
        if links:
            columns.append({"title": title, "items": links} if title else {"items": links})
    return columns


def _links(item: Option, targets: Targets, setting: str) -> list[dict[str, object]]:
    """Return the links of a navbar or footer item.

    An item is one link, unless it is HTML: that may hold several, or in the footer only words.
    """
    findings_before = len(item.reading.findings)
    html = item["html"].text(setting) or item["value"].text(setting)
    href = item["href"].text(setting) or item["to"].text(setting)
    label = item["label"].text(setting)
    found: list[dict[str, object]] = []
    for piece in ([] if href else _ANCHOR.findall(html)) or [html]:
        words, link = words_and_link(piece)
        link, title = (href or link, "") if href or link else _docs_link(item, targets)
        words = label or words or _icon_name(item, piece, link) or title
        if words and link:
            found.append({"label": words, "href": site_link(link, targets.base_path)})
        elif words and html and setting == "footer":
            found.append({"label": words})
    if not found:
        item.settle()
    if not found and len(item.reading.findings) == findings_before:
        what = repr(label) if label else f"of the type {item['type'].value or 'html'}"
        item.leave(f"the {setting} item {what} was not carried over", f"add a label and href to `{setting}`")
    return found


def _icon_name(item: Option, html: str, href: str) -> str:
    """Name a link that shows only an icon: by its text for screen readers, else by its host."""
    name = item["aria-label"].text("navbar") or item["title"].text("navbar")
    if not name and (host := re.match(r"https?://(?:www\.)?([^/?#]+)", href)):
        return host[1]
    alt = re.search(r"""\balt=(["'])([^<>]*?)\1""", html)
    return name or (unescape(alt[2]) if alt else "")


def _docs_link(item: Option, targets: Targets) -> tuple[str, str]:
    """Resolve an item that names a page or a sidebar, in the latest version that has it."""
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
    """Return a link as a full URL, or as a path from the site's root."""
    href = href.removeprefix("pathname://")
    if not urls.is_local(href) or href.startswith("#"):
        return href
    return "/" + (href[len(base_path) :] if href.startswith(base_path) else href.lstrip("/"))


def site_html(html: str, base_path: str) -> str:
    """Take the base path out of the links in some HTML.

    Docusaurus leaves such HTML alone, so its links hold the base path, which the theme would add again.
    """
    html = re.sub(rf"""(\b(?:href|src)=["']){re.escape(base_path)}""", r"\1/", html)
    return "\n".join(line.strip() for line in html.strip().splitlines())


def footer_html(footer: Option, base_path: str) -> str:
    """Return the footer's logo and copyright.

    The old footer's colours can be unreadable in Material's dark one.
    """
    html, logo = footer["copyright"].text("copyright"), footer["logo"]
    if logo.keys("copyright") and (
        source := logo["srcDark"].text("copyright") or logo["src"].text("copyright")
    ):
        logo["src"].settle()
        alt, href = escape(logo["alt"].text("copyright")), logo["href"].text("copyright")
        image = f'<img src="{escape(site_link(source, base_path))}" alt="{alt}" style="height: 2rem">'
        html = (f'<a href="{escape(href)}">{image}</a>' if href else image) + f"<br>{html}"

    def plain(style: re.Match[str]) -> str:
        kept = (rule for rule in style[2].split(";") if not re.match(r"\s*(color|font-size)\s*:", rule))
        return f"style={style[1]}{';'.join(kept).strip()}{style[1]}"

    return re.sub(r"""\bstyle=(["'])([^<>]*?)\1""", plain, site_html(html, base_path))


def _is_rule(item: Option) -> bool:
    """Tell whether an item is only a line between the others."""
    return isinstance(html := item["value"].value, str) and bool(re.fullmatch(r"\s*<hr\b[^<>]*>\s*", html))


def _is_repository_icon(item: Option) -> bool:
    is_bare = not item["label"].value and not item["html"].value
    return (
        is_bare
        and isinstance(href := item["href"].value, str)
        and bool(_REPOSITORY.fullmatch(href.rstrip("/")))
    )


def repository_settings(navbar_items: list[Option], edit_url: str) -> dict[str, object]:
    icons = [item["href"].text("repo_url").rstrip("/") for item in navbar_items if _is_repository_icon(item)]
    edited = _REPOSITORY.match(edit_url)
    if not (repo_url := icons[0] if icons else edited[0] if edited else ""):
        return {"edit_uri": edit_url} if edit_url else {}
    # Without `edit_uri`, MkDocs would make up edit links.
    return {"repo_url": repo_url, "edit_uri": edit_url.removeprefix(repo_url + "/")}


def edit_url(docs: Option, docs_dir: str, locale: str, call: Callable[..., object]) -> str:
    """Return the URL of the unreleased docs' folder."""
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
