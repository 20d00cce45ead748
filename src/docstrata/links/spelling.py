"""How a link has to be written to reach a page or a file."""

from urllib.parse import quote

from docstrata.core import urls
from docstrata.links.addresses import Address, SiteMap
from docstrata.links.candidates import Target, source_path_of
from docstrata.links.model import LinkUse, Spelling


def spell(sitemap: SiteMap, use: LinkUse, target: Target, anchor: str) -> Spelling:
    """Write a link anew. Within a version it is relative, so that it holds in the next release too."""
    written = Address.of(use.link.destination).with_anchor(anchor)
    is_served = urls.file_of(sitemap.url_of(target.key, None) + target.url) in sitemap.site.files
    full = str(written._replace(path=_absolute_path(sitemap, use, target, written))) if is_served else ""
    if target.key != use.key or (use.is_rooted and is_served and not sitemap.is_versioned(use.key)):
        return Spelling.same(full)
    source_path = source_path_of(sitemap, use)
    if source_path is None:
        return Spelling.same("")

    def relative(path: str) -> str:
        return str(written._replace(origin="", path=_quoted(path)))

    by_url = urls.relative(target.url, use.page.url if use.page else "")
    by_file = urls.relative(target.path, source_path)
    is_docusaurus = sitemap.site.settings.dialect == "docusaurus"
    # Docusaurus seeks a path that starts with no dot from the version's root as well.
    needs_dot = written.path.startswith("./") or (is_docusaurus and "/" in source_path)
    if needs_dot and not by_file.startswith("."):
        by_file = "./" + by_file
    edition = sitemap.sources_of(target.key)
    if edition is None or target.path in edition.generated or (is_docusaurus and not use.page):
        by_file = by_url  # The target has no source file, or the link is a sidebar's, which is a URL.
    html = relative(by_url) if is_served else ""
    if is_docusaurus and target.page is None:
        html = relative(by_file)  # There, the build finds the files that HTML names, too.
    return Spelling(
        markdown=relative(by_file),
        html=html,
        full=full if written.origin else "",
    )


def _absolute_path(sitemap: SiteMap, use: LinkUse, target: Target, written: Address) -> str:
    keeps_folder = target.folder is not None and target.key != use.key
    url = f"{target.folder if keeps_folder else sitemap.url_of(target.key, None)}{target.url}"
    if sitemap.site.settings.dialect == "docusaurus" and not written.origin:
        # There, an absolute path starts at the language's root.
        path = "/" + url.removeprefix(sitemap.root_of(sitemap.url_of(use.key, None)))
    else:
        path = sitemap.base + url
    if target.page and not written.path.endswith("/"):
        path = path.removesuffix("/") or "/"
    return _quoted(path)


def _quoted(path: str) -> str:
    return quote(path, safe="/@+~")
