"""`docstrata publish`."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import click

from docstrata.cli import report
from docstrata.cli.build import judged
from docstrata.cli.options import cache_option, config_option, format_option
from docstrata.cli.progress import show_progress
from docstrata.core.cache import open_cache
from docstrata.core.findings import Finding
from docstrata.core.settings import Settings
from docstrata.engine.result import Site
from docstrata.publish.run import Outcome, Request, publish
from docstrata.releases.branch import Branch, open_branch
from docstrata.releases.published import branch_of
from docstrata.site.build import build_site
from docstrata.sources.model import Listed


@click.command("publish")
@config_option
@click.option("--branch", "branch_name", metavar="NAME", help="[default: the branch setting, or gh-pages]")
@click.option("--remote", metavar="NAME", help="The remote to fetch from and push to.  [default: origin]")
@click.option("--push", is_flag=True, help="Push the commit, made afresh on the remote's branch.")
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
    rollback: bool,
    dry_run: bool,
    message: str | None,
    strict: bool,
    no_cache: bool,
    output_format: str,
) -> None:
    """Build, and commit what changed to the published branch."""
    start = time.monotonic()
    settings = replace(settings, pushing=push)
    branch = open_branch(settings, branch_name or branch_of(settings), remote, needs_remote=push)
    findings: list[Finding] = []

    def build(published: Sequence[Listed]) -> Site:
        with show_progress() as progress:
            site = build_site(settings, cache, published=published, progress=progress)
        findings.extend(judged(site, cache, output_format, strict))
        return site

    with open_cache(settings.root, keep=not no_cache) as cache:
        outcome = publish(settings, cache, branch, build, Request(message, dry_run, rollback))
    if dry_run and output_format != "text":
        changes = outcome.changes.items()
        findings += [Finding(path, 1, f"would be {how}", severity="note", rule=how) for path, how in changes]
    report.show(findings, output_format, settings.root)
    if dry_run and output_format == "text" and outcome.changes:
        click.echo("\n".join(f"{how:8} {report.printable(path)}" for path, how in outcome.changes.items()))
    if outcome.as_published:
        report.say(f"Kept as published: {report.printable(', '.join(outcome.as_published))}.")
    report.say(f"{_summary(branch, outcome, dry_run, push)} ({time.monotonic() - start:.1f} s)")


def _summary(branch: Branch, outcome: Outcome, dry_run: bool, to_remote: bool) -> str:
    counts = ", ".join(
        f"{number:,} {how}" for how, number in sorted(Counter(outcome.changes.values()).items())
    )
    files = f"{report.count(len(outcome.changes), 'file')} ({counts})"
    if outcome.overtaken:
        return f"{branch.name} was published from newer sources, which stand; --rollback undoes them."
    if dry_run and outcome.changes:
        return f"Would commit {files} to {branch.name}."
    if not outcome.commit:
        return (
            f"{branch.name} is up to date"
            + f"; pushed its earlier commits to {branch.remote}" * outcome.pushed
            + "."
        )
    pushed = (
        f", and pushed it to {branch.remote}" if outcome.pushed else "; --push sends it" * (not to_remote)
    )
    return f"Committed {files} to {branch.name} as {outcome.commit[:10]}{pushed}."
