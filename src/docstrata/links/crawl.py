"""`links crawl`: LinkChecker's view of what a host serves, told in our findings.

LinkChecker is under the GPL, so it only ever runs as a process of its own.
"""

import csv
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote, urljoin

from docstrata.core.findings import Failure, Finding, Severity
from docstrata.core.progress import Progress
from docstrata.links import reach
from docstrata.links.addresses import Address, SiteMap, has_anchor, host_of
from docstrata.links.languages import as_one
from docstrata.links.loopback import served
from docstrata.links.model import Fault, LinkUse, Problem, uses_of
from docstrata.links.options import LinkOptions, read_options
from docstrata.links.tracing import trace
from docstrata.site.result import Site

_DEPTH = 50
"""The most links to follow from the start. A server can make up pages without end."""
_CONFIG = """\
[checking]
threads={threads}
timeout={timeout}
recursionlevel={depth}
maxrequestspersecond={rate}
maxfilesizedownload=20000000
robotstxt=0
resultcachesize=10000000
[output]
status=0
verbose=1
log=csv
[csv]
encoding=utf-8
parts=urlname,parentname,base,result,warningstring,valid,url
"""


@dataclass(frozen=True)
class _Visit:
    """A URL that LinkChecker found fault with. It names only the first page on which it saw the URL."""

    url: str
    parent: str
    rule: str
    cause: str
    severity: Severity


def crawl(site: Site, start: str | None, anchors: bool, progress: Progress) -> tuple[list[Fault], int]:
    """Crawl the host at `start`, or the built site. Return the findings, and how many URLs were seen."""
    site = as_one(site)
    sitemap, options = SiteMap(site), read_options(site.settings)
    with nullcontext(start) if start else served(sitemap) as address:
        root = _root_of(address, sitemap)
        # The version selector is a script, and some pages are in no navigation: nothing links to those.
        editions = site.editions.values()
        seeds = [e.version.url + page.url for e in editions for page in e.pages] if address == root else []
        seeds = [address, *(root + quote(seed) for seed in seeds)]
        total = sum(name.endswith(".html") for name in site.files)
        rows = []
        for row in _run(seeds, options, anchors, is_local=not start):
            rows.append(row)
            progress("Crawling", len(rows), max(total, len(rows) + 1))
    visits = [visit for row in rows if (visit := _visit(row, options))]
    if failed := next((visit for visit in visits if visit.url == address and not visit.parent), None):
        raise Failure(f"cannot crawl {address}: {failed.cause}")
    return _faults(sitemap, root, visits), len(rows)


def _root_of(address: str, sitemap: SiteMap) -> str:
    """Return the site's root on the crawled host: under its own base path, or else where the user points."""
    parts = Address.of(address)
    is_below = (parts.path + "/").startswith(sitemap.site.settings.base_path) and (
        sitemap.base != "/" or sitemap.follow(unquote(parts.path[1:]))
    )
    return parts.origin + (
        sitemap.site.settings.base_path if is_below else parts.path.removesuffix("/") + "/"
    )


def _run(seeds: list[str], options: LinkOptions, anchors: bool, is_local: bool) -> Iterator[dict[str, str]]:
    """Run LinkChecker from these URLs, and give each row of its report as it comes."""
    host = options.of_host(host_of(seeds[0]))
    rate = 100_000 if is_local or not host.interval else max(1, round(1 / host.interval))
    threads, timeout = 2 if is_local else host.concurrency, max(1, round(options.timeout))
    with tempfile.TemporaryDirectory(prefix="docstrata-") as folder, tempfile.TemporaryFile() as errors:
        config, urls = Path(folder, "linkcheckerrc"), Path(folder, "urls")
        config.write_text(
            _CONFIG.format(threads=threads, timeout=timeout, depth=_DEPTH, rate=rate)
            + "[AnchorCheck]\n" * anchors
        )
        urls.write_text("\n".join(seeds), encoding="utf-8")
        command = [
            sys.executable,
            "-P",
            "-m",
            "docstrata.links.fenced_linkchecker",
            seeds[0],
            "anchors" * anchors,
            "-f",
            str(config),
            "--stdin",
        ]
        command += [f"--ignore-url={pattern.pattern}" for pattern in options.ignore]
        home = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME"), folder)
        env = {**os.environ, **home, "no_proxy": "*", "LANGUAGE": "en", "PYTHONUTF8": "1"}
        with (
            urls.open("rb") as stdin,
            subprocess.Popen(
                command,
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=errors,
                env=env,
                encoding="utf-8",
                errors="replace",
            ) as process,
        ):
            try:
                csv.field_size_limit(1 << 30)
                reader = csv.DictReader(process.stdout or (), delimiter=";", restval="")
                yield from reader
            except BaseException:
                process.kill()
                raise
        if process.returncode not in (0, 1) or reader.line_num < 2:
            errors.seek(0)
            words = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise Failure(f"LinkChecker failed with exit code {process.returncode}: {words}")


