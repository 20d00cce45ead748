"""Publishing to a branch, and listing versions. Like mike's deploys, the runs commit and do not push."""

from pathlib import Path

from harness import Bench, edits, remove
from repository import start_repository

from docstrata.core.settings import load_settings

FIRST, EDIT, LIST = "First publish", "Publish, one edit", "List the versions"
PUBLISH = ["docstrata", "publish"]


def run(bench: Bench) -> None:
    site = bench.copy("publish")
    docs = load_settings(site / "mkdocs.yml").docs_dir
    bench.measure(FIRST, "docstrata", [(site, PUBLISH)], before=lambda: _new_repository(site))
    bench.measure(EDIT, "docstrata", [(site, PUBLISH)], before=edits(docs))
    bench.measure(LIST, "docstrata", [(site, ["docstrata", "version", "list"])], runs=3 * bench.runs)
    if not bench.has("mike"):
        return

    deploys = [(folder, ["mike", "deploy", name]) for name, folder in bench.plain.items()]
    unreleased = deploys[0][0]
    tool = "mike, a deploy for each version"
    bench.measure(FIRST, tool, deploys, before=lambda: _new_repository(bench.folder / "plain"), runs=1)
    bench.measure(EDIT, "mike", deploys[:1], before=edits(unreleased / "docs"))
    bench.measure(LIST, "mike", [(unreleased, ["mike", "list"])], runs=3 * bench.runs)
    remove(*(folder / "site" for folder in bench.plain.values()))


def _new_repository(folder: Path) -> None:
    """The sources' objects are left out, so that neither tool finds its images already stored."""
    remove(folder / ".cache")
    start_repository(folder)
