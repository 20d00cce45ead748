"""Redirect pages, and the redirects that the `redirects` setting asks for."""

import json
from collections.abc import Callable, Iterable, Mapping
from html import escape
from urllib.parse import quote

from docstrata.core import urls
from docstrata.core.settings import Settings
from docstrata.sources.model import LATEST


def with_chosen_redirects(
    settings: Settings, redirects: dict[str, str], served: Callable[[], Iterable[str]]
) -> dict[str, str]:
    """Add those of the `redirects` setting. `served` gives each URL at which a page is served."""
    chosen = _chosen(settings)
    rules = {source: chosen.pop(source) for source in list(chosen) if "*" in source}
    if rules:
        destinations = redirects | {url: url for url in served()}
        redirects = _by_rules(rules, destinations, f"{settings.prefix}{LATEST}/") | redirects
    return redirects | chosen


def redirect_page(source: str, target: str) -> str:
    """Return a page that redirects. It keeps the query and the fragment, unless the target has its own."""
    if urls.is_local(target):
        path, suffix = urls.cut(target)
        target = quote(urls.relative(path, source)) + suffix
    literal = json.dumps(target).replace("<", "\\u003c")
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>Redirecting</title>'
        f"<script>var to=new URL({literal},location);to.search||=location.search;to.hash||=location.hash;"
        "location.replace(to)</script>"
        f'<noscript><meta http-equiv="refresh" content="0; url={escape(target)}"></noscript>'
        f'<link rel="canonical" href="{escape(target)}">'
        f'<a href="{escape(target)}">This page has moved.</a></html>\n'
    )


def _by_rules(rules: Mapping[str, str], destinations: Mapping[str, str], latest: str) -> dict[str, str]:
    """Return one redirect for each URL that a rule's target matches.

    `destinations` says where each URL ends.
    """
    redirects = {}
    for source, target in rules.items():
        path, suffix = urls.cut(target)
        before, _, after = path.removesuffix("/").partition("*")
        ending = source.removesuffix("/").partition("*")[2]
        for url, destination in destinations.items():
            # Old URLs had no `latest`, so only a rule that names it matches its pages.
            if not url.startswith(before) or (url.startswith(latest) and not before.startswith(latest)):
                continue
            rest = url.removeprefix(before).removesuffix("/")
            if rest.endswith(after) and not (ending and (not rest or rest.endswith(ending))):
                start = source.replace("*", rest.removesuffix(after)).removesuffix("/")
                redirects[_as_page(start)] = destination + suffix
    return redirects


def _chosen(settings: Settings) -> dict[str, str]:
    section = settings.options.section("redirects")
    chosen = {}
    for source in section.values:
        target = section.get(source, str, "")
        if not urls.is_local(target) and not target.startswith(("https://", "http://")):
            raise section.error(source, "must lead to a path of the site, or to an http or https URL")
        path, suffix = urls.cut(target)
        if "*" in str(source) and not (
            str(source).count("*") == path.count("*") == 1 and urls.is_local(target)
        ):
            raise section.error(source, "must have one `*`, and lead to a path of the site with one `*`")
        start = _as_page(str(source))
        end = _as_page(path) + suffix if urls.is_local(target) else target
        if start.startswith("../") or end.startswith("../") or not urls.is_local(str(source)):
            raise section.error(source, "leads out of the site")
        chosen[start] = end
    return chosen


def _as_page(path: str) -> str:
    path = urls.join("", path.lstrip("/"))
    suffix = path.rpartition("/")[2].partition(".")[2].rpartition(".")[2]
    return path if not path or path.endswith("/") or suffix.isalpha() else path + "/"
