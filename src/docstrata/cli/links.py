"""`docstrata links`: check, fix, replace and crawl."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from docstrata.cli import report
from docstrata.cli.options import cache_option, config_option, format_option, write_option
from docstrata.cli.progress import show_progress
from docstrata.core import disk
from docstrata.core.cache import Cache, open_cache
from docstrata.core.findings import UsageError, merged
from docstrata.core.settings import Settings
from docstrata.releases.branch import branch_of
from docstrata.releases.published import known_versions, published_files
from docstrata.releases.sources import sole_editor

if TYPE_CHECKING:
    from docstrata.links.check import Outcome
    from docstrata.links.model import Fault

_external = click.option("--external", is_flag=True, help="Also fetch the links to other sites.")
_allow_private = click.option(
    "--allow-private", is_flag=True, help="With --external, also contact loopback and private addresses."
)
_summary = click.option(
    "--summary",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write the outcome to this file, as Markdown for a pull request.",
)


@click.group("links")
def command() -> None:
    """Check, fix and replace links in all versions."""


@command.command()
@_external
@_allow_private
@_summary
@config_option
@format_option
@cache_option
def check(
    settings: Settings,
    external: bool,
    allow_private: bool,
    summary: Path | None,
    output_format: str,
    no_cache: bool,
) -> None:
    """Report broken links, images and anchors, each at its source line."""
    with open_cache(settings.root, keep=not no_cache) as cache:
        outcome = _checked(settings, cache, external, allow_private)
    report.show((fault.finding for fault in outcome.faults), output_format, settings.root)
    safe = len({fault.move or fault.location for fault in outcome.faults if fault.is_fixable})
    hint = f"; `docstrata links fix{' --external' * external}` fixes {safe:,}" if safe else ""
    report.say(f"{_scope(outcome)}: {_tally(outcome.faults)}{hint}")
    _finish(outcome.faults, summary, written=False)


@command.command()
@_external
@_allow_private
@write_option
@_summary
@config_option
@format_option
@cache_option
def fix(
    settings: Settings,
    external: bool,
    allow_private: bool,
    write: bool,
    summary: Path | None,
    output_format: str,
    no_cache: bool,
) -> None:
    """Make the safe rewrites in all versions, and list the rest."""
    with _editing(settings, write, no_cache) as cache:
        outcome = _checked(settings, cache, external, allow_private)
        report.say(_scope(outcome))
        faults = _rewrite(settings, outcome.faults, write, output_format)
    _finish(faults, summary, written=write)


@command.command("replace")
@click.argument("old", metavar="OLD_URL")
@click.argument("new", metavar="NEW_URL")
@click.option("--prefix", is_flag=True, help="Also change the URLs below OLD_URL, keeping the rest of each.")
@write_option
@config_option
@format_option
@cache_option
def replace_url(
    settings: Settings, old: str, new: str, prefix: bool, write: bool, output_format: str, no_cache: bool
) -> None:
    """Put a new destination in every link that has the old one."""
    from docstrata.links.replace import check_urls, find_replacements
    from docstrata.site.link_replacements import Replacement

    check_urls(old, new)
    with _editing(settings, write, no_cache) as cache:
        branch = published_files(settings)
        folders = branch.folders(settings.prefix) if branch else {}
        published = {v.name: folders[v.name] for v in known_versions(settings) if v.name in folders}
        move = Replacement(old, new, prefix)
        with show_progress() as progress:
            faults, below = find_replacements(settings, cache, move, published, branch_of(settings), progress)
        faults = _rewrite(settings, faults, write, output_format)
    if below:
        report.say(f"With --prefix, {report.count(below, 'more link')} below {old} would change")
    _finish(faults, None, written=write)


@command.command()
@click.argument("url", required=False)
@click.option(
    "--anchors", is_flag=True, help="Check fragments too. LinkChecker fetches a page again for each."
)
@_summary
@config_option
@format_option
@cache_option
def crawl(
    settings: Settings,
    url: str | None,
    anchors: bool,
    summary: Path | None,
    output_format: str,
    no_cache: bool,
) -> None:
    """Audit the built site, or the deployed one at URL, with LinkChecker."""
    from docstrata.links import crawl
    from docstrata.links.addresses import host_of
    from docstrata.site.build import build_site

    if url and not (url.lower().startswith(("http://", "https://")) and host_of(url)):
        raise UsageError(f"{url} is no URL to crawl; it must start with https:// or http:// and a host")
    with open_cache(settings.root, keep=not no_cache) as cache, show_progress() as progress:
        site = build_site(settings, cache, draft=bool(url), progress=progress)
        faults, seen = crawl.crawl(site, url, anchors, progress)
    report.show((fault.finding for fault in faults), output_format, settings.root)
    report.say(f"Crawled {report.count(seen, 'URL')}: {_tally(faults)}")
    _finish(faults, summary, written=False)


def _checked(settings: Settings, cache: Cache, external: bool, allow_private: bool) -> "Outcome":
    from docstrata.links.check import check_links
    from docstrata.links.options import read_options
    from docstrata.links.published import with_published
    from docstrata.site.build import build_site

    read_options(settings)  # Wrong settings need not wait for the build.
    published, branch = known_versions(settings), published_files(settings)
    with show_progress() as progress:
        site = build_site(settings, cache, published=published, branch=branch, draft=True, progress=progress)
        if branch:
            site = with_published(site, cache, branch, branch_of(settings))
        return check_links(site, cache, external=external, allow_private=allow_private, progress=progress)


@contextmanager
def _editing(settings: Settings, write: bool, no_cache: bool) -> Iterator[Cache]:
    """Open the cache. A second run that writes waits for the first, and then reads what that wrote."""
    with (
        open_cache(settings.root, keep=not no_cache) as cache,
        sole_editor(cache) if write else nullcontext(),
    ):
        yield cache


def _rewrite(settings: Settings, faults: list["Fault"], write: bool, output_format: str) -> list["Fault"]:
    """Show the diff and what is left, and write if asked. Each link that was rewritten becomes a note."""
    from docstrata.core.edits import write_changes
    from docstrata.links.rewrite import plan
    from docstrata.releases.config_edit import set_options

    changes, faults = plan(faults)
    moves: dict[tuple[str, ...], str] = {
        ("links", "replace", fault.move.setting_key): fault.move.new for fault in faults if fault.move
    }
    config_changes = set_options(settings, moves) if moves else []
    if write:
        write_changes(changes)
        # Planned again, since a link in the navigation may just have changed the same file.
        write_changes(set_options(settings, moves) if moves else [])
        faults = list(map(_as_rewritten, faults))
    for change in (*changes, *config_changes):
        click.echo(change.diff(), nl=False, err=output_format != "text")
    rest = [fault for fault in faults if not fault.is_fixable]
    shown = rest if output_format == "text" else faults
    report.show((fault.finding for fault in shown), output_format, settings.root)
    done = []
    if changes:
        links = report.count(len({fault.location for fault in faults if fault.rewrite}), "link")
        done.append(f"{links} in {report.count(len(changes), 'file')}")
    if moves:
        done.append(f"{report.count(len(moves), 'URL')} through links.replace")
    line = f"Rewrote {' and '.join(done)}" if write else f"Would rewrite {' and '.join(done)} with --write"
    report.say((line if done else "Nothing to rewrite") + (f"; left: {_tally(rest)}" if rest else ""))
    return faults


def _as_rewritten(fault: "Fault") -> "Fault":
    if not fault.is_fixable:
        return fault
    return fault._replace(finding=replace(fault.finding, severity="note", rule="rewritten"))


def _scope(outcome: "Outcome") -> str:
    """Say what was checked, such as `Checked 90 links and 12 external URLs (11 alive, 1 dead)`."""
    parts = [report.count(outcome.links, "link")]
    for counts, noun in ((outcome.code_links, "code link"), (outcome.verdicts, "external URL")):
        if counts:
            states = ", ".join(f"{number:,} {state}" for state, number in sorted(counts.items()))
            parts.append(f"{report.count(counts.total(), noun)} ({states})")
    return "Checked " + " and ".join(parts).replace("skipped", "private and skipped")


def _tally(faults: list["Fault"]) -> str:
    severities = [finding.severity for finding in merged(fault.finding for fault in faults)]
    counts = (
        report.count(severities.count(kind), kind)
        for kind in ("error", "warning", "note")
        if kind in severities
    )
    return ", ".join(counts) or "no findings"


def _finish(faults: list["Fault"], summary: Path | None, written: bool) -> None:
    if summary:
        from docstrata.links.summary import summarize

        disk.write_atomic(
            summary, summarize(faults, written, lambda found: report.grouped(merged(found))).encode()
        )
    if any(fault.finding.severity != "note" for fault in faults):
        sys.exit(1)
