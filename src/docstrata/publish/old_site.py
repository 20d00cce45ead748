"""Files on the branch that we did not write: those of the site that ours replaces, and everybody else's."""

import re
from html import unescape

from docstrata.core import urls
from docstrata.publish.layout import Layout
from docstrata.publish.snapshot import Snapshot
from docstrata.releases.published import VERSIONS_FILE
from docstrata.site.result import Site

_BY_DOCUSAURUS = re.compile(rb"""<meta[^>]*name=["']?generator["']? content=["']?Docusaurus""")
_BY_MKDOCS = re.compile(
    rb"""<meta[^>]*content=["']?(mkdocs|properdocs|zensical)-([0-9]|ProperDocs)"""
    rb"""|mkdocs_page_name|id=["']?mkdocs[-_]"""
)
REDIRECT = re.compile(rb"""<meta[^>]*http-equiv=["']?refresh""", re.IGNORECASE)
_TITLE = re.compile(rb"<title>([^<]*)</title>")
_DOCUSAURUS_BUNDLE = re.compile(
    r"assets/(js|css)/.*|assets/(images|fonts|ideal-img)/.*[-.][0-9a-f]{7,}\..*"
    r"|(search-index|search-doc|lunr-index)[^/]*\.json|sitemap\.xml|opensearch\.xml"
)
_MKDOCS_BUNDLE = re.compile(
    r"assets/(javascripts|stylesheets)/.*\.min\.(js|css)(\.map)?|search/[^/]*\.js(on)?|sitemap\.xml(\.gz)?"
)
_MKDOCS_MARK = re.compile(r"(.*/|)(?:sitemap\.xml\.gz|search/search_index\.json)")
_FOR_THE_WHOLE_HOST = ("404.html", "sitemap.xml", "sitemap.xml.gz", "robots.txt", "llms.txt")


def docusaurus_build(site: Site, layout: Layout, old: Snapshot) -> set[str]:
    """Return the pages and bundles of a Docusaurus build, if the site's own pages take the place of some."""
    builds = {path.partition("assets/js/")[0] for path in old.files if "/assets/js/" in "/" + path}
    if old.manifest.files or "" not in builds:
        return set()
    unrelated = tuple(builds - set(layout.roots))
    candidates = [path for path in old.files if not path.startswith(unrelated)]
    html = (path for path in candidates if path.endswith(".html"))
    pages = {path for path, content in old.contents.read(html) if _BY_DOCUSAURUS.search(content)}
    if not any(layout.name(path) and {path, path[:-5] + "/index.html"} & site.files.keys() for path in pages):
        return set()
    starts = [(path, root) for path in candidates for root in layout.roots if path.startswith(root)]
    return pages | {path for path, root in starts if _DOCUSAURUS_BUNDLE.fullmatch(path, len(root))}


def mkdocs_build(site: Site, old: Snapshot) -> dict[str, str]:
    """Return the pages and bundles that `mkdocs gh-deploy` made of this site, each with its path in it.

    Its images and downloads stay, as other sites may link to them. So does an MkDocs site that is not ours.
    """
    prefix = site.settings.prefix
    theirs = old.files.keys() - old.owned
    builds = {match[1] for match in map(_MKDOCS_MARK.fullmatch, theirs) if match}
    top = prefix if prefix in builds else ""
    if top not in builds:
        return {}
    other_sites = builds | _mike_sites(old) - {prefix}
    versions = [f"{prefix}{name}/" for entry in old.versions for name in entry.names]
    elsewhere = (*versions, *(folder for folder in other_sites if not top.startswith(folder)))
    inside = {p: p.removeprefix(top) for p in theirs if p.startswith(top) and not p.startswith(elsewhere)}
    pages, titles = set(), []
    for path, content in old.contents.read(path for path in inside if path.endswith(".html")):
        if _BY_MKDOCS.search(content):
            pages.add(path)
            titles += [
                unescape(title.decode(errors="replace")).strip() for title in _TITLE.findall(content)[:1]
            ]
    name = site.settings.config.get("site_name", str, "")
    has_our_name = any(title == name or title.endswith(f" - {name}") for title in titles)
    if not (has_our_name and top == prefix) and not _mostly_ours(site, {inside[path] for path in pages}):
        return {}
    return {path: rest for path, rest in inside.items() if path in pages or _MKDOCS_BUNDLE.fullmatch(rest)}


def made_up_files(site: Site) -> set[str]:
    """Return what the site has for want of something better. It gives way to what others put there."""
    extras = {path for path in _FOR_THE_WHOLE_HOST if path not in site.catalog.static}
    return extras | set(map(urls.file_of, site.redirects))


def leftovers(layout: Layout, old: Snapshot, paths: set[str]) -> set[str]:
    """Of others' files, return those that an earlier generator left within our prefix."""
    homes = {root + layout.prefix for root in layout.roots}
    other_sites = tuple(top for top in _mike_sites(old) if not any(home.startswith(top) for home in homes))
    inside = {path for path in paths if layout.name(path) and not path.startswith(other_sites)}
    sitemaps = {path for path in inside if path.startswith("sitemap.xml")}
    contents = old.contents.read(inside - sitemaps)
    return sitemaps | {path for path, html in contents if _BY_MKDOCS.search(html) or REDIRECT.search(html)}


def _mike_sites(old: Snapshot) -> set[str]:
    return {path.removesuffix(VERSIONS_FILE) for path in old.files if path.endswith("/" + VERSIONS_FILE)}


def _mostly_ours(site: Site, pages: set[str]) -> bool:
    """Tell whether one of our versions has most of these pages, apart from those that every site has."""
    pages = pages - {"index.html", "404.html"}
    folders = (f"{site.settings.prefix}{entry.name}/" for entry in site.versions)
    return any(sum(folder + page in site.files for page in pages) * 2 > len(pages) for folder in folders)