def _visit(row: dict[str, str], options: LinkOptions) -> _Visit | None:
    url, result = row["urlname"], row["result"]
    with suppress(ValueError):
        url = urljoin(urljoin(row["parentname"], row["base"]), url)
    if row["valid"] == "True":
        is_missing = "Anchor `" in row["warningstring"] and not has_anchor(
            frozenset(), Address.of(url).anchor
        )
        if is_missing and ":~:" not in url and not options.ignores_anchor(url):
            return _Visit(url, row["parentname"], "broken-anchor", "no such anchor", "error")
        return None
    if reach.PrivateAddress.__name__ in result:
        return _Visit(url, row["parentname"], "unknown-link", "it redirects to a private address", "note")
    if status := re.match(r"\d{3}\b", result):
        is_gone = status[0] in ("404", "410")
        return _Visit(
            url,
            row["parentname"],
            "broken-link" if is_gone else "unknown-link",
            f"HTTP {status[0]}",
            "error" if is_gone else "note",
        )
    return _Visit(url, row["parentname"], "unknown-link", result.partition(":")[0], "note")


def _faults(sitemap: SiteMap, root: str, visits: list[_Visit]) -> list[Fault]:
    """Report each source link that leads to a faulty URL, or the page if there is no such link."""
    site, faults = sitemap.site, []
    leading: dict[tuple[str, str], list[LinkUse]] = {}
    for use in uses_of(site):
        if sitemap.is_own(address := Address.of(use.link.href)):
            path = sitemap.on_host(sitemap.url_of(use.key, use.page), address)
            for anchor in {"", unquote(address.anchor)}:
                leading.setdefault((path, anchor), []).append(use)
    problems = []
    for visit in visits:
        anchor = unquote(Address.of(visit.url).anchor) if visit.rule == "broken-anchor" else ""
        verb = "could not check" if visit.rule == "unknown-link" else "broken link"
        uses = leading.get((_on_host(sitemap, root, visit.url), anchor), [])
        problems += [
            (use, Problem(visit.rule, f"{verb} {use.link.destination}: {visit.cause}", visit.severity))
            for use in uses
        ]
        # A page that this checkout has and the host lacks is only not published yet.
        if not uses and visit.parent:
            parent = sitemap.within(_on_host(sitemap, root, visit.parent))
            landing = sitemap.follow(parent) if parent is not None else None
            page = landing.page if landing and landing.url == parent else None
            file = page.file if page else visit.parent.removeprefix(Address.of(root).origin)
            message = f"{verb} {visit.url.removeprefix(Address.of(root).origin)}: {visit.cause}"
            faults.append(Fault(Finding(file, 1, message, severity=visit.severity, rule=visit.rule)))
    return trace(site, problems) + faults


def _on_host(sitemap: SiteMap, root: str, url: str) -> str:
    """Turn a crawled URL into a path on the site's own host, with an alias replaced by its version."""
    path, top = unquote(Address.of(url).path), unquote(Address.of(root).path)
    if not path.startswith(top):
        return path
    within = path[len(top) :]
    if folder := sitemap.folder_of(within):
        within = sitemap.url_of(folder.key, None) + within[len(folder.url) :]
    return sitemap.base + within
