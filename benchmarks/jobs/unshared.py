"""A made-up site whose versions share no page, so that nothing can be done once for several of them."""

import peers
from generate import generate
from harness import CORES, Bench

WORK = "Cold build, 6 versions of 100 pages that share none"
BUILD = ["docstrata", "build"]


def run(bench: Bench) -> None:
    sites = {
        dialect: generate(bench.folder / f"unshared-{dialect}", 6, 100, dialect, edited=1)
        for dialect in ("docusaurus", "mkdocs")
    }
    bench.measure_cold(WORK, "docstrata", [sites["docusaurus"].parent], BUILD)
    bench.measure_cold(WORK, "docstrata, mkdocs dialect", [sites["mkdocs"].parent], BUILD)
    if bench.has("zensical"):
        projects = peers.plain_projects(sites["mkdocs"], bench.folder / "unshared-plain")
        bench.measure_cold(
            WORK, f"Zensical, {CORES} at a time", list(projects.values()), ["zensical", "build"]
        )
