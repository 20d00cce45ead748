"""Files on the branch that we did not write: those of the site that ours replaces, and everybody else's."""

import re

from docstrata.core import urls
from docstrata.engine.result import Site
from docstrata.publish.layout import Layout
from docstrata.publish.snapshot import Snapshot
from docstrata.releases.published import VERSIONS_FILE

_BY_DOCUSAURUS = re.compile(rb"""<meta[^>]*name=["']?generator["']? content=["']?Docusaurus""")
_GENERATED = re.compile(
    rb"""<meta[^>]*(name=["']?generator["']? content=["']?(mkdocs|properdocs|zensical)"""
    rb"""|http-equiv=["']?refresh)""",
    re.IGNORECASE,
)
_BUNDLE = re.compile(
    r"assets/(js|css)/.*|assets/(images|fonts|ideal-img)/.*[-.][0-9a-f]{7,}\..*"
    r"|(search-index|search-doc|lunr-index)[^/]*\.json|sitemap\.xml|opensearch\.xml"
)
_FOR_THE_WHOLE_HOST = ("404.html", "sitemap.xml", "sitemap.xml.gz", "robots.txt", "llms.txt")


def docusaurus_build(site: Site, layout: Layout, old: Snapshot) -> set[str]:
    """The pages and bundles of a Docusaurus build, if the site's own pages take the place of some."""
    builds = {path.partition("assets/js/")[0] for path in old.files if "/assets/js/" in "/" + path}
    if old.manifest.files or "" not in builds:
        return set()
    unrelated = tuple(builds - set(layout.roots))
    candidates = [path for path in old.files if not path.startswith(unrelated)]
    html = (path for path in candidates if path.endswith(".html"))
    pages = {path for path, content in old.read(html) if _BY_DOCUSAURUS.search(content)}
    if not any(layout.name(path) and {path, path[:-5] + "/index.html"} & site.files.keys() for path in pages):
        return set()
    starts = [(path, root) for path in candidates for root in layout.roots if path.startswith(root)]
    return pages | {path for path, root in starts if _BUNDLE.fullmatch(path, len(root))}


def made_up_files(site: Site) -> set[str]:
    """What the site has only for want of something better. It gives way to what others put there."""
    extras = {path for path in _FOR_THE_WHOLE_HOST if path not in site.catalog.static}
    return extras | set(map(urls.file_of, site.redirects))


def leftovers(layout: Layout, old: Snapshot, paths: set[str]) -> set[str]:
    """Of others' files, those that an earlier generator left within our prefix, which need no sparing."""
    lists = {path.removesuffix(VERSIONS_FILE) for path in old.files if path.endswith("/" + VERSIONS_FILE)}
    homes = {root + layout.prefix for root in layout.roots}
    other_sites = tuple(folder for folder in lists if not any(home.startswith(folder) for home in homes))
    inside = {path for path in paths if layout.name(path) and not path.startswith(other_sites)}
    sitemaps = {path for path in inside if path.startswith("sitemap.xml")}
    return sitemaps | {path for path, content in old.read(inside - sitemaps) if _GENERATED.search(content)}
