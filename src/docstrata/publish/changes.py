"""What a publish changes for readers, and how near it brings the site to the limits of common hosts."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from docstrata.core import urls
from docstrata.core.findings import Finding
from docstrata.publish.layout import layout_of
from docstrata.publish.snapshot import Snapshot
from docstrata.site.result import Site
from docstrata.sources.commit_files import Tree

_GITHUB_PAGES_BYTES = 1_000_000_000
_CLOUDFLARE_PAGES_FILES = 20_000
_WARN_AT = 0.8
_HEAVIEST = 3


@dataclass(frozen=True)
class Changes:
    files: dict[str, str]
    """`added`, `changed` or `deleted`, by path."""
    pages: dict[str, int]
    """For each version that differs, how many of its pages do. Unversioned ones have the empty name."""
    new_versions: tuple[str, ...]
    removed_versions: tuple[str, ...]


def changes_of(site: Site, old: Snapshot, before: Tree, after: Tree) -> Changes:
    """Compare the files of two commits. An alias repeats its version's pages, so it does not count."""
    paths = sorted({path for path, _ in before.items() ^ after.items()})
    files = {p: "added" if p not in before else "changed" if p in after else "deleted" for p in paths}
    layout, names = layout_of(site), [entry.name for entry in site.versions]
    touched = {layout.name(path) for path in paths}
    pages = {}
    for name in (*(name for name in names if name in touched), ""):
        pages[name] = sum(path in files for path in _page_files(site, name))
    copies = {path.removesuffix(".md") + ".html" for path in paths if path.endswith(".md")}
    for path in copies.intersection(paths) - after.keys():
        # A page that is gone is in no record any more, but unlike a redirect it had a Markdown copy.
        if layout.name(path) in pages.keys() - {""}:
            pages[layout.name(path)] += 1
    published = [entry.name for entry in old.served]
    return Changes(
        files,
        {name: number for name, number in pages.items() if name or number},
        tuple(name for name in names if name not in published),
        tuple(name for name in published if name not in names),
    )


def host_warnings(site: Site, files: Tree, sizes_of: Callable[[Tree], dict[str, int]]) -> Iterator[Finding]:
    """Warn of a branch that nears a host's limit. An alias is a copy, and counts towards its version."""
    layout = layout_of(site)
    version_of = {name: entry.name for entry in site.versions for name in entry.names}
    limits: list[tuple[dict[str, int], int, str, Callable[[int], str]]] = [
        (sizes_of(files), _GITHUB_PAGES_BYTES, "GitHub Pages", lambda size: f"{size / 1e6:,.0f} MB"),
        (dict.fromkeys(files, 1), _CLOUDFLARE_PAGES_FILES, "Cloudflare Pages", lambda n: f"{n:,} files"),
    ]
    for weights, limit, host, amount in limits:
        total = sum(weights.values())
        if total < limit * _WARN_AT:
            continue
        by_version: Counter[str] = Counter()
        for path, weight in weights.items():
            if version := version_of.get(layout.name(path)):
                by_version[version] += weight
        heaviest = ", ".join(f"{name} ({amount(n)})" for name, n in by_version.most_common(_HEAVIEST))
        cause = f"the site has {amount(total)}, and {host} takes {amount(limit)}; the largest versions are"
        mend = "remove an old one with `docstrata version remove NAME`"
        yield Finding("", 0, f"{cause} {heaviest}", rule="host-limit", mend=mend)


def _page_files(site: Site, name: str) -> Iterator[str]:
    """Yield the path on the branch of each page of a version, in all languages."""
    for language in (site, *site.translations.values()):
        settings = language.settings
        folder = (f"{settings.language}/" if settings.to_top else "") + (name and f"{settings.prefix}{name}/")
        if name in language.recorded:
            yield from (folder + urls.file_of(url) for url in language.recorded[name].record.pages)
