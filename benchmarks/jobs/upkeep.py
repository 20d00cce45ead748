"""Commands that no peer has."""

import os

from harness import ENV, Bench, edit, largest_page, remove
from repository import commit_all, git

from docstrata.core.settings import load_settings

_GH = """#!/bin/sh
cat > /dev/null
if [ "$2" = list ]; then echo '[]'; else echo pull/1; fi
"""
"""Stands in for GitHub's command line. It knows of no open pull request."""


def run(bench: Bench) -> None:
    new = bench.folder / "new"
    bench.measure(
        "Start a site", "docstrata", [(bench.folder, ["docstrata", "init", new])], before=lambda: remove(new)
    )

    site = bench.copy("upkeep")
    commit_all(site, "Start")

    def restore() -> None:
        git(site, "checkout", "-q", ".")
        git(site, "clean", "-fdq")

    for work, arguments in {
        "Fix links": ["links", "fix", "--write"],
        "Replace a link": ["links", "replace", "https://github.com/", "https://example.org/", "--prefix"],
        "Check diagrams": ["diagrams", "check"],
        "Cut a release": ["version", "add", "999.0"],
    }.items():
        bench.measure(work, "docstrata", [(site, ["docstrata", *arguments])], before=restore, codes=(0, 1))
    commit_all(site, "Release")
    bench.measure(
        "Remove a release", "docstrata", [(site, ["docstrata", "version", "remove", "999.0"])], before=restore
    )
    _propose(bench)


def _propose(bench: Bench) -> None:
    """Each run pushes a new edit to a remote on this disk, so the time holds no network."""
    site, remote, gh = (
        bench.copy("propose"),
        bench.folder / "propose.git",
        bench.folder / "propose-bin" / "gh",
    )
    commit_all(site, "Start")
    remove(remote)
    git(site, "clone", "-q", "--bare", ".", remote)
    git(site, "remote", "add", "origin", remote)
    gh.parent.mkdir(exist_ok=True)
    gh.write_text(_GH)
    gh.chmod(0o755)
    page = largest_page(load_settings(site / "mkdocs.yml").docs_dir)
    path = f"PATH={gh.parent}{os.pathsep}{ENV['PATH']}"
    propose = ["env", path, "docstrata", "propose", "--branch", "docstrata/links", "--title", "Mend links"]
    bench.measure("Propose one edit", "docstrata", [(site, propose)], before=lambda: edit(page))
