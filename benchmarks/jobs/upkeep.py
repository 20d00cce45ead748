"""Commands that no peer has."""

from harness import Bench, remove
from harness import run as run_command


def run(bench: Bench) -> None:
    new = bench.folder / "new"
    bench.measure(
        "Start a site", "docstrata", [(bench.folder, ["docstrata", "init", new])], before=lambda: remove(new)
    )

    site = bench.copy("upkeep")
    for command in (["init", "-q"], ["add", "-A"], ["commit", "-q", "-m", "Start"]):
        run_command(site, ["git", *command])

    def restore() -> None:
        run_command(site, ["git", "checkout", "-q", "."])
        run_command(site, ["git", "clean", "-fdq"])

    for work, arguments in {
        "Fix links": ["links", "fix", "--write"],
        "Replace a link": ["links", "replace", "https://github.com/", "https://example.org/", "--prefix"],
        "Check diagrams": ["diagrams", "check"],
        "Cut a release": ["version", "add", "999.0"],
    }.items():
        bench.measure(work, "docstrata", [(site, ["docstrata", *arguments])], before=restore, codes=(0, 1))
    run_command(site, ["git", "add", "-A"])
    run_command(site, ["git", "commit", "-q", "-m", "Release"])
    bench.measure(
        "Remove a release", "docstrata", [(site, ["docstrata", "version", "remove", "999.0"])], before=restore
    )
