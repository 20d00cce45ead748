"""`docstrata publish`."""

import os
import time
from dataclasses import replace

import click

from docstrata.cli import report
from docstrata.cli.build import judged
from docstrata.cli.options import cache_option, config_option, format_option
from docstrata.cli.progress import show_progress
from docstrata.core.cache import open_cache
from docstrata.core.findings import Finding, merged
from docstrata.core.settings import Settings
from docstrata.publish.changes import Changes
from docstrata.publish.run import Outcome, Request, publish
from docstrata.releases.branch import Branch, branch_of, open_branch


@click.command("publish")
@config_option
@click.option("--branch", "branch_name", metavar="NAME", help="[default: the branch setting, or gh-pages]")
@click.option("--remote", metavar="NAME", help="The remote to fetch from and push to.  [default: origin]")
@click.option("--push", is_flag=True, help="Push the commit. Earlier ones that were not pushed are dropped.")
@click.option("--rebuild", metavar="VERSIONS", help="Build these releases again, whatever that changes.")
@click.option("--rollback", is_flag=True, help="Publish even if the last publish had newer sources.")
@click.option("--dry-run", is_flag=True, help="Only list the files that would change.")
@click.option("-m", "--message", help="The commit's message.  [default: Auto refresh: SUBJECT]")
@click.option("--strict", is_flag=True, help="Publish nothing if the build warns.")
@cache_option
@format_option
def command(
    settings: Settings,
    branch_name: str | None,
    remote: str | None,
    push: bool,
    rebuild: str | None,
    rollback: bool,
    dry_run: bool,
    message: str | None,
    strict: bool,
    no_cache: bool,
    output_format: str,
) -> None:
    """Build what changed, and commit it to the published branch."""
    start = time.monotonic()
    settings = replace(settings, pushing=push, run=os.urandom(8).hex())
    branch = open_branch(settings, branch_name or branch_of(settings), remote, needs_remote=push)
    # The cache cannot see the environment or the network, which may be the very reason for a rebuild.
    with open_cache(settings.root, keep=not no_cache and not rebuild) as cache:
        request = Request(
            message,
            dry_run,
            rollback,
            rebuild,
            lambda site: judged(site, cache, output_format, strict),
            show_progress,
        )
        outcome = publish(settings, cache, branch, request)
    if outcome is None:
        report.show([], output_format)
        report.say(f"{branch.name} was published from newer sources, which stand; --rollback undoes them.")
        return
    _show_findings(outcome, output_format, dry_run)
    built = f"Built {', '.join(outcome.built) or 'no version'} in {time.monotonic() - start:.1f} s."
    report.say(report.printable(" ".join([built, *_what_changed(outcome.changes)])))
    report.say(report.printable(_where_it_went(settings, branch, outcome, dry_run)))


def _show_findings(outcome: Outcome, output_format: str, dry_run: bool) -> None:
    """Show people the new findings, and programs all of them."""
    files = outcome.changes.files.items() if dry_run else ()
    if output_format != "text":
        listing = [Finding(path, 1, f"would be {how}", severity="note", rule=how) for path, how in files]
        report.show(outcome.findings + listing, output_format)
        return
    report.show(outcome.new_findings, output_format)
    if files:
        click.echo("\n".join(f"{how:8} {report.printable(path)}" for path, how in files))
    if repeated := report.grouped(merged(set(outcome.findings) - set(outcome.new_findings))):
        report.say(
            f"Not shown: {report.count(len(repeated), 'finding')} of earlier runs; see `docstrata check`."
        )


def _what_changed(changes: Changes) -> list[str]:
    kinds: dict[str, list[str]] = {"New": [], "Changed": [], "Removed": list(changes.removed_versions)}
    for name, pages in changes.pages.items():
        amount = report.count(pages, "page") if pages else "no pages"
        kinds["New" if name in changes.new_versions else "Changed"].append(
            f"{name or 'unversioned'} ({amount})"
        )
    return [f"{kind}: {', '.join(versions)}." for kind, versions in kinds.items() if versions]


def _where_it_went(settings: Settings, branch: Branch, outcome: Outcome, dry_run: bool) -> str:
    files = report.count(len(outcome.changes.files), "file")
    address = settings.site_url and f": {settings.site_url}{settings.prefix}"
    if dry_run and outcome.changes.files:
        return f"Would commit {files} to {branch.name}."
    if not outcome.commit:
        pushed = f"; pushed its earlier commits to {branch.remote}" if outcome.pushed else ""
        return f"{branch.name} is up to date{pushed}{address or '.'}"
    committed = f"Committed {files} to {branch.name} as {outcome.commit[:10]}"
    if outcome.pushed:
        return f"{committed}, and pushed it to {branch.remote}{address or '.'}"
    return f"{committed}; --push publishes the site{address or '.'}"
