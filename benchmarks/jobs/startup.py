"""The time to print the help."""

from harness import Bench


def run(bench: Bench) -> None:
    for tool in ("docstrata", "mike") if bench.has("mike") else ("docstrata",):
        bench.measure("--help", tool, [(bench.folder, [tool, "--help"])], runs=bench.runs * 3)
