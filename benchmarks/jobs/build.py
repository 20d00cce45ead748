"""Cold builds and rebuilds."""

from pathlib import Path

import peers
from harness import CORES, HEADING, Bench, edits
from harness import run as run_command
from repository import start_repository

from docstrata.core.settings import load_settings

BUILD = ["docstrata", "build", "-d", "site"]


def run(bench: Bench) -> None:
    site = bench.copy("build")
    work = "Cold build"
    bench.measure_cold(work, "docstrata", [site], BUILD)
    if bench.has("hugo"):
        bench.measure_cold(
            work, "Hugo", [peers.hugo_site(bench.plain, bench.folder / "hugo")], ["hugo", "-d", "site"]
        )
    if bench.has("mike"):
        _mike(bench, work)

    _rebuilds(bench, "docstrata", site, BUILD, load_settings(site / "mkdocs.yml").docs_dir)
    if not bench.has("zensical"):
        return

    name, one = next(iter(bench.plain.items()))
    zensical = ["zensical", "build"]
    _rebuilds(bench, "Zensical, one version", one, zensical, one / "docs")

    work = "Cold build, mkdocs dialect"
    bench.measure_cold(
        work, "docstrata", [peers.mkdocs_dialect(bench.plain, bench.folder / "dialect")], BUILD
    )
    bench.measure_cold(work, f"Zensical, {CORES} at a time", list(bench.plain.values()), zensical)

    work = "Cold build, one version"
    bench.measure_cold(work, "docstrata", [site], [*BUILD, "--only", name])
    bench.measure_cold(
        work,
        "docstrata, mkdocs dialect",
        [peers.mkdocs_dialect({name: one}, bench.folder / "one")],
        BUILD,
    )
    bench.measure_cold(work, "Zensical", [one], zensical)


def _rebuilds(bench: Bench, tool: str, site: Path, command: list[str], docs: Path) -> None:
    run_command(site, command)
    bench.measure("Rebuild, no change", tool, [(site, command)])
    bench.measure("Rebuild, one edit", tool, [(site, command)], before=edits(docs))
    bench.measure("Rebuild, a new heading", tool, [(site, command)], before=edits(docs, HEADING))


def _mike(bench: Bench, work: str) -> None:
    repository = bench.folder / "plain"
    deploys = [
        (repository, ["mike", "deploy", "-F", p / "mkdocs.yml", name]) for name, p in bench.plain.items()
    ]
    bench.measure(
        work, "mike, a deploy for each version", deploys, before=lambda: start_repository(repository), runs=1
    )
