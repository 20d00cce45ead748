"""Cold builds and rebuilds."""

import peers
from harness import CORES, Bench, edit, largest_page, remove
from harness import run as run_command

from docstrata.settings import load_settings

BUILD = ["docstrata", "build", "-d", "site"]


def run(bench: Bench) -> None:
    site = bench.copy("build")
    work = "Cold build"
    bench.measure_cold(work, "docstrata", [site], BUILD)
    if bench.has("mike"):
        _mike(bench, work)
    if bench.has("hugo"):
        bench.measure_cold(
            work, "Hugo", [peers.hugo_site(bench.plain, bench.folder / "hugo")], ["hugo", "-d", "site"]
        )

    page = largest_page(load_settings(site / "mkdocs.yml").docs_dir)
    bench.measure("Rebuild, no change", "docstrata", [(site, BUILD)])
    bench.measure("Rebuild, one edit", "docstrata", [(site, BUILD)], before=lambda: edit(page))
    if not bench.has("zensical"):
        return

    name, one = next(iter(bench.plain.items()))
    zensical, tool = ["zensical", "build"], "Zensical, one version"
    run_command(one, zensical)
    bench.measure("Rebuild, no change", tool, [(one, zensical)])
    page = largest_page(one / "docs")
    bench.measure("Rebuild, one edit", tool, [(one, zensical)], before=lambda: edit(page))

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


def _mike(bench: Bench, work: str) -> None:
    repository = bench.folder / "plain"

    def fresh() -> None:
        remove(repository / ".git")
        run_command(repository, ["git", "init", "-q"])
        run_command(repository, ["git", "commit", "-q", "--allow-empty", "-m", "Start"])

    deploys = [
        (repository, ["mike", "deploy", "-F", p / "mkdocs.yml", name]) for name, p in bench.plain.items()
    ]
    bench.measure(work, "mike, a deploy for each version", deploys, before=fresh, runs=1)
