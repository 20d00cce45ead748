"""Run docstrata beside its peers on one site, and print a Markdown table. Start it with scripts/bench."""

import argparse
import importlib
import tempfile
from pathlib import Path

from generate import generate
from harness import PEERS, Bench, Result

JOBS = sorted(path.stem for path in (Path(__file__).parent / "jobs").glob("*.py"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "config", nargs="?", type=Path, help="a site's mkdocs.yml; without it, one is made up"
    )
    parser.add_argument("--job", action="append", choices=JOBS, help="run only this job; may be repeated")
    parser.add_argument("--runs", type=int, default=3, help="runs to take the median of")
    parser.add_argument("--no-peers", action="store_true", help="time docstrata alone")
    parser.add_argument("--without", action="append", choices=PEERS, default=[], help="leave out this peer")
    made_up = parser.add_argument_group("the made-up site")
    made_up.add_argument("--versions", type=int, default=10)
    made_up.add_argument("--pages", type=int, default=80)
    made_up.add_argument("--edited", type=float, default=0.1, help="share of pages that a release changes")
    made_up.add_argument("--dialect", choices=["mkdocs", "docusaurus"], default="docusaurus")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="docstrata-bench-") as temporary:
        folder = Path(temporary)
        shape = options.versions, options.pages, options.dialect, options.edited
        config = options.config.resolve() if options.config else generate(folder / "source", *shape)
        bench = Bench(config, folder, options.runs, PEERS if options.no_peers else options.without)
        for job in options.job or JOBS:
            importlib.import_module(f"jobs.{job}").run(bench)
    print(table(bench.results), "", *bench.notes, sep="\n")


def table(results: list[Result]) -> str:
    ours = {result.work: result.wall for result in results if result.tool == "docstrata"}
    lines = [
        "| Work | Tool | Wall, s | Times docstrata's | CPU, s | Memory, MB | Output, MB |",
        "|---" * 7 + "|",
    ]
    for result in results:
        ratio = (
            result.wall / ours[result.work] if result.work in ours and result.tool != "docstrata" else None
        )
        figures = [(result.wall, 2), (ratio, 1), (result.cpu, 2), (result.memory, 0), (result.output, 0)]
        cells = ["" if value is None else f"{value:.{digits}f}" for value, digits in figures]
        lines.append(f"| {' | '.join([result.work, result.tool, *cells])} |")
    return "\n".join(lines)


if __name__ == "__main__":
    main()
