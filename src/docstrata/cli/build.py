"""`docstrata build`."""

import time
from dataclasses import replace
from pathlib import Path

import click

from docstrata.cli import report
from docstrata.cli.options import cache_option, config_option, format_option
from docstrata.cli.progress import show_progress
from docstrata.core.cache import Cache, open_cache
from docstrata.core.findings import Finding, merged
from docstrata.core.settings import Settings
from docstrata.engine.result import BuiltEdition
from docstrata.releases.published import known_versions, published_files
from docstrata.site.build import build_site
from docstrata.site.output import output_folder
from docstrata.site.output_guard import check_place
from docstrata.site.result import Site

_UNKNOWN_TO_MKDOCS = ("missing-snippet", "release-code")
"""The rules of the warnings about a version that MkDocs' own build does not give."""


@click.command("build")
@config_option
@click.option("-d", "--site-dir", type=click.Path(path_type=Path), help="The output folder.  [default: site]")
@click.option("--only", multiple=True, metavar="VERSION", help="Build only this version. May be repeated.")
@click.option("--strict", is_flag=True, help="Fail on warnings, and leave the last site as it is.")
@cache_option
@format_option
def command(
    settings: Settings,
    site_dir: Path | None,
    only: tuple[str, ...],
    strict: bool,
    no_cache: bool,
    output_format: str,
) -> None:
    """Build every version into one site."""
    start, folder = time.monotonic(), site_dir or settings.site_dir
    check_place(settings, folder)
    warnings: list[Finding] = []
    with open_cache(settings.root, keep=not no_cache) as cache, output_folder(folder, cache) as output:
        branch = None if only else published_files(settings)
        published = known_versions(settings) if branch else ()
        with show_progress() as progress:
            site = whole = build_site(
                settings, cache, only=only, published=published, branch=branch, progress=progress
            )
        if branch:
            from docstrata.publish.kept import with_kept_versions

            whole = with_kept_versions(site, cache, branch)
        written = output.write(whole, lambda: warnings.extend(judged(site, cache, output_format, strict)))
    report.show(warnings, output_format, settings.root)
    pages = report.count(sum(len(edition.pages) for edition in _editions_of(site)), "page")
    versions = report.count(len(site.editions.keys() - {""}), "version")
    if site.translations:
        versions += f" and {len(site.translations) + 1} languages"
    report.say(
        f"Built {pages} in {versions} to {folder} in {time.monotonic() - start:.1f} s:"
        f" {report.count(written, 'file')} written, {report.count(len(_warnings(warnings)), 'warning')}."
    )


def judged(site: Site, cache: Cache, output_format: str, strict: bool) -> list[Finding]:
    """Return the site's findings for the caller to show. In strict mode, a warning ends the run here.

    `strict` is the option, which fails on any warning. `strict: true` means what it does to MkDocs.
    """
    settings = site.settings
    as_mkdocs = settings.strict and not strict
    about_links = _link_findings(site, cache, as_mkdocs)
    findings = merged([*site.findings, *about_links])
    serious = _warnings(merged(_known_to_mkdocs(site, about_links)) if as_mkdocs else findings)
    if serious and (strict or settings.strict):
        report.show(findings, output_format, settings.root)
        report.say(f"Stopped: {report.count(len(serious), 'warning')} in strict mode.")
        raise click.exceptions.Exit(1)
    return findings


def _known_to_mkdocs(site: Site, about_links: list[Finding]) -> list[Finding]:
    """Choose the findings that would stop MkDocs' own build of some version, with that version's settings."""
    lenient = {name for name, edition in site.catalog.editions.items() if not edition.config.get("strict")}
    # MkDocs builds one version, so it knows nothing of the warnings about the site as a whole.
    strict_editions = (edition for edition in _editions_of(site) if edition.version.name not in lenient)
    logged = (finding for edition in strict_editions for finding in edition.findings)
    known = [finding for finding in logged if finding.rule not in _UNKNOWN_TO_MKDOCS]
    for finding in about_links:
        names = {name.rpartition("/")[2] for name in finding.versions}  # A translation is named as `fr/1.4`.
        if not names or names - lenient:
            known.append(finding)
    return known


def _link_findings(site: Site, cache: Cache, as_mkdocs: bool) -> list[Finding]:
    # Links into releases that only the published branch has are not broken.
    built = {version.name for version in site.versions}
    elsewhere = tuple(version for version in known_versions(site.settings) if version.name not in built)
    codes = site.link_rewrites.codes if site.link_rewrites else ()

    def check() -> list[Finding]:
        from docstrata.links.internal import judge

        findings = judge(replace(site, versions=site.versions + elsewhere), as_mkdocs)
        if codes:
            from docstrata.links.check import unpinned_links

            findings += unpinned_links(site)
        return findings

    repositories = [(code.release_refs, code.error) for code in codes]
    # Findings about the navigation name lines of mkdocs.yml, so its very text counts.
    key = repr((site.key, site.settings.config.text, elsewhere, as_mkdocs, repositories))
    return cache.remember("link findings", key, check)


def _editions_of(site: Site) -> list[BuiltEdition]:
    return [edition for own in (site, *site.translations.values()) for edition in own.editions.values()]


def _warnings(findings: list[Finding]) -> list[list[Finding]]:
    """Group the findings that are more than notes, as the report shows them."""
    return report.grouped(finding for finding in findings if finding.severity != "note")
