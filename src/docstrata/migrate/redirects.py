"""Redirects: those of the client-redirects plugin, and one for each React page."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from docstrata.core import limits
from docstrata.core.findings import Finding
from docstrata.dialects.docusaurus.javascript.values import Function, Unknown
from docstrata.dialects.docusaurus.layout.routes import is_page
from docstrata.migrate.chrome import site_link
from docstrata.migrate.option import Option
from docstrata.sources.model import LATEST, Catalog, Source
from docstrata.sources.versions import release_order

_REACT_PAGE = re.compile(r"(.*?)(?:(?<![^/])index)?(?<!\.test)(?<!\.d)\.[jt]sx?")
_REDIRECT = re.compile(r"""<Redirect\s+to=\{?(?:useBaseUrl\()?["'`]([^"'`$]+)["'`]""")


def old_paths(catalog: Catalog, prefix: str) -> list[str]:
    """The path of every page as Docusaurus served it, with no slash at the end."""
    paths = [page.url for page in catalog.unversioned.pages.values()] if catalog.unversioned else []
    for edition in catalog.editions.values():
        version = edition.version
        names = [f"{name}/" for name in version.aliases if name != LATEST]
        folder = names[0] if names else "" if LATEST in version.aliases else f"{version.name}/"
        paths += [prefix + folder + page.url for page in edition.pages.values()]
    return ["/" + path.removesuffix("/") for path in paths]


def client_redirects(plugin: Option, paths: Sequence[str], call: Callable[..., Any]) -> dict[str, str]:
    found: dict[str, str] = {}
    for item in plugin["fromExtensions"].items("redirects"):
        suffix = "." + item.text("redirects")
        found |= {
            path.rstrip("/") + suffix: path for path in paths if path != "/" and not path.endswith(suffix)
        }
    for item in plugin["toExtensions"].items("redirects"):
        suffix = "." + item.text("redirects")
        found |= {path.removesuffix(suffix): path for path in paths if path.endswith(suffix)}
    create = plugin["createRedirects"]
    for path in paths if create.value else ():
        sources = create.holding(
            call(create.value, path) if isinstance(create.value, Function) else create.value
        )
        if isinstance(sources.value, Unknown):
            sources.text("redirects")
            break
        found |= dict.fromkeys(_sources(sources), path)
    for entry in plugin["redirects"].items("redirects"):
        if entry.keys("redirects") and (target := entry["to"].text("redirects")):
            found |= dict.fromkeys(_sources(entry["from"]), site_link(target, "/"))
    plugin.leave_rest(())
    return found


def _sources(option: Option) -> list[str]:
    items = option.items("redirects") if isinstance(option.value, list) else [option] if option.value else []
    return [site_link(path, "/") for item in items if (path := item.text("redirects"))]


def react_pages(
    files: Iterable[Source], paths: Sequence[str], base_path: str, docs_home: str
) -> tuple[dict[str, str], list[Finding]]:
    redirects, findings = {}, []
    for source in files:
        if not is_page(source.path) or not (match := _REACT_PAGE.fullmatch(source.path)):
            continue
        path = "/" + match[1].removesuffix("/")
        written = _REDIRECT.search(source.text()) if source.size < limits.PAGE_BYTES else None
        target = site_link(written[1], base_path) if written else _nearest(path, paths) or docs_home
        if target != path and (path != "/" or target != docs_home):
            redirects[path] = target
        if not written:
            where = "the docs" if target == path else target
            cause = f"the React page {path} was not carried over; it redirects to {where}"
            mend = f"write it as {source.name.rpartition('.')[0]}.md"
            findings.append(Finding(source.name, 1, cause, rule="react-page", mend=mend))
    return redirects, findings


def _nearest(path: str, paths: Sequence[str]) -> str | None:
    """Within the closest folder that has pages: its own page, else its first, or its newest release's."""
    while path := path.rstrip("/"):
        if path in paths:
            return path
        if below := sorted(
            (other for other in paths if other.startswith(path + "/")), key=lambda p: (p.count("/"), p)
        ):
            numbered = [other for other in below if re.match(r"v?[0-9]+\.[0-9]", other[len(path) + 1 :])]
            return max(numbered, key=lambda other: release_order(other[len(path) + 1 :]), default=below[0])
        path = path.rpartition("/")[0]
    return None
